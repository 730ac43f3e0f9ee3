import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export const DRAWS = 1000;
export const DEFAULT_SEED = 1;

export type Interval = [number, number];

/** Something measured on one event. Events of one cluster are drawn together. */
export interface Clustered {
  cluster: string;
}

/** Given a value for each cluster, returns their total in each draw. Columns of one length share their draws. */
export type Resample = (column: Float64Array) => Float64Array;

/** How often each cluster is picked, draw after draw. */
function drawWeights(clusters: number, seed: number): Uint8Array {
  const generator = xoroshiro128plus(seed);
  // The first draws of a small seed are far from uniform.
  generator.jump();
  const weights = new Uint8Array(DRAWS * clusters);
  for (let start = 0; start < weights.length; start += clusters) {
    for (let pick = 0; pick < clusters; pick++) {
      const at = start + uniformInt(generator, 0, clusters - 1);
      weights[at] = (weights[at] ?? 0) + 1;
    }
  }
  return weights;
}

export function resampler(seed: number): Resample {
  let weights: Uint8Array = new Uint8Array(0);
  return (column) => {
    const clusters = column.length;
    if (weights.length !== DRAWS * clusters) weights = drawWeights(clusters, seed);
    const totals = new Float64Array(DRAWS);
    for (let draw = 0, at = 0; draw < DRAWS; draw++) {
      let total = 0;
      for (let cluster = 0; cluster < clusters; cluster++, at++) total += (weights[at] ?? 0) * (column[cluster] ?? 0);
      totals[draw] = total;
    }
    return totals;
  };
}

/** Sorted by key, so that the order in which events arrived changes no interval. */
export function inClusters<Item extends Clustered>(items: Item[]): Item[][] {
  return [...Map.groupBy(items, ({ cluster }) => cluster)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => group);
}

export function columnOf<Item>(clusters: Item[][], value: (item: Item) => number): Float64Array {
  return Float64Array.from(clusters, (items) => items.reduce((total, item) => total + value(item), 0));
}

/** Interpolates between order statistics, as R and NumPy do by default. */
export function quantile(values: Float64Array, share: number): number {
  const sorted = values.toSorted();
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position % 1);
}

/** The 95% percentile interval of Σ numerators / Σ denominators. Draws with nothing in the denominator are passed over. */
export function ratioInterval(numerators: Float64Array, denominators: Float64Array, resample: Resample): Interval {
  const below = resample(denominators);
  const ratios = resample(numerators)
    .map((total, draw) => total / (below[draw] ?? 0))
    .filter(Number.isFinite);
  return [quantile(ratios, 0.025), quantile(ratios, 0.975)];
}

export interface Estimate {
  mean: number;
  /** Null with a single cluster, which says nothing about spread. */
  interval: Interval | null;
  events: number;
}

/** The mean over events with equal weight, and its interval. */
export function estimateMean(values: (Clustered & { value: number })[], resample: Resample): Estimate | null {
  if (values.length === 0) return null;
  const clusters = inClusters(values);
  const totals = columnOf(clusters, ({ value }) => value);
  const sizes = columnOf(clusters, () => 1);
  return {
    mean: totals.reduce((sum, total) => sum + total) / values.length,
    interval: clusters.length < 2 ? null : ratioInterval(totals, sizes, resample),
    events: values.length,
  };
}
