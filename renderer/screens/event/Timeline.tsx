import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useMemo, useState } from 'react';
import type { PriceHistory } from '../../../shared/contract/markets.ts';
import { DAY, HOUR, toMillis } from '../../../shared/model/time.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { SaveFigure } from '../../charts/Chart.tsx';
import {
  PROBABILITY,
  QUANTITY,
  timelineFigure,
  TimelinePlot,
  type Track,
  type TrackPoint,
} from '../../charts/TimelinePlot.tsx';
import { ActionButton } from '../../components/Button.tsx';
import { Segmented } from '../../components/Fields.tsx';
import { Card } from '../../components/Layout.tsx';
import { api, client } from '../../state/api.ts';
import { type Marker, MARKET_MARKER, useMarkers } from '../../state/markers.ts';
import { toast } from '../../state/toasts.ts';
import { answerOf, forecastsUpTo, type Said, type ShownEvent, type View } from './lens.ts';

function pointOf(id: string, at: string | null | undefined, value: number | null | undefined): TrackPoint[] {
  return at && typeof value === 'number' ? [{ id, at: toMillis(at), value }] : [];
}

/** Its probability of a market, or where the event has none, the centre of its answer. */
function valueOf({ challenge }: ShownEvent, forecast: Said, market: number): number | null | undefined {
  const answer = answerOf(forecast);
  return (
    forecast.probabilities[market] ?? (challenge && answer && shapeOf(challenge.rule).display.spread?.(answer).centre)
  );
}

/** One market's price and each forecaster's word on it. A point's id is that of its round or forecast. */
function tracksOf(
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

const SPANS = [
  [DAY, 'Day'],
  [7 * DAY, 'Week'],
] as const;

async function fetchHistory(event: string, market: string): Promise<void> {
  const { warnings } = await client.markets.fetchHistory({ event, markets: [market] });
  for (const warning of warnings) toast(warning, 'bad');
}

/** Forecasts hold until now or the close, but a long silence is not drawn out so far that it crowds the rest. */
function spanOf({ status, close }: ShownEvent, tracks: Track[], now: number): [number, number] {
  const times = tracks.flatMap(({ points }) => [points[0]?.at ?? [], points.at(-1)?.at ?? []].flat());
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const heldUntil = status === 'open' ? now : (toMillis(close) ?? last);
  return [first, Math.max(last, Math.min(heldUntil, last + (last - first) / 3))];
}

/** Absent until the event has more than one moment to show. */
export function Timeline({ view }: { view: View }): ReactElement | null {
  const { event, market, now } = view;
  const markerOf = useMarkers();
  const [length, setLength] = useState(Number.POSITIVE_INFINITY);
  const history = useQuery(api.markets.history.queryOptions({ input: { event: event.key } })).data;
  const tracks = useMemo(() => tracksOf(event, market, history, markerOf), [event, market, history, markerOf]);
  const hasHistory = (history?.markets.length ?? 0) > 0;
  // A challenge has one round, in which answers arrive at their own times.
  const hours = event.challenge && new Set(tracks.map(({ points }) => Math.floor((points[0]?.at ?? 0) / HOUR)));
  const hasMoments =
    event.rounds.length > 1 || tracks.some(({ points }) => points.length > 1) || (hours && hours.size > 1);
  if (event.hidden || !(hasHistory || hasMoments)) return null;

  const { id, label } = event.markets[market] ?? { id: '', label: 'the centre of each answer' };
  const measure = event.markets.length > 0 ? PROBABILITY : QUANTITY;
  const [start, end] = spanOf(event, tracks, now);
  const spans = SPANS.filter(([span]) => hasHistory && end - start > 1.5 * span);
  const figure = timelineFigure(`${event.title}: ${label}`, tracks, measure);
  return (
    <Card
      title="Over time"
      about={event.markets.length !== 1 && <span className="clip chosen-market">{label}</span>}
      actions={
        <>
          {hasHistory && !history?.markets.some((one) => one.market === id) && (
            <ActionButton act={() => fetchHistory(event.key, id)}>Fetch its history</ActionButton>
          )}
          {spans.length > 0 && (
            <Segmented<number>
              label="Period"
              value={length}
              onChange={setLength}
              choices={[...spans, [Number.POSITIVE_INFINITY, 'All']]}
            />
          )}
          <SaveFigure figure={figure} />
        </>
      }
    >
      {tracks.length === 0 ? (
        <p className="muted">This market has no price or forecast of known time. Choose another above.</p>
      ) : (
        <TimelinePlot
          title={figure.title}
          tracks={tracks}
          measure={measure}
          span={[Math.max(start, end - length), end]}
          changes={event.revisions.map(({ recordedAt }) => toMillis(recordedAt))}
          pointed={view.pointed}
          onPointAt={view.point}
          onOpen={({ kind }, behind) => (kind === 'rounds' ? view.chooseRound : view.openForecast)(behind)}
        />
      )}
    </Card>
  );
}
