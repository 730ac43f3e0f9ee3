import { DRAWS, inClusterOrder, percentileInterval, type Resample } from './bootstrap.ts';
import { logit } from './combine.ts';
import { type Clustered, type Interval, MIN_CLUSTERS, totalsByCluster } from './estimate.ts';
import { sumOf } from './mean.ts';
import { SAME_SCORE } from './significance.ts';

/** Weighted sums over a cluster, where x is logit price and y is logit p. */
export type Moments = Clustered & Record<(typeof MOMENTS)[number], number>;

export interface Conservatism {
  slope: number;
  slopeInterval: Interval | null;
  boldness: number;
  boldnessInterval: Interval | null;
}

/** A forecaster who copies the price and rounds it is reliably, and meaninglessly, a little off 1. */
export const SAME_BOLDNESS: Interval = [0.95, 1.05];

const MOMENTS = ['n', 'x', 'y', 'xx', 'xy', 'yy'] as const;

export function emptyMoments(cluster: string): Moments {
  return { cluster, n: 0, x: 0, y: 0, xx: 0, xy: 0, yy: 0 };
}

/** Adds a probability and the price beside it, both strictly between 0 and 1. */
export function addToMoments(moments: Moments, probability: number, price: number, weight: number): void {
  const x = logit(price);
  const y = logit(probability);
  moments.n += weight;
  moments.x += weight * x;
  moments.y += weight * y;
  moments.xx += weight * (x * x);
  moments.xy += weight * (x * y);
  moments.yy += weight * (y * y);
}

type Fit = Pick<Conservatism, 'slope' | 'boldness'>;

function fromMoments([n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0]: number[]): Fit | null {
  const variance = xx / n - (x / n) ** 2;
  if (!(variance > SAME_SCORE)) return null;
  return { slope: (xy / n - (x / n) * (y / n)) / variance, boldness: Math.sqrt(yy / xx) };
}

/**
 * `slope` is the weighted least-squares slope of logit p on logit price: 1 follows the market, and less is conservative.
 * It also falls when a forecaster merely disagrees, so `boldness` stands beside it: the root mean square of logit p over
 * that of logit price, from 0 up. Saying 1/3 and 2/3 at prices of 0.2 and 0.8 gives 0.5 for both.
 * Null where the prices do not vary.
 */
export function conservatism(moments: Moments[], resample: Resample): Conservatism | null {
  const totalsOf = totalsByCluster(inClusterOrder(moments));
  const columns = MOMENTS.map((moment) => totalsOf((own) => own[moment]));
  const fit = fromMoments(columns.map(sumOf));
  if (!fit) return null;
  const drawn = columns.map(resample);
  const fits = Array.from({ length: DRAWS }, (_, draw) => fromMoments(drawn.map((totals) => totals[draw] ?? 0)));
  const intervalOf = (measure: keyof typeof fit): Interval | null => {
    const values = Float64Array.from(fits.flatMap((one) => one?.[measure] ?? []));
    return totalsOf(() => 1).length < MIN_CLUSTERS ? null : percentileInterval(values);
  };
  return { ...fit, slopeInterval: intervalOf('slope'), boldnessInterval: intervalOf('boldness') };
}
