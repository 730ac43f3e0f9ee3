import { type Block, DRAWS, drawClusters, totalsByDraw } from './draws.ts';

export { DRAWS };
export const DEFAULT_SEED = 1;

export type Interval = [number, number];

/** Something measured on one event. Events of one cluster are drawn together. */
export interface Clustered {
  cluster: string;
}

/** Given a value for each cluster, returns their total in each draw. Columns of one length share their draws. */
export type Resample = (column: Float64Array) => Float64Array;

/** About as many columns as one row of the leaderboard has. */
const REMEMBERED = 24;

function isSame(a: Float64Array, b: Float64Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** The same cluster sizes come back for score after score and row after row, so the latest columns' totals are kept. */
export function resampler(seed: number): Resample {
  let draws: { clusters: number; blocks: Block[] } | undefined;
  let latest: { column: Float64Array; totals: Float64Array }[] = [];
  function work(column: Float64Array): Float64Array {
    if (draws?.clusters !== column.length)
      draws = { clusters: column.length, blocks: drawClusters(column.length, seed) };
    return totalsByDraw(draws.blocks, column);
  }
  return (column) => {
    const known = latest.find((one) => isSame(one.column, column)) ?? { column: column.slice(), totals: work(column) };
    latest = [known, ...latest.filter((one) => one !== known)].slice(0, REMEMBERED);
    return known.totals.slice();
  };
}

/** Sorted by key, so that the order in which events arrived changes no interval. */
export function inClusters<Item extends Clustered>(items: Item[]): Item[][] {
  const isOneEachInOrder = items.every(({ cluster }, at) => at === 0 || (items[at - 1]?.cluster ?? '') < cluster);
  if (isOneEachInOrder) return items.map((item) => [item]);
  return [...Map.groupBy(items, ({ cluster }) => cluster)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => group);
}

export function columnOf<Item>(clusters: Item[][], value: (item: Item) => number): Float64Array {
  const column = new Float64Array(clusters.length);
  let at = 0;
  for (const items of clusters) {
    let total = 0;
    for (const item of items) total += value(item);
    column[at++] = total;
  }
  return column;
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
