import type { LineSeriesOption } from 'echarts';
import { formatPercent } from '../../shared/format.ts';
import { formatMoment } from '../components/Time.tsx';
import { axisStyle, type Figure, legendFor, percentAxis, tooltipLines } from './figure.ts';
import type { Marker } from './markers.ts';

export interface Track {
  id: string;
  name: string;
  marker: Marker;
  /** A price history is a thin line with no marks. */
  isHistory?: boolean;
  points: { at: string; value: number }[];
}

/** Probabilities over time. A forecast holds until the next one, so lines step and never slope. */
export function timelineFigure(title: string, tracks: Track[]): Figure {
  return {
    title,
    size: { width: 900, height: 440 },
    table: () => [
      ['series', 'time', 'probability'],
      ...tracks.flatMap(({ name, points }) => points.map(({ at, value }) => [name, at, value])),
    ],
    option: (palette, isSaved) => ({
      grid: { left: 46, right: 28, top: isSaved ? 52 : 12, bottom: isSaved ? 76 : 28 },
      legend: legendFor(
        palette,
        tracks.map(({ name }) => name),
        isSaved,
      ),
      xAxis: {
        ...axisStyle(palette),
        type: 'time',
        boundaryGap: ['2%', '2%'],
        axisLabel: {
          color: palette.faint,
          hideOverlap: true,
          formatter: { year: '{yyyy}', month: '{d} {MMM}', day: '{d} {MMM}' },
        },
      },
      yAxis: percentAxis(palette),
      tooltip: {
        formatter: (hovered) => {
          if (Array.isArray(hovered)) return '';
          const track = tracks.find(({ id }) => id === hovered.seriesId);
          const point = track?.points[hovered.dataIndex];
          return track && point
            ? tooltipLines(`${track.name}: ${formatPercent(point.value)}`, formatMoment(point.at))
            : '';
        },
      },
      series: tracks.map(
        ({ id, name, marker, isHistory, points }): LineSeriesOption => ({
          type: 'line',
          id,
          name,
          step: 'end',
          clip: false,
          silent: isHistory,
          symbol: isHistory ? 'none' : marker.shape,
          symbolSize: 9,
          lineStyle: { color: marker.colour, width: isHistory ? 1.25 : 1.75, opacity: isHistory ? 0.6 : 0.85 },
          itemStyle: { color: marker.colour, borderColor: palette.background },
          data: points.map(({ at, value }) => [Date.parse(at), value]),
        }),
      ),
    }),
  };
}
