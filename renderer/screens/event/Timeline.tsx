import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useMemo, useState } from 'react';
import { eventTimelineFigure, marketAt, measureOf, tracksOf } from '../../../shared/charts/event-timeline.ts';
import type { Track } from '../../../shared/charts/timeline.ts';
import { DAY, HOUR, toMillis } from '../../../shared/model/time.ts';
import type { ShownEvent } from '../../../shared/presentation/event-view.ts';
import { SaveFigure } from '../../charts/Chart.tsx';
import { TimelinePlot } from '../../charts/TimelinePlot.tsx';
import { ActionButton } from '../../components/Button.tsx';
import { Segmented } from '../../components/Fields.tsx';
import { Card } from '../../components/Layout.tsx';
import { api, client } from '../../state/api.ts';
import { useMarkers } from '../../state/markers.ts';
import { toast } from '../../state/toasts.ts';
import type { View } from './lens.ts';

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
  const hasHistory = history?.markets.some(({ points }) => points.length > 0) ?? false;
  // A challenge has one round, in which answers arrive at their own times.
  const hours = event.challenge && new Set(tracks.map(({ points }) => Math.floor((points[0]?.at ?? 0) / HOUR)));
  const hasMoments =
    event.rounds.length > 1 || tracks.some(({ points }) => points.length > 1) || (hours && hours.size > 1);
  if (event.hidden || !(hasHistory || hasMoments)) return null;

  const { id, label } = marketAt(event, market);
  const [start, end] = spanOf(event, tracks, now);
  const spans = SPANS.filter(([span]) => hasHistory && end - start > 1.5 * span);
  const figure = eventTimelineFigure(event, market, tracks);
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
          measure={measureOf(event)}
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
