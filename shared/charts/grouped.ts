import type { CustomSeriesOption, LineSeriesOption } from 'echarts';
import { countOf, formatFixed, formatInterval } from '../model/format.ts';
import type { Estimate } from '../scoring/estimate.ts';
import { MIN_EVENTS } from '../scoring/verdict.ts';
import {
  axisStyle,
  type Figure,
  frameOf,
  guide,
  legendHeight,
  lineOf,
  numberAxis,
  type Palette,
  SAVED_WIDTH,
  type SeriesFigure,
} from './figure.ts';
import type { Look } from './looks.ts';

interface Grouped {
  title: string;
  groups: string[];
  groupAxis?: string;
  valueAxis: string;
  /** The groups follow one another, so lines join them. */
  isOrdered?: boolean;
  /** Values are differences from 0, shares up to 1, or marks from 1 to 5. */
  scale?: 'difference' | 'share' | 'mark';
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

function dots(
  { look, estimates, shift }: Placed,
  { groups, series, isOrdered }: Grouped,
  palette: Palette,
): LineSeriesOption {
  const line = lineOf(look, isOrdered ? 1.5 : 0);
  return {
    ...line,
    z: 4,
    clip: false,
    symbolSize: groups.length * series.length > 80 ? 5.5 : 8,
    lineStyle: { ...line.lineStyle, opacity: 0.75 },
    itemStyle: { color: look.colour, borderColor: look.colour, borderWidth: 1.25 },
    data: estimates.map((one, group) => ({
      value: [group + shift, one?.mean ?? Number.NaN],
      itemStyle: one && isSmall(one) ? { color: palette.background } : {},
    })),
  };
}

/** Series stand a little apart within a group: less so where lines join the groups, which would otherwise look staggered. */
function place({ series, groups, isOrdered }: Grouped): Placed[] {
  const step = Math.min(isOrdered ? 0.012 * groups.length : 0.14, 0.7 / series.length);
  return series.map((one, index) => ({ ...one, shift: (index - (series.length - 1) / 2) * step }));
}

function estimatesOf({ series }: Grouped): Estimate[] {
  return series.flatMap(({ estimates }) => estimates.filter((one) => one !== null));
}

const isCrowded = ({ isOrdered, groups }: Grouped): boolean => !isOrdered && groups.length > 6;
const labelRoom = (chart: Grouped): number => (isCrowded(chart) ? 80 : chart.isOrdered ? 32 : 42);

function groupAxisOf(chart: Grouped, palette: Palette): object {
  const { groups, groupAxis, isOrdered } = chart;
  const all = estimatesOf(chart);
  const key = [
    groupAxis,
    'Bars: 95% intervals',
    all.some(isSmall) && `Hollow: under ${MIN_EVENTS} events`,
    all.some(({ interval }) => !interval) && 'No bar: too few for one',
  ];
  const labels = isCrowded(chart)
    ? { interval: 0, width: 120, rotate: 35, overflow: 'truncate' }
    : { interval: 0, width: 700 / groups.length, overflow: 'break' };
  return {
    ...axisStyle(palette),
    type: 'category',
    position: 'bottom',
    data: groups,
    name: `${key.filter(Boolean).join('. ')}.`,
    nameGap: labelRoom(chart),
    splitLine: { show: !isOrdered, lineStyle: { color: palette.grid } },
    axisLabel: { color: palette.ink, ...(!isOrdered && labels) },
  };
}

function valueAxisOf(chart: Grouped, palette: Palette): object {
  const { scale, valueAxis } = chart;
  const fixed = scale ? { difference: [0], share: [0, 1], mark: [1, 5] }[scale] : [];
  const values = [...fixed, ...estimatesOf(chart).flatMap(({ mean, interval }) => [mean, ...(interval ?? [])])];
  const [min, max] = fixed.length === 2 ? fixed : [];
  return { ...numberAxis(palette, valueAxis, values), scale: scale === undefined, min, max };
}

function tableOf({ series, groups, valueAxis }: Grouped): ReturnType<Figure['table']> {
  return [
    ['forecaster', 'group', 'events', valueAxis, 'low', 'high'],
    ...series.flatMap(({ look, estimates }) =>
      estimates.flatMap((one, group) =>
        one ? [[look.name, groups[group] ?? null, one.events, one.mean, ...(one.interval ?? [null, null])]] : [],
      ),
    ),
  ];
}

function describe({ series, groups }: Grouped, id: string | undefined, group: number): string[] | undefined {
  const { look, estimates } = series.find((one) => one.look.id === id) ?? {};
  const one = estimates?.[group];
  if (!look || !one) return undefined;
  const interval = one.interval ? ` (${formatInterval(one.interval, 3)})` : '';
  return [`${look.name}, ${groups[group]}`, formatFixed(one.mean, 3) + interval, countOf(one.events, 'event')];
}

function draw(chart: Grouped): Figure {
  const { title, groups, scale, series } = chart;
  const looks = series.map(({ look }) => look);
  const foot = labelRoom(chart) + 22;
  return {
    title,
    size: { width: SAVED_WIDTH, height: 380 + foot + legendHeight(looks) },
    table: () => tableOf(chart),
    describe: (group, id) => describe(chart, id, group),
    option: (palette, isSaved) => ({
      ...frameOf(palette, looks, foot, isSaved),
      xAxis: [{ type: 'value', show: false, min: -0.5, max: groups.length - 0.5 }, groupAxisOf(chart, palette)],
      yAxis: valueAxisOf(chart, palette),
      series: [
        ...(scale === 'difference' ? [guide(palette, [-0.5, 0], [groups.length - 0.5, 0])] : []),
        ...place(chart).flatMap((one) => [whiskers(one), dots(one, chart, palette)]),
      ],
    }),
  };
}

/** Estimates with their intervals, side by side within each group. Those that rest on few events are hollow. */
export function groupedFigure(chart: Grouped): SeriesFigure {
  return {
    title: chart.title,
    looks: chart.series.map(({ look }) => look),
    marks: chart.isOrdered ? 'both' : 'points',
    height: 300 + labelRoom(chart),
    draw: (looks) => draw({ ...chart, series: chart.series.filter(({ look }) => looks.includes(look)) }),
  };
}
