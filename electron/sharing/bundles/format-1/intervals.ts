import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { CalibrationRow } from '../../../../shared/contract/scores.ts';
import { percentileInterval } from '../../../../shared/scoring/bootstrap.ts';
import { wilsonInterval } from '../../../../shared/scoring/calibration.ts';
import { BINS, type BinTotals } from '../../../../shared/scoring/ece.ts';
import { type Interval, quantile } from '../../../../shared/scoring/estimate.ts';
import { sumOf } from '../../../../shared/scoring/mean.ts';
import type { Baseline } from '../../../../shared/scoring/price.ts';
import { binsOf, type Cell, gapTo, lossIn, meansByEvent, payoutIn } from '../../../scoring/table/means.ts';
import type { ScoredForecast } from '../../../scoring/table/rows.ts';
import type { StatedRow } from '../format/scores.ts';

// Scoring version 1 drew every interval from a bootstrap over clusters. Without it, a forged interval or verdict in a
// format 1 bundle could not be told from one that today's method corrects.

export const DRAWS = 1000;
const MIN_EVENTS = 30;
const SAME_SCORE = 1e-12;

interface EventScores {
  cluster: string;
  brier: number | null;
  payout: number | null;
  gapToMarket: number | null;
  bins: BinTotals;
}

export function scoresByEvent(forecasts: ScoredForecast[], baseline: Baseline): EventScores[] {
  return Array.from(
    Map.groupBy(forecasts, ({ event }) => event),
    ([{ cluster }, own]) => {
      const mean = (cell: Cell): number | null => meansByEvent(own, cell)[0]?.value ?? null;
      return {
        cluster,
        brier: mean(lossIn),
        payout: mean(payoutIn),
        gapToMarket: mean(gapTo(baseline)),
        bins: binsOf(own).bins,
      };
    },
  );
}

type Column = Float64Array;
/** Each draw's total of a value for each cluster. */
type Resample = (column: Column) => Column;

const at = (values: ArrayLike<number>, index: number): number => values[index] ?? 0;

/** Draw after draw, how often each cluster is picked. */
function drawWeights(clusters: number, seed: number): Uint8Array {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const limit = Math.floor(2 ** 32 / clusters) * clusters;
  const weights = new Uint8Array(DRAWS * clusters);
  for (let picked = 0; picked < weights.length; ) {
    const number = (generator.next() ^ 0x8000_0000) >>> 0;
    if (number >= limit) continue;
    const place = picked - (picked++ % clusters) + (number % clusters);
    weights[place] = at(weights, place) + 1;
  }
  return weights;
}

export function resampler(seed: number): Resample {
  let weights: Uint8Array = new Uint8Array();
  return (column) => {
    const { length } = column;
    if (weights.length !== DRAWS * length) weights = drawWeights(length, seed);
    const picks = weights;
    return new Float64Array(DRAWS).map((_, draw) => {
      let total = 0;
      for (let one = 0; one < length; one++) total += (picks[draw * length + one] ?? 0) * (column[one] ?? 0);
      return total;
    });
  };
}

/** Returns a function that gives a value's total in each cluster, in order of key. */
function byCluster(events: EventScores[]): (value: (event: EventScores) => number) => Column {
  const clusters = [...Map.groupBy(events, ({ cluster }) => cluster)].sort(([a], [b]) => (a < b ? -1 : 1));
  return (value) => Float64Array.from(clusters, ([, own]) => sumOf(own.map(value)));
}

function ratioInterval(above: Column, below: Column, resample: Resample): Interval {
  const sizes = resample(below);
  return percentileInterval(
    resample(above)
      .map((total, draw) => total / at(sizes, draw))
      .filter(Number.isFinite),
  );
}

function meanInterval(
  events: EventScores[],
  score: 'brier' | 'payout' | 'gapToMarket',
  resample: Resample,
): Interval | null {
  const column = byCluster(events);
  const sizes = column(() => 1);
  return sizes.length > 1
    ? ratioInterval(
        column((event) => event[score] ?? 0),
        sizes,
        resample,
      )
    : null;
}

/** Studentized, from 30 clusters on. */
function returnInterval(events: EventScores[], mean: number, resample: Resample): Interval | null {
  const plain = meanInterval(events, 'payout', resample);
  const column = byCluster(events);
  const [sizes, excess] = [column(() => 1), column(({ payout }) => (payout ?? 0) - mean)];
  if (!plain || sizes.length < MIN_EVENTS) return plain;
  const product = (a: Column, b: Column): Column => resample(a.map((one, index) => one * at(b, index)));
  const [counts, squares, crossed, sizeSquares] = [
    resample(sizes),
    product(excess, excess),
    product(excess, sizes),
    product(sizes, sizes),
  ];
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

function eceInterval(events: EventScores[], ece: number, resample: Resample): Interval | null {
  const column = byCluster(events);
  const sizes = column(({ bins }) => sumOf(bins.counts));
  if (sizes.length < 2) return null;
  const [size, drawnSizes] = [sumOf(sizes), resample(sizes)];
  let errors = new Float64Array(DRAWS);
  for (let bin = 0; bin < BINS; bin++) {
    const gaps = column(({ bins }) => at(bins.observed, bin) - at(bins.stated, bin));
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

/** The row with its own point values, and with scoring version 1's intervals and verdict. */
export function withIntervals(row: StatedRow, events: EventScores[], resample: Resample): StatedRow {
  const priced = events.filter(({ gapToMarket }) => gapToMarket !== null);
  const gap = meanInterval(priced, 'gapToMarket', resample);
  return {
    ...row,
    averageReturnInterval: returnInterval(priced, row.averageReturn ?? 0, resample),
    brierVsMarketInterval: gap,
    verdict: row.signer === null || priced.length === 0 ? null : verdictOn(gap, priced.length),
    brierInterval: meanInterval(events, 'brier', resample),
    eceInterval: eceInterval(events, row.ece ?? 0, resample),
  };
}

export function diagramOf(events: EventScores[], resample: Resample): CalibrationRow['points'] {
  const column = byCluster(events);
  return Array.from({ length: BINS }, (_, bin) => bin).flatMap((bin) => {
    const [sizes, hits] = [column(({ bins }) => at(bins.counts, bin)), column(({ bins }) => at(bins.observed, bin))];
    const count = sumOf(sizes);
    if (count === 0) return [];
    const frequency = sumOf(hits) / count;
    const trials = sizes.filter((size) => size > 0).length === 1 ? 1 : count;
    const ends = [...ratioInterval(hits, sizes, resample), ...wilsonInterval(frequency * trials, trials)];
    return {
      bin,
      count,
      events: events.filter(({ bins }) => at(bins.counts, bin) > 0).length,
      meanProbability: sumOf(column(({ bins }) => at(bins.stated, bin))) / count,
      frequency,
      band: [Math.min(...ends), Math.max(...ends)] satisfies Interval,
    };
  });
}
