import { z } from 'zod';
import { quantile } from '../../scoring/estimate.ts';
import { meanOf } from '../../scoring/mean.ts';

/** Far beyond any series, and small enough that no score overflows. */
const LARGEST = 1e18;
const quantity = z.number().min(-LARGEST).max(LARGEST);

export const normal = z
  .strictObject({ mean: quantity, deviation: z.number().positive().max(LARGEST) })
  .describe('A normal distribution');
export const sampled = z.strictObject({ samples: z.array(quantity).min(2).max(10_000) });
export const distribution = z.union([normal, sampled]);
export type Distribution = z.infer<typeof distribution>;

/** Central intervals, with their half-widths in standard deviations. */
export const INTERVALS = [
  { level: 0.5, z: 0.6744897501960817 },
  { level: 0.8, z: 1.2815515655446004 },
  { level: 0.95, z: 1.959963984540054 },
];

export function centreOf(answer: Distribution): number {
  return 'mean' in answer ? answer.mean : meanOf(answer.samples);
}

export function rangeOf(answer: Distribution, { level, z: reach }: (typeof INTERVALS)[number]): [number, number] {
  if ('mean' in answer) return [answer.mean - reach * answer.deviation, answer.mean + reach * answer.deviation];
  const samples = Float64Array.from(answer.samples);
  return [quantile(samples, (1 - level) / 2), quantile(samples, (1 + level) / 2)];
}

export function isInside(answer: Distribution, value: number, interval: (typeof INTERVALS)[number]): boolean {
  if ('mean' in answer) return Math.abs(value - answer.mean) <= interval.z * answer.deviation;
  const [low, high] = rangeOf(answer, interval);
  return value >= low && value <= high;
}
