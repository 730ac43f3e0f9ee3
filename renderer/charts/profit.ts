import type { LineSeriesOption } from 'echarts';
import type { ReturnsRow } from '../../shared/contract/analysis.ts';
import { countOf, formatSigned } from '../../shared/format.ts';
import { axisStyle, type Figure, tooltipLines } from './figure.ts';
import { guide, type Look, legendHeight, legendOf, numberAxis } from './series.ts';

type Point = ReturnsRow['curve'][number];

/** Profit so far, event by event: against the date, or against the count of events where some close is unknown. */
export function profitFigure(title: string, rows: (ReturnsRow & { look: Look })[]): Figure {
  const looks = rows.map(({ look }) => look);
  const isDated = rows.every(({ curve }) => curve.every(({ at }) => at !== null));
  const xOf = ({ at, count }: Point): number => (isDated && at ? Date.parse(at) : count);
  const ends = rows.flatMap(({ curve }) => [...curve.slice(0, 1), ...curve.slice(-1)].map(xOf));
  const dates = { year: '{yyyy}', month: '{MMM} {yyyy}', day: '{d} {MMM}' };
  return {
    title,
    size: { width: 860, height: 430 + legendHeight(looks) },
    table: () => [
      ['forecaster', 'events', 'close', 'profit'],
      ...rows.flatMap(({ label, curve }) => curve.map(({ count, at, profit }) => [label, count, at, profit])),
    ],
    option: (palette, isSaved) => ({
      useUTC: true,
      grid: { left: 76, right: 32, top: isSaved ? 48 : 12, bottom: 56 + legendHeight(looks), outerBoundsMode: 'none' },
      legend: legendOf(palette, looks),
      xAxis: {
        ...axisStyle(palette),
        type: isDated ? 'time' : 'value',
        name: isDated ? 'The event’s close (UTC)' : 'Events, in order of close; those of unknown close last',
        nameGap: 30,
        axisLabel: { color: palette.faint, hideOverlap: true, ...(isDated && { formatter: dates }) },
      } as object,
      yAxis: numberAxis(palette, 'Profit in dollars, at $1 an event', [
        0,
        ...rows.flatMap(({ curve }) => curve.map(({ profit }) => profit)),
      ]),
      tooltip: {
        formatter: (hovered) => {
          if (Array.isArray(hovered)) return '';
          const point = rows.find(({ row }) => row === hovered.seriesId)?.curve[hovered.dataIndex];
          if (!point) return '';
          const after = `After ${countOf(point.count, 'event')}${point.at ? `, on ${point.at.slice(0, 10)}` : ''}`;
          return tooltipLines(`${hovered.seriesName}: ${formatSigned(point.profit, 2)}`, after);
        },
      },
      series: [
        guide(palette, [Math.min(...ends), 0], [Math.max(...ends), 0]),
        ...rows.map(
          ({ look, curve }): LineSeriesOption => ({
            type: 'line',
            id: look.id,
            name: look.name,
            step: 'end',
            symbol: 'circle',
            symbolSize: 7,
            showSymbol: !isSaved || curve.length === 1,
            lineStyle: { color: look.colour, type: look.dash, width: 1.75 },
            // On screen a point shows under the pointer, to be clicked.
            itemStyle: { color: look.colour, opacity: curve.length === 1 ? 1 : 0 },
            emphasis: { itemStyle: { opacity: 1 } },
            data: curve.map((point) => [xOf(point), point.profit]),
          }),
        ),
      ],
    }),
  };
}
