import type { CalibrationRow } from '../../../../shared/contract/scores.ts';
import { DRAWS, percentileInterval, type Resample } from '../../../../shared/scoring/bootstrap.ts';
import { wilsonInterval } from '../../../../shared/scoring/calibration.ts';
import { BINS, type BinTotals } from '../../../../shared/scoring/ece.ts';
import { type Interval, quantile, totalsByCluster, type Valued } from '../../../../shared/scoring/estimate.ts';
import { sumOf } from '../../../../shared/scoring/mean.ts';
import type { Baseline } from '../../../../shared/scoring/price.ts';
import { gapTo, lossIn, meansByEvent, payoutIn } from '../../../scoring/table/means.ts';
import type { ScoredForecast } from '../../../scoring/table/rows.ts';
import { totalsOf } from '../../../scoring/table/totals.ts';
import type { StatedRow } from '../format/scores.ts';

// Scoring version 1 drew every interval from a bootstrap over clusters. Without it, a forged interval or verdict in a
// format 1 bundle could not be told from one that today's method corrects.

const MIN_EVENTS = 30;
const SAME_SCORE = 1e-12;

type Column = Float64Array;

const at = (values: ArrayLike<number>, index: number): number => values[index] ?? 0;

function ratioInterval(above: Column, below: Column, resample: Resample): Interval {
  const sizes = resample(below);
  return percentileInterval(
    resample(above)
      .map((total, draw) => total / at(sizes, draw))
      .filter(Number.isFinite),
  );
}

function meanInterval(values: Valued[], resample: Resample): Interval | null {
  const column = totalsByCluster(values);
  const [totals, sizes] = [column(({ value }) => value), column(() => 1)];
  return sizes.length > 1 ? ratioInterval(totals, sizes, resample) : null;
}

/** Studentized, from 30 clusters on. */
function returnInterval(events: Valued[], mean: number, resample: Resample): Interval | null {
  const plain = meanInterval(events, resample);
  const column = totalsByCluster(events);
  const [sizes, excess] = [column(() => 1), column(({ value }) => value - mean)];
  if (!plain || sizes.length < MIN_EVENTS) return plain;
  const product = (a: Column, b: Column): Column => resample(a.map((one, index) => one * at(b, index)));
  const [counts, squares] = [resample(sizes), product(excess, excess)];
  const [crossed, sizeSquares] = [product(excess, sizes), product(sizes, sizes)];
  const spread = sumOf(excess.map((one) => one ** 2));
  const distances = resample(excess).map((total, draw) => {
    const shift = total / at(counts, draw);
    const own = at(squares, draw) - 2 * shift * at(crossed, draw) + shift ** 2 * at(sizeSquares, draw);
    return total / (own > 1e-9 * spread ? Math.sqrt(own) : 0);
  });
  const end = (side: 0 | 1): number => {
    const value = mean - (at(percentileInterval(distances), 1 - side) * Math.sqrt(spread)) / events.length;
    return Number.isFinite(value) ? Math.max(0, value) : plain[side];
  };
  return [end(0), end(1)];
}

/** One bin's total in each cluster. */
function inBin(totals: Column, bin: number): Column {
  return totals.filter((_, place) => place % BINS === bin);
}

function eceInterval({ counts, stated, observed }: BinTotals, ece: number, resample: Resample): Interval | null {
  const sizes = inBin(counts, 0).map((_, cluster) => sumOf(counts.subarray(cluster * BINS, (cluster + 1) * BINS)));
  if (sizes.length < 2) return null;
  const [size, drawnSizes] = [sumOf(sizes), resample(sizes)];
  const surplus = observed.map((hits, place) => hits - at(stated, place));
  let errors = new Float64Array(DRAWS);
  for (let bin = 0; bin < BINS; bin++) {
    const gaps = inBin(surplus, bin);
    const [gap, drawn] = [sumOf(gaps) / size, resample(gaps)];
    errors = errors.map((sum, draw) => sum + Math.abs(at(drawn, draw) / at(drawnSizes, draw) - gap));
  }
  const margin = quantile(errors, 0.95);
  return [Math.max(0, ece - margin), Math.min(1, ece + margin)];
}

function verdictOn(gap: Interval | null, events: number): string {
  if (events < MIN_EVENTS || !gap) return 'tooFew';
  if (gap[1] < -SAME_SCORE) return 'better';
  return gap[0] > SAME_SCORE ? 'worse' : 'unclear';
}

/** The row with scoring version 1's intervals and verdict. `forecasts` are in the order of their clusters. */
export function withIntervals(
  row: StatedRow,
  forecasts: ScoredForecast[],
  baseline: Baseline,
  resample: Resample,
): StatedRow {
  const priced = meansByEvent(forecasts, gapTo(baseline));
  const payouts = new Map(meansByEvent(forecasts, payoutIn).map(({ event, value }) => [event, value]));
  const returns = priced.map(({ event, cluster }) => ({ cluster, value: payouts.get(event) ?? 0 }));
  const gap = meanInterval(priced, resample);
  return {
    ...row,
    averageReturnInterval: returnInterval(returns, row.averageReturn ?? 0, resample),
    brierVsMarketInterval: gap,
    verdict: row.signer === null || priced.length === 0 ? null : verdictOn(gap, priced.length),
    brierInterval: meanInterval(meansByEvent(forecasts, lossIn), resample),
    eceInterval: eceInterval(totalsOf(forecasts).bins, row.ece ?? 0, resample),
  };
}

export function diagramOf(forecasts: ScoredForecast[], resample: Resample): CalibrationRow['points'] {
  const { bins, eventsByBin: events } = totalsOf(forecasts);
  return Array.from({ length: BINS }, (_, bin) => bin).flatMap((bin) => {
    const [sizes, hits] = [inBin(bins.counts, bin), inBin(bins.observed, bin)];
    const count = sumOf(sizes);
    if (count === 0) return [];
    const frequency = sumOf(hits) / count;
    const trials = sizes.filter((size) => size > 0).length === 1 ? 1 : count;
    const ends = [...ratioInterval(hits, sizes, resample), ...wilsonInterval(frequency * trials, trials)];
    const band: Interval = [Math.min(...ends), Math.max(...ends)];
    const meanProbability = sumOf(inBin(bins.stated, bin)) / count;
    return { bin, count, events: at(events, bin), meanProbability, frequency, band };
  });
}
