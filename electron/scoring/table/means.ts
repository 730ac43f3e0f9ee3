import type { Valued } from '../../../shared/scoring/estimate.ts';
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

/** For each event in which it has the score, the weighted mean over its rounds. These must stand together. */
export function meansByEvent(forecasts: ScoredForecast[], cell: Cell): (Valued & { event: ScoredEvent })[] {
  const means = [];
  let [total, weights] = [0, 0];
  for (const [index, forecast] of forecasts.entries()) {
    const { event, columns, at } = forecast;
    const value = cell(forecast);
    if (!Number.isNaN(value)) {
      total += value * (columns.weight[at] ?? 0);
      weights += columns.weight[at] ?? 0;
    }
    if (forecasts[index + 1]?.event === event || weights === 0) continue;
    means.push({ event, cluster: event.cluster, value: total / weights });
    total = weights = 0;
  }
  return means;
}
