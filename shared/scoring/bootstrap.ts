import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { type Clustered, type Interval, quantile } from './estimate.ts';

export const DRAWS = 1000;
export const DEFAULT_SEED = 1;

export type Generator = ReturnType<typeof xoroshiro128plus>;

export function generatorOf(seed: number): Generator {
  const generator = xoroshiro128plus(seed);
  // The first draws of a small seed are far from uniform.
  generator.jump();
  return generator;
}

/**
 * Draw after draw, how often each cluster is picked. The picks are those of pure-rand's `uniformInt`, which takes its
 * remainders in floating point and is several times as slow.
 */
function drawClusters(clusters: number, seed: number): Uint8Array {
  const generator = generatorOf(seed);
  const picks = new Uint8Array(DRAWS * clusters);
  const limit = Math.floor(2 ** 32 / clusters) * clusters;
  for (let start = 0; start < picks.length; start += clusters) {
    for (let picked = 0; picked < clusters; ) {
      const number = (generator.next() ^ 0x8000_0000) >>> 0;
      if (number >= limit) continue;
      const at = start + ((number % (clusters >>> 0)) >>> 0);
      picks[at] = (picks[at] ?? 0) + 1;
      picked += 1;
    }
  }
  return picks;
}

/** Given a value for each cluster, returns their total in each draw. Columns of one length share their draws. */
export type Resample = (column: Float64Array) => Float64Array;

/** For what has no good closed form. Where all answered the same events, one column comes again and again. */
export function resampler(seed: number): Resample {
  let picks: Uint8Array = new Uint8Array(0);
  let latest: { column: Float64Array; totals: Float64Array } | undefined;
  return (column) => {
    const { length } = column;
    if (picks.length !== DRAWS * length) picks = drawClusters(length, seed);
    if (latest?.column.length !== length || latest.column.some((value, at) => value !== column[at])) {
      latest = { column: column.slice(), totals: totalsByDraw(picks, column) };
    }
    return latest.totals.slice();
  };
}

function totalsByDraw(picks: Uint8Array, column: Float64Array): Float64Array {
  return new Float64Array(DRAWS).map((_, draw) => {
    let total = 0;
    for (let at = 0, start = draw * column.length; at < column.length; at++)
      total += (picks[start + at] ?? 0) * (column[at] ?? 0);
    return total;
  });
}

/** Where the middle 95% of the values lie. */
export function percentileInterval(values: Float64Array): Interval {
  return [quantile(values, 0.025), quantile(values, 0.975)];
}

/** So that the order in which events arrived changes no draw. */
export function inClusterOrder<Item extends Clustered>(items: Item[]): Item[] {
  return items.toSorted((a, b) => Number(a.cluster > b.cluster) - Number(a.cluster < b.cluster));
}
