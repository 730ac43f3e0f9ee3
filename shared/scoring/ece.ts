export const BINS = 10;

/** Ten equal bins, closed on the left, with 1 in the last. The nudge keeps 0.3, 0.6 and 0.7 in the bins that start there. */
export function binOf(probability: number): number {
  return Math.min(BINS - 1, Math.floor(BINS * probability + 1e-9));
}

/** For each bin: how many probabilities fell in it, their sum, and how many came true. */
export interface BinTotals {
  counts: Float64Array;
  stated: Float64Array;
  observed: Float64Array;
}

export function emptyBins(): BinTotals {
  return { counts: new Float64Array(BINS), stated: new Float64Array(BINS), observed: new Float64Array(BINS) };
}

export function addToBins({ counts, stated, observed }: BinTotals, probability: number, outcome: number): void {
  const bin = binOf(probability);
  counts[bin] = (counts[bin] ?? 0) + 1;
  stated[bin] = (stated[bin] ?? 0) + probability;
  observed[bin] = (observed[bin] ?? 0) + outcome;
}

export function poolBins(parts: BinTotals[]): BinTotals {
  const pooled = (field: keyof BinTotals): Float64Array =>
    Float64Array.from({ length: BINS }, (_, bin) => parts.reduce((total, part) => total + (part[field][bin] ?? 0), 0));
  return { counts: pooled('counts'), stated: pooled('stated'), observed: pooled('observed') };
}

/**
 * Expected calibration error: Σ (bin's share) × |mean o − mean p|, from 0 to 1; lower is better.
 * Saying 0.7 ten times, of which five come true, gives 0.2.
 */
export function ece({ counts, stated, observed }: BinTotals): number {
  const gaps = observed.reduce((total, hits, bin) => total + Math.abs(hits - (stated[bin] ?? 0)), 0);
  return gaps / counts.reduce((total, count) => total + count, 0);
}
