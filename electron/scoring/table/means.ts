import type { CalibrationRow, RowIdentity } from '../../../shared/contract/scores.ts';
import { reliability } from '../../../shared/scoring/calibration.ts';
import { BINS, type BinTotals, ece, emptyBins } from '../../../shared/scoring/ece.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { BASELINES, type Baseline } from '../../../shared/scoring/price.ts';
import { SHAPE_SCORES } from './columns.ts';
import type { ScoredForecast } from './rows.ts';
import type { ScoredEvent } from './table.ts';

/** Reads one cell of a forecast's row. NaN where it has no such score. */
export type Cell = (forecast: ScoredForecast) => number;

export const lossIn: Cell = ({ columns, at }) => columns.loss[at] ?? Number.NaN;
export const pairedLossIn: Cell = ({ columns, at }) => columns.pairedLoss[at] ?? Number.NaN;
export const payoutIn: Cell = ({ columns, at }) => columns.payout[at] ?? Number.NaN;

export function gapTo(baseline: Baseline): Cell {
  const place = BASELINES.indexOf(baseline);
  return ({ columns, at }) => columns.gap[at * BASELINES.length + place] ?? Number.NaN;
}

export function shapeScore(name: (typeof SHAPE_SCORES)[number]): Cell {
  const place = SHAPE_SCORES.indexOf(name);
  return ({ columns, at }) => columns.shapeScores[at * SHAPE_SCORES.length + place] ?? Number.NaN;
}

const shapeBrier = shapeScore('brier');

/** A shape may be ranked on another score, and a number has no Brier at all. */
export const brierIn: Cell = (forecast) =>
  forecast.columns.shapeScores.length > 0 ? shapeBrier(forecast) : lossIn(forecast);

export interface EventMean extends Valued {
  event: ScoredEvent;
}

/** For each event that has the score, its weighted mean over the rounds. An event's forecasts must stand together. */
export function meansByEvent(forecasts: ScoredForecast[], cell: Cell): EventMean[] {
  const means: EventMean[] = [];
  let [total, weights] = [0, 0];
  forecasts.forEach((forecast, index) => {
    const { event, columns, at } = forecast;
    const value = cell(forecast);
    if (!Number.isNaN(value)) {
      total += (columns.weight[at] ?? 0) * value;
      weights += columns.weight[at] ?? 0;
    }
    if (forecasts[index + 1]?.event === event) return;
    if (weights > 0) means.push({ event, cluster: event.cluster, value: total / weights });
    total = weights = 0;
  });
  return means;
}

/** The bins of each cluster, and how many events each bin holds. */
export function binsOf(forecasts: ScoredForecast[]): { bins: BinTotals; events: Int32Array } {
  const clusters = new Map<string, number>();
  for (const { event } of forecasts) if (!clusters.has(event.cluster)) clusters.set(event.cluster, clusters.size);
  const { counts, stated, observed } = emptyBins(clusters.size);
  const [events, lastEvents] = [new Int32Array(BINS), new Int32Array(BINS)];
  for (const { event, columns, at } of forecasts) {
    const { binCount, binStated, binObserved } = columns;
    const { seq } = event.row;
    for (
      let bin = 0, from = at * BINS, to = (clusters.get(event.cluster) ?? 0) * BINS;
      bin < BINS;
      bin++, from++, to++
    ) {
      const count = binCount[from] ?? 0;
      if (count === 0) continue;
      counts[to] = (counts[to] ?? 0) + count;
      stated[to] = (stated[to] ?? 0) + (binStated[from] ?? 0);
      observed[to] = (observed[to] ?? 0) + (binObserved[from] ?? 0);
      if (lastEvents[bin] !== seq) events[bin] = (events[bin] ?? 0) + 1;
      lastEvents[bin] = seq;
    }
  }
  return { bins: { counts, stated, observed }, events };
}

/** One row's binned reliability diagram. Null where it stated no probability. */
export function calibrationOf(forecasts: ScoredForecast[]): Omit<CalibrationRow, keyof RowIdentity> | null {
  const { bins, events } = binsOf(forecasts);
  const probabilities = sumOf(bins.counts);
  if (probabilities === 0) return null;
  const points = reliability(bins, events);
  return { events: meansByEvent(forecasts, lossIn).length, probabilities, ece: ece(bins), points };
}
