import type { CalibrationRow, RowIdentity } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { reliability } from '../../../shared/scoring/calibration.ts';
import { BINS, type BinTotals, ece, emptyBins } from '../../../shared/scoring/ece.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { BASELINES, type Baseline } from '../../../shared/scoring/price.ts';
import { SHAPE_SCORES } from './columns.ts';
import type { ScoredForecast } from './rows.ts';
import type { Selection } from './select.ts';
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
  /** Of its rounds together. */
  weight: number;
}

/**
 * Several rows are added up in one pass, event by event, which is the order of the table in memory: going through it row
 * by row takes three times as long. An event's forecasts must stand together, and `groupOf` numbers their rows from 0.
 */
type GroupOf = (forecast: ScoredForecast) => number;

export const byRow: GroupOf = ({ row }) => row.number;
const together: GroupOf = () => 0;

/** For each group, and each event in which it has the score, the weighted mean over its rounds. */
export function meansByGroup(forecasts: ScoredForecast[], cell: Cell, groupOf: GroupOf): (EventMean[] | undefined)[] {
  const groups: EventMean[][] = [];
  const latest: EventMean[] = [];
  for (const forecast of forecasts) {
    const value = cell(forecast);
    if (Number.isNaN(value)) continue;
    const { event, columns, at } = forecast;
    const group = groupOf(forecast);
    const weight = columns.weight[at] ?? 0;
    const mean = latest[group];
    if (mean?.event === event) {
      mean.weight += weight;
      mean.value += ((value - mean.value) * weight) / mean.weight;
    } else (groups[group] ??= []).push((latest[group] = { event, cluster: event.cluster, value, weight }));
  }
  return groups;
}

export function meansByEvent(forecasts: ScoredForecast[], cell: Cell): EventMean[] {
  return meansByGroup(forecasts, cell, together)[0] ?? [];
}

/** The bins of each cluster, and how many events each bin holds. */
export interface Binned {
  bins: BinTotals;
  events: Int32Array;
}

interface Binning extends Binned {
  clusters: Map<string, number>;
  /** The event that was met last, where its cluster's bins start, and a bit for each bin that it has been in. */
  event: ScoredEvent | null;
  start: number;
  seen: number;
}

function addBins(binning: Binning, { event, columns, at }: ScoredForecast): void {
  const { clusters, events } = binning;
  if (binning.event !== event) {
    binning.start = (clusters.get(event.cluster) ?? clusters.set(event.cluster, clusters.size).size - 1) * BINS;
    binning.event = event;
    binning.seen = 0;
  }
  const { counts, stated, observed } = binning.bins;
  const { binCount, binStated, binObserved } = columns;
  for (let bin = 0, from = at * BINS, to = binning.start; bin < BINS; bin++, from++, to++) {
    const count = binCount[from] ?? 0;
    if (count === 0) continue;
    counts[to] = (counts[to] ?? 0) + count;
    stated[to] = (stated[to] ?? 0) + (binStated[from] ?? 0);
    observed[to] = (observed[to] ?? 0) + (binObserved[from] ?? 0);
    events[bin] = (events[bin] ?? 0) + (~(binning.seen >> bin) & 1);
    binning.seen |= 1 << bin;
  }
}

/** `sizes` gives, for each group, at least as many as it has events. */
function binsByGroup(forecasts: ScoredForecast[], sizes: (number | undefined)[], groupOf: GroupOf): Binned[] {
  const groups = Array.from(
    sizes,
    (size = 0): Binning => ({
      bins: emptyBins(size),
      events: new Int32Array(BINS),
      clusters: new Map(),
      event: null,
      start: 0,
      seen: 0,
    }),
  );
  for (const forecast of forecasts) addBins(required(groups[groupOf(forecast)], 'group'), forecast);
  return groups.map(({ bins: { counts, stated, observed }, events, clusters }) => {
    const used = (column: Float64Array): Float64Array => column.subarray(0, clusters.size * BINS);
    return { bins: { counts: used(counts), stated: used(stated), observed: used(observed) }, events };
  });
}

export function binsOf(forecasts: ScoredForecast[]): Binned {
  return required(binsByGroup(forecasts, [forecasts.length], together)[0], 'bins');
}

/** One row's binned reliability diagram. Null where it stated no probability. */
export function calibrationOf(
  forecasts: ScoredForecast[],
  { bins, events }: Binned = binsOf(forecasts),
): Omit<CalibrationRow, keyof RowIdentity> | null {
  const probabilities = sumOf(bins.counts);
  if (probabilities === 0) return null;
  return { events: countEvents(forecasts), probabilities, ece: ece(bins), points: reliability(bins, events) };
}

export function countEvents(forecasts: ScoredForecast[]): number {
  return forecasts.reduce((count, { event }, at) => count + Number(event !== forecasts[at - 1]?.event), 0);
}

/** By the number of each row. */
export function binsByRow({ rows, forecasts, events }: Selection): Binned[] {
  const sizes: number[] = [];
  for (const row of rows) sizes[row.number] = Math.min(row.forecasts.length, events.length);
  return binsByGroup(forecasts, sizes, byRow);
}
