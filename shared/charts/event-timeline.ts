import type { PriceHistory } from '../contract/markets.ts';
import { toMillis } from '../model/time.ts';
import { answerOf, forecastsUpTo, type Said, type ShownEvent } from '../presentation/event-view.ts';
import { shapeOf } from '../shapes/index.ts';
import type { Figure } from './figure.ts';
import { type Marker, MARKET_MARKER } from './markers.ts';
import { type Measure, PROBABILITY, quantityOf, timelineFigure, type Track, type TrackPoint } from './timeline.ts';

function pointOf(id: string, at: string | null | undefined, value: number | null | undefined): TrackPoint[] {
  return at && typeof value === 'number' ? [{ id, at: toMillis(at), value }] : [];
}

/** Its probability of a market, or where the event has none, the centre of its answer. */
function valueOf({ shaped }: ShownEvent, forecast: Said, market: number): number | null | undefined {
  const answer = answerOf(forecast);
  return forecast.probabilities[market] ?? (shaped && answer && shapeOf(shaped.rule).display.spread?.(answer).centre);
}

/** One market's price and each forecaster's probability for it. A point's id is that of its round or forecast. */
export function tracksOf(
  event: ShownEvent,
  market: number,
  history: PriceHistory | undefined,
  markerOf: (name: string) => Marker,
): Track[] {
  const prices = history?.markets.find((one) => one.market === event.markets[market]?.id)?.points ?? [];
  const forecasts = forecastsUpTo(event, event.rounds.at(-1)).filter(({ standing }) => standing !== 'late');
  const roundTimes = new Map(event.rounds.map(({ id, takenAt }) => [id, takenAt]));
  const tracks: Track[] = [
    {
      id: 'history',
      name: 'price history',
      kind: 'history',
      marker: MARKET_MARKER,
      points: prices.map(({ at, price }) => ({ at: toMillis(at), value: price })),
    },
    {
      id: 'rounds',
      name: 'market',
      kind: 'rounds',
      marker: MARKET_MARKER,
      points: event.rounds.flatMap(({ id, takenAt, quotes }) => pointOf(id, takenAt, quotes[market]?.price)),
    },
    ...[...Map.groupBy(forecasts, ({ label }) => label)].map<Track>(([label, own]) => ({
      id: `forecaster ${label}`,
      name: label,
      kind: 'forecasts',
      marker: markerOf(own[0]?.forecaster ?? label),
      // A backtest speaks for the moment of its round, not for the day on which it was run.
      points: own
        .flatMap((one) =>
          pointOf(
            one.id,
            one.standing === 'live' ? one.madeAt : roundTimes.get(one.round),
            valueOf(event, one, market),
          ),
        )
        .sort((a, b) => a.at - b.at),
    })),
  ];
  return tracks.filter(({ points }) => points.length > 0);
}

export function measureOf({ markets, shaped }: ShownEvent): Measure {
  return shaped && markets.length === 0 ? quantityOf(shaped.rule) : PROBABILITY;
}

export function marketAt({ markets }: ShownEvent, market: number): { id: string; label: string } {
  return markets[market] ?? { id: '', label: 'the centre of each answer' };
}

export function eventTimelineFigure(event: ShownEvent, market: number, tracks: Track[]): Figure {
  return timelineFigure(`${event.title}: ${marketAt(event, market).label}`, tracks, measureOf(event));
}
