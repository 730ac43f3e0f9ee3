import { scaleLinear } from 'd3-scale';
import { formatSigned } from '../model/format.ts';
import type { Scale } from './dot-plot.ts';
import type { Measure } from './timeline.ts';

/** From 0 to 100%, or to less where every value is small, so that a field of long shots does not huddle at the edge. */
export function probabilityScale(highest: number): Scale {
  const max = [0.2, 0.4, 0.6, 0.8].find((limit) => highest <= limit) ?? 1;
  return {
    min: 0,
    max,
    ticks: [0, 1, 2, 3, 4].map((step) => (step * max) / 4),
    format: (value) => `${Math.round(value * 100)}%`,
  };
}

/** Round numbers around all the values. */
export function quantityScale(values: number[], { around, formatTick }: Measure): Scale {
  const line = scaleLinear()
    .domain(around(Math.min(...values), Math.max(...values)))
    .nice(4);
  const [min = 0, max = 1] = line.domain();
  // A label as long as a date would hang over either end, and run into its neighbours.
  const ticks =
    formatTick(max).length < 9 ? line.ticks(4) : [1, 3, 5].map((sixths) => min + ((max - min) * sixths) / 6);
  return { min, max, ticks, format: formatTick };
}

/** The same reach on both sides of zero. */
export function differenceScale(values: number[]): Scale {
  const widest = Math.max(...values.map(Math.abs), 0);
  const max =
    [0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5].find((limit) => widest <= limit) ??
    Math.ceil(widest);
  return { min: -max, max, ticks: [-max, 0, max], zero: 0, format: (value) => formatSigned(value, max < 0.01 ? 3 : 2) };
}
