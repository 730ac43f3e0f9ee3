import type { BarSeriesOption, CustomSeriesOption } from 'echarts';
import type { CalibrationRow } from '../../shared/contract/scores.ts';
import { countOf, formatPercent } from '../../shared/format.ts';
import { BINS } from '../../shared/scoring/ece.ts';
import { axisStyle, type Figure, percentAxis, tooltipLines } from './figure.ts';
import type { Marker } from './markers.ts';

type Point = CalibrationRow['points'][number];

export function binName(bin: number): string {
  return `${(bin * 100) / BINS}–${((bin + 1) * 100) / BINS}%`;
}

function describe({ bin, count, events, meanProbability, frequency, band }: Point): HTMLElement {
  return tooltipLines(
    `Said ${binName(bin)}, on average ${formatPercent(meanProbability)}`,
    `Happened ${formatPercent(frequency)} (${formatPercent(band[0])} to ${formatPercent(band[1])})`,
    `${countOf(count, 'probability', 'probabilities')} in ${countOf(events, 'event')}`,
  );
}

/** The outline is stroked as well as filled, so that the band of a lone point still shows. */
function bandOf(points: Point[], colour: string): CustomSeriesOption {
  const edge = (end: 0 | 1): number[][] => points.map(({ meanProbability, band }) => [meanProbability, band[end]]);
  return {
    type: 'custom',
    silent: true,
    data: [[0, 0]],
    renderItem: (_, item) => ({
      type: 'polygon',
      shape: { points: [...edge(0), ...edge(1).reverse()].map((corner) => item.coord(corner)) },
      style: { fill: colour, stroke: colour, lineWidth: points.length === 1 ? 10 : 0, opacity: 0.17 },
    }),
  };
}

/** Stated probability against observed frequency, over a histogram of the probabilities. */
export function reliabilityFigure(row: CalibrationRow, marker: Marker): Figure {
  const { points } = row;
  const largest = Math.max(...points.map(({ count }) => count));
  return {
    title: `Calibration of ${row.label}, ${row.provenance === 'none' ? 'unanswered rounds' : row.provenance}`,
    size: { width: 520, height: 600 },
    table: () => [
      ['bin', 'probabilities', 'events', 'mean_probability', 'frequency', 'band_low', 'band_high'],
      ...points.map((point) => [
        binName(point.bin),
        point.count,
        point.events,
        point.meanProbability,
        point.frequency,
        ...point.band,
      ]),
    ],
    option(palette, isSaved) {
      const sides = { left: 58, right: 20, outerBoundsMode: 'none' as const };
      const histogram: BarSeriesOption = {
        type: 'bar',
        xAxisIndex: 2,
        yAxisIndex: 1,
        barCategoryGap: '10%',
        barMinHeight: 1,
        itemStyle: { color: marker.colour, opacity: 0.6, borderRadius: [2, 2, 0, 0] },
        data: points.map(({ bin, count }) => [bin, count]),
      };
      return {
        grid: [
          { ...sides, top: isSaved ? 48 : 8, bottom: 116 },
          { ...sides, height: 48, bottom: 48 },
        ],
        xAxis: [
          { ...percentAxis(palette), axisLabel: { show: false } },
          { ...percentAxis(palette, 'Stated probability'), gridIndex: 1, nameGap: 28, splitLine: { show: false } },
          { type: 'category', gridIndex: 1, show: false, data: Array.from({ length: BINS }, (_, bin) => bin) },
        ],
        yAxis: [
          { ...percentAxis(palette, 'How often it happened'), nameGap: 44 },
          {
            ...axisStyle(palette),
            type: 'value',
            gridIndex: 1,
            name: 'Count',
            nameGap: 44,
            max: largest,
            interval: largest,
            axisLabel: { color: palette.faint },
          },
        ],
        tooltip: {
          formatter: (hovered) => {
            const point = Array.isArray(hovered) ? undefined : points[hovered.dataIndex];
            return point ? describe(point) : '';
          },
        },
        series: [
          {
            type: 'line',
            silent: true,
            symbol: 'none',
            lineStyle: { color: palette.faint, type: 'dashed', width: 1 },
            data: [
              [0, 0],
              [1, 1],
            ],
          },
          bandOf(points, marker.colour),
          {
            type: 'line',
            symbol: marker.shape,
            clip: false,
            lineStyle: { color: marker.colour, width: 2 },
            itemStyle: { color: marker.colour, borderColor: palette.background, borderWidth: 1.5 },
            data: points.map(({ meanProbability, frequency, count }) => ({
              value: [meanProbability, frequency],
              symbolSize: 7 + 7 * Math.sqrt(count / largest),
            })),
          },
          histogram,
        ],
      };
    },
  };
}
