import { meanWithError, type Valued } from './estimate.ts';
import { MIN_EVENTS, SAME_SCORE } from './verdict.ts';

export const SIGNIFICANCE = 0.05;

/** The normal quantiles of a two-sided 5% test and of 80% power, added. */
const DETECTION = 1.959964 + 0.841621;

/** The chance that Student's t is at least this far from 0, by the finite series for whole degrees of freedom. */
export function twoSidedT(t: number, freedom: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(freedom));
  const isOdd = freedom % 2 === 1;
  let sum = 0;
  for (let power = isOdd ? 1 : 0, term = isOdd ? Math.cos(angle) : 1; power <= freedom - 2; power += 2) {
    sum += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  const within = isOdd ? ((angle + Math.sin(angle) * sum) * 2) / Math.PI : Math.sin(angle) * sum;
  return Math.max(0, 1 - within);
}

/** A t-test of whether the mean over events is 0, with a cluster-robust standard error. Null with a single cluster. */
export function testMean(values: Valued[]): { standardError: number; pValue: number } | null {
  const { mean, standardError, clusters } = meanWithError(values);
  if (clusters < 2) return null;
  const pValue = Math.abs(mean) <= SAME_SCORE ? 1 : twoSidedT(mean / standardError, clusters - 1);
  return { standardError, pValue };
}

/** Holm's adjusted p-values, in the order given. 0.01, 0.04 and 0.03 become 0.03, 0.06 and 0.06. */
export function holm(pValues: number[]): number[] {
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, [index, pValue]] of [...pValues.entries()].sort(([, a], [, b]) => a - b).entries()) {
    highest = Math.max(highest, Math.min(1, (pValues.length - rank) * pValue));
    adjusted[index] = highest;
  }
  return adjusted;
}

/** The smallest true gap that a sample with this standard error shows four times in five. */
export function detectableGap(standardError: number): number {
  return DETECTION * standardError;
}

/**
 * How many events in all would show a true gap of this size four times in five, rounded up to two figures.
 * Null where there is no gap. A gap of one standard error at 100 events takes 790.
 */
export function eventsNeeded(gap: number, standardError: number, events: number): number | null {
  if (Math.abs(gap) <= SAME_SCORE) return null;
  const needed = Math.max(MIN_EVENTS, events + 1, events * (detectableGap(standardError) / gap) ** 2);
  const step = 10 ** (Math.floor(Math.log10(needed)) - 1);
  return Math.ceil(needed / step) * step;
}
