import { BINS, type BinTotals, ece, poolBins } from './ece.ts';
import { type Interval, intervalOf, leverageOf, MIN_CLUSTERS, ratioOf, UNIT, Z_95 } from './estimate.ts';
import { sumOf } from './mean.ts';

const Z_90 = 1.6448536269514722;

/** The covariance of |X| and |Y| for standard normals of this correlation, over 2/π. */
function foldedCovariance(correlation: number): number {
  const held = Math.max(-1, Math.min(1, correlation));
  return Math.sqrt(1 - held * held) + held * Math.asin(held) - 1;
}

/** The jackknife's covariance of the errors in each two bins' shares of mean o − mean p, row after row. */
function errorCovariance({ counts, stated, observed }: BinTotals, pooled: BinTotals): Float64Array {
  const clusters = counts.length / BINS;
  const size = sumOf(pooled.counts);
  const gaps = pooled.observed.map((hits, bin) => (hits - (pooled.stated[bin] ?? 0)) / size);
  const [sums, excess] = [new Float64Array(BINS * BINS), new Float64Array(BINS)];
  for (let start = 0; start < counts.length; start += BINS) {
    let own = 0;
    for (let bin = 0; bin < BINS; bin++) own += counts[start + bin] ?? 0;
    const leverage = leverageOf(own, size);
    for (let a = 0; a < BINS; a++) {
      const error = leverage * ((observed[start + a] ?? 0) - (stated[start + a] ?? 0) - own * (gaps[a] ?? 0));
      excess[a] = error;
      for (let b = 0; b <= a; b++) sums[a * BINS + b] = (sums[a * BINS + b] ?? 0) + error * (excess[b] ?? 0);
    }
  }
  return sums.map((sum) => (sum * (clusters - 1)) / clusters / size ** 2);
}

/**
 * ECE is a sum of absolute values, so noise inflates it and no plain error fits. But it is off by no more than the summed
 * error of its bins. This is ECE ± the 95% point of that sum, by a gamma of the same mean and variance: wide, and safe.
 */
export function eceInterval(bins: BinTotals, pooled: BinTotals = poolBins(bins)): Interval | null {
  if (bins.counts.length < MIN_CLUSTERS * BINS) return null;
  const covariance = errorCovariance(bins, pooled);
  const errors = Array.from({ length: BINS }, (_, bin) => Math.sqrt(covariance[bin * BINS + bin] ?? 0));
  let variance = 0;
  for (const [a, first] of errors.entries()) {
    for (const [b, second] of errors.slice(0, a + 1).entries()) {
      const scale = first * second;
      if (scale > 0) variance += (a === b ? 1 : 2) * scale * foldedCovariance((covariance[a * BINS + b] ?? 0) / scale);
    }
  }
  const total = sumOf(errors);
  const spread = total > 0 ? variance / total ** 2 / 9 : 0;
  const margin = Math.sqrt(2 / Math.PI) * total * (1 - spread + Z_90 * Math.sqrt(spread)) ** 3;
  const estimate = ece(pooled);
  return [Math.max(0, estimate - margin), Math.min(1, estimate + margin)];
}

/** Wilson's 95% interval for a share. 0 of 3 gives 0 to 0.561. */
export function wilsonInterval(hits: number, trials: number): Interval {
  const spread = Z_95 ** 2;
  const centre = (hits + spread / 2) / (trials + spread);
  const margin = (Z_95 / (trials + spread)) * Math.sqrt((hits * (trials - hits)) / trials + spread / 4);
  return [hits === 0 ? 0 : centre - margin, hits === trials ? 1 : centre + margin];
}

export interface ReliabilityPoint {
  bin: number;
  count: number;
  events: number;
  meanProbability: number;
  frequency: number;
  band: Interval;
}

function inBin(values: Float64Array, bin: number): Float64Array {
  const column = new Float64Array(values.length / BINS);
  for (let at = 0; at < column.length; at++) column[at] = values[at * BINS + bin] ?? 0;
  return column;
}

/**
 * A point for each bin that holds anything, given how many events each holds. Its band spans two intervals: the clustered
 * one, which allows for markets that move together, and Wilson's, which does not shrink to nothing when all went one way.
 */
export function reliability(bins: BinTotals, events: ArrayLike<number>): ReliabilityPoint[] {
  const { counts, stated, observed } = poolBins(bins);
  return [...counts].flatMap((count, bin) => {
    if (count === 0) return [];
    const frequency = (observed[bin] ?? 0) / count;
    const ratio = ratioOf(inBin(bins.observed, bin), inBin(bins.counts, bin));
    const clustered = intervalOf(ratio, UNIT);
    // Where the clusters are too few to tell, each is one trial, however many markets it has.
    const trials = clustered ? count : ratio.clusters;
    const wilson = wilsonInterval(frequency * trials, trials);
    const [low, high] = clustered ?? wilson;
    return {
      bin,
      count,
      events: events[bin] ?? 0,
      meanProbability: (stated[bin] ?? 0) / count,
      frequency,
      band: [Math.min(low, wilson[0]), Math.max(high, wilson[1])],
    };
  });
}
