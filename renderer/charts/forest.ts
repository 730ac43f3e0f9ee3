import { formatInterval, formatSigned } from '../../shared/model/format.ts';
import type { Interval } from '../../shared/scoring/estimate.ts';
import type { Marker } from '../state/markers.ts';
import { dotPlot } from './dot-plot.ts';
import type { Figure } from './figure.ts';

export interface Difference {
  label: string;
  marker: Marker;
  value: number;
  interval: Interval | null;
}

/** Differences from 0 with their intervals, a line each and the numbers beside it. On screen a `Strip` stands for it. */
export function forestFigure(about: Pick<Figure, 'title' | 'table'>, axis: string, rows: Difference[]): Figure {
  const lines = rows.map(({ label, marker, value, interval }) => ({
    label,
    note: `${formatSigned(value, 4)}  (${formatInterval(interval, 4)})`,
    band: null,
    tick: null,
    intervals: interval ? [interval] : [],
    dots: [{ id: label, name: label, marker, value }],
  }));
  return dotPlot(about, lines, axis);
}
