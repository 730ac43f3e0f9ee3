import type { CustomSeriesOption, LineSeriesOption } from 'echarts';
import { countOf, formatFixed, formatInterval } from '../../shared/format.ts';
import type { Estimate } from '../../shared/scoring/bootstrap.ts';
import { MIN_EVENTS } from '../../shared/scoring/verdict.ts';
import { axisStyle, type Figure, type Palette, tooltipLines } from './figure.ts';
import { guide, type Look, legendHeight, legendOf, numberAxis } from './series.ts';

export interface Grouped {
  title: string;
  groups: string[];
  groupAxis?: string;
  valueAxis: string;
  /** The groups follow one another, so lines join them. */
  isOrdered?: boolean;
  /** Values are differences from 0, or shares up to 1. */
  scale?: 'difference' | 'share';
  /** An estimate for each group, or null. */
  series: { look: Look; estimates: (Estimate | null)[] }[];
}

type Placed = Grouped['series'][number] & { shift: number };

const isSmall = ({ events }: Estimate): boolean => events < MIN_EVENTS;

function whiskers({ look, estimates, shift }: Placed): CustomSeriesOption {
  return {
    type: 'custom',
    silent: true,
    data: estimates.flatMap((one, group) =>
      one?.interval ? [[group + shift, ...one.interval, Number(isSmall(one))]] : [],
    ),
    encode: { x: 0, y: [1, 2] },
    renderItem: (_, item) => {
      const [x1 = 0, y1 = 0] = item.coord([item.value(0), item.value(1)]);
      const [x2 = 0, y2 = 0] = item.coord([item.value(0), item.value(2)]);
      const style = { stroke: look.colour, lineWidth: 1.5, opacity: 0.7, lineDash: item.value(3) ? [2, 3] : undefined };
      return { type: 'line', shape: { x1, y1, x2, y2 }, style };
    },
  };
}

function dots({ look, estimates, shift }: Placed, isOrdered: boolean, palette: Palette): LineSeriesOption {
  return {
    type: 'line',
    id: look.id,
    name: look.name,
    z: 4,
    clip: false,
    symbol: look.symbol,
    symbolSize: estimates.length > 24 ? 5 : 8,
    lineStyle: { color: look.colour, type: look.dash, width: isOrdered ? 1.5 : 0, opacity: 0.75 },
    itemStyle: { color: look.colour, borderColor: look.colour, borderWidth: 1.5 },
    data: estimates.map((one, group) => ({
      value: [group + shift, one?.mean ?? Number.NaN],
      itemStyle: one && isSmall(one) ? { color: palette.background } : {},
    })),
  };
}

/** Estimates with their intervals, side by side within each group. Those that rest on few events are hollow. */
export function groupedFigure({
  title,
  groups,
  groupAxis,
  valueAxis,
  isOrdered = false,
  scale,
  series,
}: Grouped): Figure {
  const step = Math.min(isOrdered ? 0.07 : 0.14, 0.7 / series.length);
  const placed = series.map((one, index) => ({ ...one, shift: (index - (series.length - 1) / 2) * step }));
  const looks = series.map(({ look }) => look);
  const all = series.flatMap(({ estimates }) => estimates.filter((one) => one !== null));
  const fixed = scale ? { difference: [0], share: [0, 1] }[scale] : [];
  const values = [...fixed, ...all.flatMap(({ mean, interval }) => [mean, ...(interval ?? [])])];
  const key = [
    'Bars: 95% intervals',
    ...(all.some(isSmall) ? [`Hollow: under ${MIN_EVENTS} events`] : []),
    ...(all.some(({ interval }) => !interval) ? ['No bar: too few for one'] : []),
  ].join('. ');
  const isCrowded = !isOrdered && groups.length > 10;
  const labelRoom = isCrowded ? 76 : 42;
  const labels = isOrdered
    ? {}
    : { interval: 0, width: isCrowded ? 96 : 700 / groups.length, rotate: isCrowded ? 35 : 0 };
  return {
    title,
    size: { width: 860, height: 400 + labelRoom + legendHeight(looks) },
    table: () => [
      ['forecaster', 'group', 'events', valueAxis, 'low', 'high'],
      ...series.flatMap(({ look, estimates }) =>
        estimates.flatMap((one, group) =>
          one ? [[look.name, groups[group] ?? null, one.events, one.mean, ...(one.interval ?? [null, null])]] : [],
        ),
      ),
    ],
    option: (palette, isSaved) => ({
      grid: {
        left: 76,
        right: 24,
        top: isSaved ? 48 : 12,
        bottom: labelRoom + 26 + legendHeight(looks),
        outerBoundsMode: 'none',
      },
      legend: legendOf(palette, looks),
      xAxis: [
        { type: 'value', show: false, min: -0.5, max: groups.length - 0.5 },
        {
          ...axisStyle(palette),
          type: 'category',
          position: 'bottom',
          data: groups,
          name: groupAxis ? `${groupAxis}. ${key}.` : `${key}.`,
          nameGap: labelRoom,
          splitLine: { show: !isOrdered, lineStyle: { color: palette.grid } },
          axisLabel: { color: palette.ink, overflow: isCrowded ? 'truncate' : 'break', ...labels },
        },
      ],
      yAxis: {
        ...numberAxis(palette, valueAxis, values),
        scale: scale === undefined,
        ...(scale === 'share' && { min: 0, max: 1 }),
      },
      tooltip: {
        formatter: (hovered) => {
          if (Array.isArray(hovered)) return '';
          const one = series.find(({ look }) => look.id === hovered.seriesId)?.estimates[hovered.dataIndex];
          if (!one) return '';
          return tooltipLines(
            `${hovered.seriesName}, ${groups[hovered.dataIndex]}`,
            `${formatFixed(one.mean, 3)} (${formatInterval(one.interval, 3)})`,
            countOf(one.events, 'event'),
          );
        },
      },
      series: [
        ...(scale === 'difference' ? [guide(palette, [-0.5, 0], [groups.length - 0.5, 0])] : []),
        ...placed.flatMap((one) => [whiskers(one), dots(one, isOrdered, palette)]),
      ],
    }),
  };
}
