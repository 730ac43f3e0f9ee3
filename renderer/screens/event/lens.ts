import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { DerivedView, EventDetail, ForecastView, RoundView } from '../../../shared/contract/events.ts';
import { leadMarket } from '../../../shared/presentation/lead-market.ts';
import type { Answer } from '../../../shared/shapes/index.ts';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';

/** A gap to the price from here on is set in bold. */
export const WIDE_GAP = 0.1;

/** A recorded forecast, or one that is worked out from others. */
export type Said = ForecastView | DerivedView;

export interface ShownEvent extends Omit<EventDetail, 'forecasts'> {
  forecasts: Said[];
}

/** What was said to a challenge. */
export function answerOf(forecast: Said): Answer | null {
  return forecast.type === 'derived' ? forecast.answer : (forecast.submission?.answer ?? null);
}

/** A market takes late forecasts and backtests. A challenge takes none, and is answered where it was published. */
export function takesAnswers({ challenge }: Pick<EventDetail, 'challenge'>): boolean {
  return !challenge || (challenge.status === 'open' && !challenge.merged);
}

/** An open event shows its latest round. A finished one shows the last round that anyone answered. */
function defaultRound({ status, rounds, forecasts }: ShownEvent): RoundView | undefined {
  const answered = rounds.findLast(({ id }) => forecasts.some(({ round }) => round === id));
  return (status !== 'open' && answered) || rounds.at(-1);
}

/** In round order, and within a round in the order made. */
export function forecastsUpTo({ rounds, forecasts }: ShownEvent, round: RoundView | undefined): Said[] {
  const byRound = Map.groupBy(forecasts, (forecast) => forecast.round);
  return rounds.slice(0, rounds.findIndex(({ id }) => id === round?.id) + 1).flatMap(({ id }) => byRound.get(id) ?? []);
}

/** What each forecaster's word was as of this round: its latest forecast, which may be from an earlier round. */
function forecastsIn(event: ShownEvent, round: RoundView | undefined): Said[] {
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

/** How far a forecast stands above that price. Null where either is missing. */
export function gapOf(event: ShownEvent, forecast: Said, market: number): number | null {
  const [probability = null, price] = [forecast.probabilities[market], priceFor(event, forecast, market)];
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

/** What of an event the user is looking at. Every part of the screen follows it, and any part can move it. */
export interface Lens {
  event: ShownEvent;
  round: RoundView | undefined;
  /** Each forecaster's word as of the round. */
  forecasts: Said[];
  /** An index into the event's markets. */
  market: number;
  /** Set anew each time that the user opens a forecast, so that its card comes into view again. */
  opened: { forecast: string } | undefined;
  /** With no round, the latest. */
  chooseRound: (id?: string) => void;
  chooseMarket: (index: number) => void;
  openForecast: (id: string) => void;
  closeForecast: () => void;
}

/** The lens, with what only the pictures need. Pointing draws them again, and not the reasoning below. */
export interface View extends Lens {
  now: number;
  /** The forecaster under the pointer, by its label. The others fade. */
  pointed: string | undefined;
  point: (label: string | undefined) => void;
}

export function pointingAt({ point }: View, label: string): { onPointerEnter(): void; onPointerLeave(): void } {
  return { onPointerEnter: () => point(label), onPointerLeave: () => point(undefined) };
}

export function useEvent(event: string): UseQueryResult<EventDetail> {
  const baseline = useFilters(({ scores }) => scores.baseline);
  return useQuery(api.events.get.queryOptions({ input: { event, baseline } }));
}

export function useLens(event: ShownEvent): Lens {
  const [roundId, chooseRound] = useState<string>();
  const [marketId, setMarketId] = useState<string>();
  const [opened, setOpened] = useState<Lens['opened']>();
  return useMemo(() => {
    const round = event.rounds.find(({ id }) => id === roundId) ?? defaultRound(event);
    const forecasts = forecastsIn(event, round);
    const chosen = event.markets.findIndex(({ id }) => id === marketId);
    return {
      event,
      round,
      forecasts,
      market: chosen >= 0 ? chosen : defaultMarket(event),
      opened,
      chooseRound,
      chooseMarket: (index) => setMarketId(event.markets[index]?.id),
      openForecast(id) {
        const isShown = forecasts.some((forecast) => forecast.id === id);
        if (!isShown) chooseRound(event.forecasts.find((forecast) => forecast.id === id)?.round);
        setOpened({ forecast: id });
      },
      closeForecast: () => setOpened(undefined),
    };
  }, [event, roundId, marketId, opened]);
}
