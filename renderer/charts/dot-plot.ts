import type { CustomSeriesOption, ScatterSeriesOption } from 'echarts';
import type { Marker } from '../state/markers.ts';
import { axisStyle, type Figure, legendFor, type Palette } from './figure.ts';

export interface Dot {
  id: string;
  name: string;
  marker: Marker;
  value: number;
}

/** One line of a dot plot. On screen it is a `Strip` inside a table; saved, it is a row of `dotPlot`. */
export interface DotRow {
  band: readonly [number, number] | null;
  /** A grey mark, for the market's price. */
  tick: number | null;
  dots: Dot[];
}

export interface Scale {
  min: number;
  max: number;
  ticks: number[];
  format: (value: number) => string;
  /** A value to rule a line at. */
  zero?: number;
}

const ROW_HEIGHT = 24;
const TICK_NAME = 'market';

function bands(rows: DotRow[], palette: Palette): CustomSeriesOption {
  return {
    type: 'custom',
    data: rows.flatMap(({ band }, row) => (band ? [[band[0], row, band[1]]] : [])),
    encode: { x: [0, 2], y: 1 },
    renderItem: (_, item) => {
      const [left = 0, y = 0] = item.coord([item.value(0), item.value(1)]);
      const [right = 0] = item.coord([item.value(2), item.value(1)]);
      return {
        type: 'rect',
        shape: { x: left, y: y - 4, width: right - left, height: 8, r: 2 },
        style: { fill: palette.band },
      };
    },
  };
}

function marks(rows: DotRow[], palette: Palette): ScatterSeriesOption[] {
  const ticks = rows.flatMap(({ tick }, row) => (tick === null ? [] : [[tick, row]]));
  const dots = rows.flatMap((one, row) => one.dots.map((dot) => ({ ...dot, row })));
  const series = [...Map.groupBy(dots, ({ name }) => name)].map(
    ([name, own]): ScatterSeriesOption => ({
      type: 'scatter',
      name,
      z: 4,
      symbol: own[0]?.marker.shape,
      itemStyle: { color: own[0]?.marker.colour, opacity: 1, borderColor: palette.background },
      data: own.map(({ value, row }) => [value, row]),
    }),
  );
  if (ticks.length === 0) return series;
  return [
    {
      type: 'scatter',
      name: TICK_NAME,
      z: 3,
      symbol: 'rect',
      symbolSize: [2, 16],
      itemStyle: { color: palette.faint, opacity: 1 },
      data: ticks,
    },
    ...series,
  ];
}

export function dotPlot(
  about: Pick<Figure, 'title' | 'table'>,
  rows: (DotRow & { label: string })[],
  scale: Scale,
): Figure {
  return {
    ...about,
    size: { width: 900, height: 130 + rows.length * ROW_HEIGHT },
    option(palette) {
      const series = marks(rows, palette);
      return {
        grid: { left: 240, right: 32, top: 44, bottom: 86 },
        legend: legendFor(
          palette,
          series.map(({ name }) => String(name)),
          true,
        ),
        xAxis: {
          ...axisStyle(palette),
          type: 'value',
          min: scale.min,
          max: scale.max,
          interval: (scale.ticks[1] ?? scale.max) - (scale.ticks[0] ?? scale.min),
          axisLabel: { color: palette.faint, formatter: scale.format },
        },
        yAxis: {
          type: 'category',
          inverse: true,
          data: rows.map(({ label }) => label),
          axisTick: { show: false },
          axisLine: { show: scale.zero !== undefined, lineStyle: { color: palette.faint } },
          axisLabel: { color: palette.ink, interval: 0, width: 220, overflow: 'truncate' },
        },
        series: [bands(rows, palette), ...series],
      };
    },
  };
}
