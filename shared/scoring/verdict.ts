import type { Estimate } from './estimate.ts';

/** With fewer events a row is provisional, has no rank, and gets no verdict. */
export const MIN_EVENTS = 30;

/** Differences this small are the rounding of floats. */
export const SAME_SCORE = 1e-12;

export const VERDICTS = ['better', 'worse', 'unclear', 'tooFew'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Reads a paired difference in a score where lower is better. */
export function verdictOn({ interval, events }: Estimate): Verdict {
  if (events < MIN_EVENTS || !interval) return 'tooFew';
  if (interval[1] < -SAME_SCORE) return 'better';
  return interval[0] > SAME_SCORE ? 'worse' : 'unclear';
}
