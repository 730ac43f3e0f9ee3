import { brier } from '../../../shared/scoring/brier.ts';
import type { Clustered } from '../../../shared/scoring/estimate.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { gapTo, lossIn, pairedLossIn } from './means.ts';
import { roundOf, type ScoredForecast } from './rows.ts';
import type { VectorOf } from './vectors.ts';

/** Each side's loss on what both answered, and the first's minus the second's. */
interface Losses {
  first: number;
  second: number;
  value: number;
}

/** A round in which both sides answered at least one of the same markets. */
export interface PairedRound extends Losses {
  /** The other is null where it is the market. */
  forecast: ScoredForecast;
  other: ScoredForecast | null;
  /** How many markets both answered. */
  shared: number;
}

/** Averaged over each round's shared markets, then over the shared rounds. */
export type PairedEvent = Losses & Clustered;

/** The market answers wherever its price was fresh. */
export function pairWithMarket(forecasts: ScoredForecast[], baseline: Baseline): PairedRound[] {
  const gapIn = gapTo(baseline);
  return forecasts
    .filter(({ columns, at }) => columns.priced[at] !== 0)
    .map((forecast) => {
      const [first, value] = [pairedLossIn(forecast), gapIn(forecast)];
      const shared = forecast.columns.priced[forecast.at] ?? 0;
      return { forecast, other: null, shared, first, second: first - value, value };
    });
}

function pairVectors(forecast: ScoredForecast, other: ScoredForecast, vectorOf: VectorOf): PairedRound {
  const [{ round, probabilities }, others] = [vectorOf(forecast), vectorOf(other).probabilities];
  let [shared, first, second, gap] = [0, 0, 0, 0];
  for (let slot = 0; slot < probabilities.length; slot++) {
    const outcome = round.event.outcomes[slot] ?? Number.NaN;
    const own = brier(probabilities[slot] ?? Number.NaN, outcome);
    const theirs = brier(others[slot] ?? Number.NaN, outcome);
    if (Number.isNaN(own - theirs)) continue;
    shared += 1;
    first += own;
    second += theirs;
    gap += own - theirs;
  }
  return { forecast, other, shared, first: first / shared, second: second / shared, value: gap / shared };
}

/** Two that each answered all of as many open markets answered the same ones, so the table has their scores. */
function pair(forecast: ScoredForecast, other: ScoredForecast, vectorOf: VectorOf): PairedRound {
  const shared = forecast.columns.scored[forecast.at] ?? 0;
  const areWhole = forecast.columns.unanswered[forecast.at] === 0 && other.columns.unanswered[other.at] === 0;
  if (!areWhole || shared !== other.columns.scored[other.at]) return pairVectors(forecast, other, vectorOf);
  const [first, second] = [lossIn(forecast), lossIn(other)];
  return { forecast, other, shared, first, second, value: first - second };
}

export function byRound(forecasts: ScoredForecast[]): Map<number, ScoredForecast> {
  return new Map(forecasts.map((forecast) => [roundOf(forecast), forecast]));
}

export function pairRounds(
  forecasts: ScoredForecast[],
  others: Map<number, ScoredForecast>,
  vectorOf: VectorOf,
): PairedRound[] {
  const rounds: PairedRound[] = [];
  for (const forecast of forecasts) {
    const other = others.get(roundOf(forecast));
    const paired = other && pair(forecast, other, vectorOf);
    if (paired && !Number.isNaN(paired.value)) rounds.push(paired);
  }
  return rounds;
}

/** An event's rounds must stand together, as a row's forecasts do. */
export function pairEvents(rounds: PairedRound[]): PairedEvent[] {
  const events: PairedEvent[] = [];
  let [first, second, value, weights] = [0, 0, 0, 0];
  rounds.forEach((round, index) => {
    const { event, columns, at } = round.forecast;
    const weight = columns.weight[at] ?? 0;
    first += weight * round.first;
    second += weight * round.second;
    value += weight * round.value;
    weights += weight;
    if (rounds[index + 1]?.forecast.event === event) return;
    events.push({ cluster: event.cluster, first: first / weights, second: second / weights, value: value / weights });
    first = second = value = weights = 0;
  });
  return events;
}

/** Each side's mean loss. */
export function meanLosses(events: PairedEvent[]): [number, number] {
  return [meanOf(events.map(({ first }) => first)), meanOf(events.map(({ second }) => second))];
}
