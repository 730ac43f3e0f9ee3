import type { EnsembleMethod } from '../../model/derivation.ts';
import { combine } from '../../scoring/combine.ts';
import { normalQuantile } from '../../scoring/crps.ts';
import { meanOf } from '../../scoring/mean.ts';
import type { Distribution } from './distribution.ts';

/** The middles of a thousand equal steps of probability. */
const LEVELS = Array.from({ length: 1000 }, (_, step) => (step + 0.5) / 1000);
let standardQuantiles: number[] | undefined;

function quantilesOf(answer: Distribution): number[] {
  if ('mean' in answer)
    return (standardQuantiles ??= LEVELS.map(normalQuantile)).map((z) => answer.mean + z * answer.deviation);
  const sorted = Float64Array.from(answer.samples).sort();
  return LEVELS.map((level) => sorted[Math.floor(level * sorted.length)] ?? Number.NaN);
}

/**
 * Takes the mean or median of the members' quantiles, level by level (Vincent's average), which keeps their sharpness
 * where a mixture would widen it. The mean of N(0, 1) and N(2, 3) is exactly N(1, 2). A value has no log-odds.
 */
export function poolDistributions(answers: Distribution[], method: EnsembleMethod): Distribution | null {
  if (method === 'log-odds') return null;
  if (method === 'mean' && answers.every((answer) => 'mean' in answer)) {
    return {
      mean: meanOf(answers.map(({ mean }) => mean)),
      deviation: meanOf(answers.map(({ deviation }) => deviation)),
    };
  }
  const members = answers.map(quantilesOf);
  return {
    samples: LEVELS.map((_, at) =>
      combine(
        method,
        members.map((own) => own[at] ?? Number.NaN),
      ),
    ),
  };
}
