import { useMutation } from '@tanstack/react-query';
import { Radar, RefreshCw, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SyncResult, TrackedEvent } from '../../../../shared/contract/markets.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { Notice, Notices } from '../../../components/Notice.tsx';
import { StatusBadge } from '../../../components/Standing.tsx';
import { Empty, ProgressBar } from '../../../components/States.tsx';
import { type Column, LongTable } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { venueName } from '../../../components/venues.ts';
import { api, client } from '../../../state/api.ts';
import { useLongWork } from '../../../state/long-work.ts';
import { Ends, FAILURES } from './Markets.tsx';

function SyncOutcome({ results }: { results: SyncResult[] }): ReactElement {
  const synced = results.filter(({ error }) => !error);
  const changed = synced.filter(({ changes }) => changes.length > 0);
  const failed = results.length - synced.length;
  return (
    <>
      <Notice tone={failed > 0 ? 'warn' : 'good'}>
        Synced {synced.length} of {countOf(results.length, 'event')}.
        {changed.map(({ title, changes }) => `\n“${title}”: ${changes.join(', ')}.`)}
      </Notice>
      <Notices
        tone="warn"
        texts={synced.flatMap(({ title, warnings }) => warnings.map((warning) => `“${title}”: ${warning}`))}
      />
    </>
  );
}

function Title({ event, title, venue, category, failing, lastError }: TrackedEvent): ReactElement {
  return (
    <>
      <EventLink event={event} title={title} />
      <span className="below clip">{[venueName(venue), category].filter(Boolean).join(' · ')}</span>
      {failing && lastError && (
        <span className="below" style={{ color: 'var(--bad)' }}>
          {FAILURES[lastError.failure]}, <Time at={lastError.at} />: {lastError.message}
        </span>
      )}
    </>
  );
}

export function Tracked({ events }: { events: TrackedEvent[] }): ReactElement {
  const sync = useLongWork((input: { events?: string[] }, options) => client.markets.sync(input, options));
  const untrack = useMutation(api.markets.untrack.mutationOptions());
  if (events.length === 0) {
    return (
      <Empty icon={Radar} title="No event is tracked">
        Paste a link above, or browse a venue. A tracked event is checked until it resolves, and you are told when it
        does.
      </Empty>
    );
  }
  const rank = ({ failing, status }: TrackedEvent): number => (failing ? 0 : status === 'resolved' ? 2 : 1);
  const rows = events.toReversed().sort((a, b) => rank(a) - rank(b));
  const columns: Column<TrackedEvent>[] = [
    { header: 'Event', cell: (event) => <Title {...event} /> },
    { header: 'Status', width: 92, cell: ({ status }) => <StatusBadge status={status} /> },
    { header: 'Scheduled end', width: 172, cell: (event) => <Ends {...event} /> },
    { header: 'Last sync', width: 172, cell: ({ lastSuccessAt }) => <Time at={lastSuccessAt} /> },
    {
      header: <span className="visually-hidden">Actions</span>,
      width: 90,
      cell: ({ event, title }) => (
        <span className="row" style={{ gap: 2 }}>
          <IconButton
            writes
            icon={RefreshCw}
            label={`Sync ${title}`}
            isDisabled={sync.isRunning}
            onPress={() => sync.start({ events: [event] })}
          />
          <IconButton writes icon={X} label={`Untrack ${title}`} onPress={() => untrack.mutate({ event })} />
        </span>
      ),
    },
  ];
  return (
    <>
      {sync.isRunning ? (
        <ProgressBar progress={sync.progress} cancel={sync.cancel} />
      ) : (
        <div className="row">
          <span className="grow muted">
            Rules and results are checked by themselves while Reckoner runs. Syncing also takes a new round of prices.
          </span>
          <Button writes icon={RefreshCw} onPress={() => sync.start({})}>
            Sync now
          </Button>
        </div>
      )}
      {sync.error && <Notice tone="bad">{sync.error.message}</Notice>}
      {sync.result && <SyncOutcome results={sync.result} />}
      <LongTable label="Tracked events" columns={columns} rows={rows} keyOf={({ event }) => event} minWidth={760} />
    </>
  );
}
