import type { CalibrationRow, RowIdentity } from '../../../shared/contract/scores.ts';
import { reliability } from '../../../shared/scoring/calibration.ts';
import { BINS, type BinTotals, ece, emptyBins } from '../../../shared/scoring/ece.ts';
import { type Estimate, type Interval, intervalOf, type Reach, ratioOf } from '../../../shared/scoring/estimate.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { BASELINES, type Baseline } from '../../../shared/scoring/price.ts';
import { brierIn } from './means.ts';
import type { ScoredForecast } from './rows.ts';
import type { Selection } from './select.ts';
import type { ScoredEvent } from './table.ts';

/** Where each score's weighted sum lies among an event's cells. Its weight is in the next. */
const PLACES = { brier: 0, payout: 2, gap: 4 };
const CELLS = 6;

/** One row's sums: its scores by event, and its bins by cluster. Every forecast passes through, so they make no objects. */
export class Totals {
  events = 0;
  readonly #sums: Float64Array;
  readonly #bins: BinTotals;
  /** By event: the number of its cluster, and a bit for each bin that it is in. */
  readonly #clusterOf: Int32Array;
  readonly #inBins: Int32Array;
  readonly #clusters = new Map<string, number>();
  #event: ScoredEvent | null = null;

  constructor(mostEvents: number) {
    this.#sums = new Float64Array(mostEvents * CELLS);
    this.#bins = emptyBins(mostEvents);
    this.#clusterOf = new Int32Array(mostEvents);
    this.#inBins = new Int32Array(mostEvents);
  }

  /** An event's forecasts must come together. */
  add(forecast: ScoredForecast, baseline: number): void {
    const { event, columns, at } = forecast;
    if (event !== this.#event) {
      const clusters = this.#clusters;
      this.#clusterOf[this.events++] =
        clusters.get(event.cluster) ?? clusters.set(event.cluster, clusters.size).size - 1;
      this.#event = event;
    }
    const own = this.events - 1;
    const weight = columns.weight[at] ?? 0;
    this.#addScore(own * CELLS + PLACES.brier, brierIn(forecast), weight);
    this.#addScore(own * CELLS + PLACES.payout, columns.payout[at] ?? Number.NaN, weight);
    this.#addScore(own * CELLS + PLACES.gap, columns.gap[at * BASELINES.length + baseline] ?? Number.NaN, weight);
    const { counts, stated, observed } = this.#bins;
    const { binCount, binStated, binObserved } = columns;
    // Empty bins are added too: no processor can predict which they are.
    let inBins = this.#inBins[own] ?? 0;
    for (let bin = 0, from = at * BINS, to = (this.#clusterOf[own] ?? 0) * BINS; bin < BINS; bin++, from++, to++) {
      const count = binCount[from] ?? 0;
      counts[to] = (counts[to] ?? 0) + count;
      stated[to] = (stated[to] ?? 0) + (binStated[from] ?? 0);
      observed[to] = (observed[to] ?? 0) + (binObserved[from] ?? 0);
      inBins |= Number(count !== 0) << bin;
    }
    this.#inBins[own] = inBins;
  }

  #addScore(cell: number, value: number, weight: number): void {
    if (Number.isNaN(value)) return;
    this.#sums[cell] = (this.#sums[cell] ?? 0) + value * weight;
    this.#sums[cell + 1] = (this.#sums[cell + 1] ?? 0) + weight;
  }

  get bins(): BinTotals {
    const used = (column: Float64Array): Float64Array => column.subarray(0, this.#clusters.size * BINS);
    return { counts: used(this.#bins.counts), stated: used(this.#bins.stated), observed: used(this.#bins.observed) };
  }

  get eventsByBin(): Int32Array {
    return new Int32Array(BINS).map((_, bin) => this.#inBins.reduce((sum, bits) => sum + ((bits >> bin) & 1), 0));
  }

  /** The mean over the events that have this score, with each one's own. Null if none has. */
  estimate(score: keyof typeof PLACES, range: Interval, reach?: Reach): (Estimate & { values: number[] }) | null {
    const [totals, sizes] = [new Float64Array(this.#clusters.size), new Float64Array(this.#clusters.size)];
    const values = [];
    for (let event = 0, cell = PLACES[score]; event < this.events; event++, cell += CELLS) {
      const value = (this.#sums[cell] ?? 0) / (this.#sums[cell + 1] ?? 0);
      if (Number.isNaN(value)) continue;
      const cluster = this.#clusterOf[event] ?? 0;
      totals[cluster] = (totals[cluster] ?? 0) + value;
      sizes[cluster] = (sizes[cluster] ?? 0) + 1;
      values.push(value);
    }
    if (values.length === 0) return null;
    const ratio = ratioOf(totals, sizes);
    return { mean: ratio.mean, interval: intervalOf(ratio, range, reach), events: values.length, values };
  }

  /** The binned reliability diagram. Null where no probability was stated. */
  calibration(): Omit<CalibrationRow, keyof RowIdentity> | null {
    const { bins, events } = this;
    const probabilities = sumOf(bins.counts);
    if (probabilities === 0) return null;
    return { events, probabilities, ece: ece(bins), points: reliability(bins, this.eventsByBin) };
  }
}

export function totalsOf(forecasts: ScoredForecast[]): Totals {
  const totals = new Totals(forecasts.length);
  for (const forecast of forecasts) totals.add(forecast, 0);
  return totals;
}

/** By the number of each row. One pass follows the table's order in memory: row by row takes three times as long. */
export function totalsByRow({ rows, forecasts, events }: Selection, baseline: Baseline): Totals[] {
  const totals: Totals[] = [];
  for (const row of rows) totals[row.number] = new Totals(Math.min(row.forecasts.length, events.length));
  const place = BASELINES.indexOf(baseline);
  for (const forecast of forecasts) totals[forecast.row.number]?.add(forecast, place);
  return totals;
}
