import type { DerivedView, EventDetail, ForecastView, RoundView } from '../contract/events.ts';
import type { Answer } from '../shapes/index.ts';
import { leadMarket } from './lead-market.ts';

/** A recorded forecast, or one that is worked out from others. */
export type Said = ForecastView | DerivedView;

export interface ShownEvent extends Omit<EventDetail, 'forecasts'> {
  forecasts: Said[];
}

/** What was said to a challenge. */
export function answerOf(forecast: Said): Answer | null {
  return forecast.type === 'derived' ? forecast.answer : (forecast.submission?.answer ?? null);
}

/** An open event shows its latest round. A finished one shows the last round that anyone answered. */
export function defaultRound({ status, rounds, forecasts }: ShownEvent): RoundView | undefined {
  const answered = rounds.findLast(({ id }) => forecasts.some(({ round }) => round === id));
  return (status !== 'open' && answered) || rounds.at(-1);
}

type Priced = Pick<EventDetail, 'current' | 'rounds' | 'status'>;

/** The prices that have come since the latest round of an open event, for whoever is looking at that round. */
export function pricesSince({ current, rounds, status }: Priced, round: RoundView | undefined): ShownEvent['current'] {
  return status === 'open' && round === rounds.at(-1) && (current?.age.takenAt ?? '') > (round?.takenAt ?? '')
    ? current
    : null;
}

/** Those prices, or else the round's own. */
export function quotesAt(event: Priced, round: RoundView | undefined): RoundView['quotes'] {
  return (pricesSince(event, round) ?? round)?.quotes ?? [];
}

/** In round order, and within a round in the order made. */
export function forecastsUpTo({ rounds, forecasts }: ShownEvent, round: RoundView | undefined): Said[] {
  const byRound = Map.groupBy(forecasts, (forecast) => forecast.round);
  return rounds.slice(0, rounds.findIndex(({ id }) => id === round?.id) + 1).flatMap(({ id }) => byRound.get(id) ?? []);
}

/** Each forecaster's latest forecast as of this round, which may be from an earlier round. */
export function forecastsIn(event: ShownEvent, round: RoundView | undefined): Said[] {
  const latest = new Map<string, Said>();
  for (const forecast of forecastsUpTo(event, round)) {
    const key = `${forecast.label} ${forecast.standing}`;
    const isRepeatedBacktest = forecast.standing === 'backtest' && latest.get(key)?.round === forecast.round;
    if (!isRepeatedBacktest) latest.set(key, forecast);
  }
  return [...latest.values()].sort((a, b) => Number(a.type === 'derived') - Number(b.type === 'derived'));
}

/** The price that a forecast was made against, which is that of its own round. */
export function priceFor({ rounds }: ShownEvent, forecast: Said, market: number): number | null {
  return rounds.find(({ id }) => id === forecast.round)?.quotes[market]?.price ?? null;
}

/** How far a forecast stands above that price, or above a `later` one. Null where either is missing. */
export function gapOf(event: ShownEvent, forecast: Said, market: number, later?: ShownEvent['current']): number | null {
  const price = later ? (later.quotes[market]?.price ?? null) : priceFor(event, forecast, market);
  const probability = forecast.probabilities[market] ?? null;
  return probability === null || price === null ? null : probability - price;
}

/** For each market its price, or in a round with no prices the latest forecast. It serves only to put them in order. */
export function beliefsIn(event: ShownEvent, round: RoundView | undefined): (number | null)[] {
  if (round?.quotes.some(Boolean)) return round.quotes.map((quote) => quote?.price ?? null);
  return forecastsUpTo(event, round).at(-1)?.probabilities ?? event.markets.map(() => null);
}

/** The market to look at first: a lone winner, and otherwise the one that stands for the event. */
export function defaultMarket(event: ShownEvent): number {
  const [winner, another] = event.markets.flatMap(({ result }, index) => (result === 'yes' ? index : []));
  if (event.status === 'resolved' && winner !== undefined && another === undefined) return winner;
  return leadMarket(event.structure, beliefsIn(event, defaultRound(event)));
}

/** An event as of one round. */
export interface EventAt {
  event: ShownEvent;
  round: RoundView | undefined;
  /** Each forecaster's latest forecast as of the round. */
  forecasts: Said[];
}
