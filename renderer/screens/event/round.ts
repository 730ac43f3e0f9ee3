import type { EventDetail, ForecastView, RoundView } from '../../../shared/contract/events.ts';

/** An open event shows its latest round. A finished one shows the last round that anyone answered. */
export function defaultRound({ status, rounds, forecasts }: EventDetail): RoundView | undefined {
  const answered = rounds.findLast(({ id }) => forecasts.some(({ round }) => round === id));
  return (status !== 'open' && answered) || rounds.at(-1);
}

/** In round order, and within a round in the order made. */
export function forecastsUpTo({ rounds, forecasts }: EventDetail, round: RoundView | undefined): ForecastView[] {
  const shown = rounds.slice(0, rounds.findIndex(({ id }) => id === round?.id) + 1);
  return shown.flatMap(({ id }) => forecasts.filter((forecast) => forecast.round === id));
}

/** What each forecaster's word was as of this round: its latest forecast, which may be from an earlier round. */
export function forecastsIn(event: EventDetail, round: RoundView | undefined): ForecastView[] {
  const latest = new Map<string, ForecastView>();
  for (const forecast of forecastsUpTo(event, round)) {
    const key = `${forecast.label} ${forecast.standing}`;
    const isRepeatedBacktest = forecast.standing === 'backtest' && latest.get(key)?.round === forecast.round;
    if (!isRepeatedBacktest) latest.set(key, forecast);
  }
  return [...latest.values()];
}

/** The price that a forecast was made against, which is that of its own round. */
export function priceFor({ rounds }: EventDetail, forecast: ForecastView, market: number): number | null {
  return rounds.find(({ id }) => id === forecast.round)?.quotes[market]?.price ?? null;
}

/** Indexes of markets, likeliest first: by price, or where there is none by the highest forecast. */
export function byLikelihood(event: EventDetail, round: RoundView | undefined, forecasts: ForecastView[]): number[] {
  const likelihoods = event.markets.map(
    (_, market) =>
      round?.quotes[market]?.price ??
      Math.max(0, ...forecasts.map(({ probabilities }) => probabilities[market] ?? 0)) - 1,
  );
  return [...likelihoods.keys()].sort((a, b) => (likelihoods[b] ?? 0) - (likelihoods[a] ?? 0));
}
