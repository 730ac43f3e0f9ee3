import { required } from '../model/errors.ts';
import {
  type Clustered,
  columnOf,
  DRAWS,
  type Interval,
  inClusters,
  quantile,
  type Resample,
  ratioInterval,
} from './bootstrap.ts';
import { BINS, type BinTotals, ece, poolBins } from './ece.ts';
import { sumOf } from './mean.ts';

export type EventBins = Clustered & { bins: BinTotals };

const Z_95 = 1.959963984540054;

/** For each bin, a column of the clusters' totals. One visit to an event fills all ten. */
function columnsByBin(clusters: EventBins[][], value: (bins: BinTotals, bin: number) => number): Float64Array[] {
  const { length } = clusters;
  const totals = new Float64Array(BINS * length);
  clusters.forEach((events, cluster) => {
    for (const { bins } of events) {
      for (let bin = 0, at = cluster; bin < BINS; bin++, at += length)
        totals[at] = (totals[at] ?? 0) + value(bins, bin);
    }
  });
  return Array.from({ length: BINS }, (_, bin) => totals.subarray(bin * length, (bin + 1) * length));
}

/**
 * ECE is a sum of absolute values, so resampling inflates it and a percentile interval can miss even its own estimate.
 * But ECE is off by no more than the summed error of its bins. This is ECE ± the 95th percentile of that sum: wide, and safe.
 */
export function eceInterval(
  events: EventBins[],
  resample: Resample,
  estimate: number = ece(poolBins(events.map(({ bins }) => bins))),
): Interval | null {
  const clusters = inClusters(events);
  if (clusters.length < 2) return null;
  const sizes = columnOf(clusters, ({ bins }) => sumOf(bins.counts));
  const size = sumOf(sizes);
  const drawnSizes = resample(sizes);
  const errors = new Float64Array(DRAWS);
  for (const gaps of columnsByBin(clusters, ({ observed, stated }, bin) => (observed[bin] ?? 0) - (stated[bin] ?? 0))) {
    const gap = sumOf(gaps) / size;
    const drawn = resample(gaps);
    for (let draw = 0; draw < DRAWS; draw++) {
      errors[draw] = (errors[draw] ?? 0) + Math.abs((drawn[draw] ?? 0) / (drawnSizes[draw] ?? 0) - gap);
    }
  }
  const margin = quantile(errors, 0.95);
  return [Math.max(0, estimate - margin), Math.min(1, estimate + margin)];
}

/** Wilson's 95% interval for a share. 0 of 3 gives 0 to 0.561. */
export function wilsonInterval(hits: number, trials: number): Interval {
  const spread = Z_95 ** 2;
  const centre = (hits + spread / 2) / (trials + spread);
  const margin = (Z_95 / (trials + spread)) * Math.sqrt((hits * (trials - hits)) / trials + spread / 4);
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)];
}

export interface ReliabilityPoint {
  bin: number;
  count: number;
  events: number;
  meanProbability: number;
  frequency: number;
  band: Interval;
}

/**
 * A point for each bin that holds anything. Its band spans two intervals: the bootstrap over events, which allows for
 * markets that move together, and Wilson's, which does not shrink to nothing when a few forecasts all went one way.
 */
export function reliability(events: EventBins[], resample: Resample): ReliabilityPoint[] {
  const clusters = inClusters(events);
  const { counts, stated, observed } = poolBins(events.map(({ bins }) => bins));
  const sizesByBin = columnsByBin(clusters, (bins, bin) => bins.counts[bin] ?? 0);
  const hitsByBin = columnsByBin(clusters, (bins, bin) => bins.observed[bin] ?? 0);
  const eventsByBin = columnsByBin(clusters, (bins, bin) => Number(bins.counts[bin] !== 0)).map(sumOf);
  return counts.flatMap((count, bin) => {
    if (count === 0) return [];
    const hits = observed[bin] ?? 0;
    const sizes = required(sizesByBin[bin], 'bin');
    const drawn = ratioInterval(required(hitsByBin[bin], 'bin'), sizes, resample);
    // One cluster is one trial, however many markets it has.
    const trials = sizes.filter((size) => size > 0).length === 1 ? 1 : count;
    const wilson = wilsonInterval((hits / count) * trials, trials);
    return {
      bin,
      count,
      events: eventsByBin[bin] ?? 0,
      meanProbability: (stated[bin] ?? 0) / count,
      frequency: hits / count,
      band: [Math.min(drawn[0], wilson[0]), Math.max(drawn[1], wilson[1])],
    };
  });
}
