import { required } from '../model/errors.ts';
import {
  columnOf,
  type Estimate,
  estimateMean,
  inClusters,
  percentileInterval,
  type Resample,
  sizesOf,
  type Valued,
} from './bootstrap.ts';
import { sumOf } from './mean.ts';
import { MIN_EVENTS } from './verdict.ts';

const BEST = 5;
const LONG_SHOT_PAYS = 5;
const DOMINANT_SHARE = 0.15;

/** A draw whose spread is this small a share of the sample's has none, but for the rounding of floats. */
const NO_SPREAD = 1e-9;

/**
 * Whether a few long shots dominate these payouts, one for each event: the five best of the events that paid over
 * five times their stake make over 15% of all that was paid. No bootstrap can draw a long shot that has not come in
 * yet, so the return's interval then runs narrow.
 */
export function restsOnLongShots(payouts: number[]): boolean {
  const longShots = payouts.filter((payout) => payout > LONG_SHOT_PAYS).sort((a, b) => b - a);
  return sumOf(longShots.slice(0, BEST)) > DOMINANT_SHARE * sumOf(payouts);
}

/** Each draw's distance from the mean in its own standard errors, given each cluster's excess over the mean. */
function studentize(excess: Float64Array, sizes: Float64Array, spread: number, resample: Resample): Float64Array {
  const product = (a: Float64Array, b: Float64Array): Float64Array => resample(a.map((one, at) => one * (b[at] ?? 0)));
  const [counts, squares, crossed, sizeSquares] = [
    resample(sizes),
    product(excess, excess),
    product(excess, sizes),
    product(sizes, sizes),
  ];
  return resample(excess).map((total, draw) => {
    const shift = total / (counts[draw] ?? 0);
    const own = (squares[draw] ?? 0) - 2 * shift * (crossed[draw] ?? 0) + shift ** 2 * (sizeSquares[draw] ?? 0);
    return total / (own > NO_SPREAD * spread ? Math.sqrt(own) : 0);
  });
}

/**
 * The mean payout, with a studentized (bootstrap-t) interval from the same draws as any other. Payouts are so skewed
 * that the percentile interval stops short on the high side. That one still stands in under 30 clusters, and for an
 * end which too many draws of equal payouts leave unbounded.
 */
export function estimateReturn(payouts: Valued[], resample: Resample | null): Estimate | null {
  const estimate = estimateMean(payouts, null);
  if (!estimate || !resample) return estimate;
  const clusters = inClusters(payouts);
  if (clusters.length < MIN_EVENTS) return estimateMean(payouts, resample);
  const { mean, events } = estimate;
  const excess = columnOf(clusters, ({ value }) => value - mean);
  const spread = excess.reduce((sum, one) => sum + one ** 2, 0);
  const [low, high] = percentileInterval(studentize(excess, sizesOf(clusters), spread, resample));
  const end = (side: 0 | 1, distance: number): number => {
    const value = mean - (distance * Math.sqrt(spread)) / events;
    return Number.isFinite(value)
      ? Math.max(0, value)
      : required(estimateMean(payouts, resample)?.interval, 'interval')[side];
  };
  return { mean, events, interval: [end(0, high), end(1, low)] };
}
