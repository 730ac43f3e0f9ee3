/**
 * −ln of the probability given to what happened, from 0 up; lower is better. 0.8 on a YES gives 0.223, and always
 * saying 0.5 gives 0.693. A 0 or 1 that was wrong gives Infinity: nothing is clipped.
 */
export function logScore(probability: number, outcome: number): number {
  return Math.abs(outcome === 1 ? Math.log(probability) : Math.log1p(-probability));
}
