import { brier } from './brier.ts';
import { poolTies, poolViolators, type Step } from './isotonic.ts';
import { meanOf } from './mean.ts';

export interface Decomposition {
  brier: number;
  /** What recalibration would save, from 0 to 1; lower is better. */
  miscalibration: number;
  /** What the recalibrated forecasts gain over the base rate, from 0 to the uncertainty; higher is better. */
  discrimination: number;
  /** The Brier of always saying the base rate, from 0 to 0.25. */
  uncertainty: number;
  /** The isotonic fit of outcome on probability: the CORP curve. */
  steps: Step[];
}

/**
 * Pooled Brier = miscalibration − discrimination + uncertainty, with no bins to choose (the CORP decomposition).
 * Saying 0.2, 0.4, 0.6, 0.8 for NO, YES, NO, YES gives 0.2 = 0.075 − 0.125 + 0.25.
 */
export function decomposeBrier(probabilities: Float64Array, outcomes: Float64Array): Decomposition {
  const count = probabilities.length;
  const steps = poolViolators(poolTies(probabilities, outcomes));
  let errors = 0;
  for (let at = 0; at < count; at++) errors += brier(probabilities[at] ?? Number.NaN, outcomes[at] ?? Number.NaN);
  const stated = errors / count;
  const recalibrated = steps.reduce((total, { value, weight }) => total + weight * value * (1 - value), 0) / count;
  const baseRate = meanOf(outcomes);
  const uncertainty = baseRate * (1 - baseRate);
  // Neither difference can be negative, but for rounding.
  return {
    brier: stated,
    miscalibration: Math.max(0, stated - recalibrated),
    discrimination: Math.max(0, uncertainty - recalibrated),
    uncertainty,
    steps,
  };
}
