import { type Clustered, columnOf, DRAWS, type Interval, inClusters, quantile, type Resample } from './bootstrap.ts';
import { SAME_SCORE } from './verdict.ts';

/** A probability and the price beside it, both strictly between 0 and 1. */
export interface PricedProbability extends Clustered {
  probability: number;
  price: number;
  weight: number;
}

export interface Conservatism {
  slope: number;
  slopeInterval: Interval | null;
  boldness: number;
  boldnessInterval: Interval | null;
}

/** A forecaster who copies the price and rounds it is reliably, and meaninglessly, a little off 1. */
export const SAME_BOLDNESS: Interval = [0.95, 1.05];

const logit = (probability: number): number => Math.log(probability / (1 - probability));

const MOMENTS: ((x: number, y: number) => number)[] = [
  () => 1,
  (x) => x,
  (_, y) => y,
  (x) => x * x,
  (x, y) => x * y,
  (_, y) => y * y,
];

function fromMoments([n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0]: number[]): {
  slope: number;
  boldness: number;
} | null {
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
export function conservatism(pairs: PricedProbability[], resample: Resample): Conservatism | null {
  const clusters = inClusters(
    pairs.map(({ cluster, weight, price, probability }) => ({
      cluster,
      weight,
      x: logit(price),
      y: logit(probability),
    })),
  );
  const columns = MOMENTS.map((moment) => columnOf(clusters, ({ weight, x, y }) => weight * moment(x, y)));
  const fit = fromMoments(columns.map((column) => column.reduce((total, part) => total + part, 0)));
  if (!fit) return null;
  const drawn = columns.map(resample);
  const fits = Array.from({ length: DRAWS }, (_, draw) => fromMoments(drawn.map((totals) => totals[draw] ?? 0)));
  const intervalOf = (measure: keyof typeof fit): Interval | null => {
    const values = Float64Array.from(fits.flatMap((one) => one?.[measure] ?? []));
    return clusters.length < 2 ? null : [quantile(values, 0.025), quantile(values, 0.975)];
  };
  return { ...fit, slopeInterval: intervalOf('slope'), boldnessInterval: intervalOf('boldness') };
}
