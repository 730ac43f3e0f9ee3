import type { CustomSeriesOption } from 'echarts';
import { formatInterval, formatSigned } from '../../shared/model/format.ts';
import type { Interval } from '../../shared/scoring/bootstrap.ts';
import type { Marker } from '../state/markers.ts';
import { axisStyle, type Figure } from './figure.ts';
import { numberAxis, SAVED_WIDTH } from './series.ts';

export interface Difference {
  label: string;
  marker: Marker;
  value: number;
  interval: Interval | null;
}

const ROW_HEIGHT = 26;

function bars(rows: Difference[]): CustomSeriesOption {
  return {
    type: 'custom',
    data: rows.flatMap(({ interval }, row) => (interval ? [[...interval, row]] : [])),
    encode: { x: [0, 1], y: 2 },
    renderItem: (_, item) => {
      const row = Number(item.value(2));
      const [x1 = 0, y1 = 0] = item.coord([item.value(0), row]);
      const [x2 = 0] = item.coord([item.value(1), row]);
      return { type: 'line', shape: { x1, y1, x2, y2: y1 }, style: { stroke: rows[row]?.marker.colour, lineWidth: 2 } };
    },
  };
}

/** Differences from 0 with their intervals, a line each and the numbers beside it. On screen a `Strip` stands for it. */
export function forestFigure(about: Pick<Figure, 'title' | 'table'>, axis: string, rows: Difference[]): Figure {
  const nameWidth = Math.min(300, 7 * Math.max(...rows.map(({ label }) => label.length)));
  const values = [0, ...rows.flatMap(({ value, interval }) => [value, ...(interval ?? [])])];
  const lines = { type: 'category' as const, inverse: true, axisTick: { show: false } };
  return {
    ...about,
    size: { width: SAVED_WIDTH, height: 106 + rows.length * ROW_HEIGHT },
    option: (palette) => ({
      grid: { left: nameWidth + 28, right: 210, top: 50, bottom: 56, outerBoundsMode: 'none' },
      xAxis: { ...numberAxis(palette, axis, values), nameGap: 30, splitNumber: 4 },
      yAxis: [
        {
          ...lines,
          data: rows.map(({ label }) => label),
          axisLine: { lineStyle: { color: palette.faint, type: 'dashed' } },
          axisLabel: { color: palette.ink, interval: 0, width: nameWidth + 8, overflow: 'truncate' },
        },
        {
          ...axisStyle(palette),
          ...lines,
          data: rows.map(({ value, interval }) => `${formatSigned(value, 4)}  (${formatInterval(interval, 4)})`),
          axisLabel: { color: palette.ink, interval: 0, margin: 16 },
        },
      ],
      series: [
        bars(rows),
        {
          type: 'scatter',
          z: 4,
          clip: false,
          data: rows.map(({ value, marker }, row) => ({
            value: [value, row],
            symbol: marker.shape,
            itemStyle: { color: marker.colour, opacity: 1, borderColor: palette.background },
          })),
        },
      ],
    }),
  };
}
