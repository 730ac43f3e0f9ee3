import { useMutation, useQuery } from '@tanstack/react-query';
import { Radar, RefreshCw, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import {
  lastSyncOf,
  type Listing,
  type SyncError,
  type SyncResult,
  type TrackedEvent,
  type VenueStatus,
} from '../../../../shared/contract/markets.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { everyVenue } from '../../../../shared/venues/index.ts';
import { Badge, Explain, StatusBadge } from '../../../components/Badge.tsx';
import { Button, IconButton } from '../../../components/Button.tsx';
import { InlineForm, PromptDialog, useForm } from '../../../components/Form.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { DemoNotice, Empty, Notice, Notices, ProgressBar } from '../../../components/States.tsx';
import { type Column, LongTable } from '../../../components/Table.tsx';
import { formatMoment, Time } from '../../../components/Time.tsx';
import { venueName } from '../../../components/venues.ts';
import { api, client } from '../../../state/api.ts';
import { useChange, useLongWork } from '../../../state/long-work.ts';
import { go } from '../../../state/navigation.ts';
import { toast } from '../../../state/toasts.ts';

const FAILURES: Record<SyncError['failure'], string> = {
  outage: 'Outage',
  refusal: 'Refused',
  miss: 'Not found',
  unreadable: 'Unreadable',
};

export function Ends({ scheduledClose, expectedEnd }: Pick<Listing, 'scheduledClose' | 'expectedEnd'>): ReactElement {
  if (expectedEnd === null) return <Time at={scheduledClose} />;
  return (
    <Explain text={`When the venue expects the answer. On paper it closes at ${formatMoment(scheduledClose)}.`}>
      <Time at={expectedEnd} />
    </Explain>
  );
}

/** Tracks what a link or key names. */
export async function trackLink(link: string): Promise<SyncResult> {
  const result = await client.markets.track({ link });
  for (const warning of result.warnings) toast(warning);
  return result;
}

function openEvent({ event }: { event: string }): void {
  go({ screen: 'event', id: event });
}

function LinkBox(): ReactElement {
  const form = useForm('link', { link: '' });
  const { link } = form.values;
  const track = useChange(trackLink, form.draft.forget);
  const isReady = link.trim() !== '' && !track.isPending;
  return (
    <InlineForm className="stack" act={() => isReady && track.mutate(link, { onSuccess: openEvent })}>
      <div className="row">
        <form.Text
          name="link"
          label="Link to an event"
          layout="fill"
          placeholder={`Paste a link from ${everyVenue('disjunction')}`}
          maxLength={2000}
        />
        <Button writes look="primary" type="submit" isDisabled={!isReady}>
          {track.isPending ? 'Looking it up…' : 'Track and open'}
        </Button>
      </div>
      {track.error && <Notice tone="bad">{track.error.message}</Notice>}
    </InlineForm>
  );
}

export function LinkDialog(): ReactElement {
  const field = { label: 'Link to an event', hint: `From ${everyVenue('disjunction')}`, maxLength: 2000 };
  return (
    <PromptDialog
      title="Track an event"
      label="Track and open"
      busy="Looking it up…"
      field={field}
      onSubmit={trackLink}
      onDone={openEvent}
    >
      <DemoNotice />
    </PromptDialog>
  );
}

function Health({ name, failing, lastError, lastSuccessAt }: VenueStatus): ReactElement {
  if (failing && lastError) {
    return (
      <Badge tone="bad" explain={`${formatMoment(lastError.at)}: ${lastError.message}`}>
        {name}: {FAILURES[lastError.failure].toLowerCase()}
      </Badge>
    );
  }
  if (lastSuccessAt === null) return <Badge explain="Reckoner has not contacted it yet.">{name}: not asked</Badge>;
  return (
    <Badge tone="good" explain="It answered the last time that it was asked.">
      {name}: answering
    </Badge>
  );
}

/** What stands above a venue's list and above the tracked events. */
export function Markets({ children }: { children: ReactNode }): ReactElement {
  const venues = useQuery(api.markets.venues.queryOptions());
  const health = (
    <div className="row wrap" role="group" aria-label="Venue health">
      {venues.data?.map((venue) => (
        <Health key={venue.venue} {...venue} />
      ))}
    </div>
  );
  return (
    <Panel about="Track a live event to freeze its rule and forecast it." actions={health}>
      <DemoNotice />
      <LinkBox />
      {children}
    </Panel>
  );
}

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
  const sync = useLongWork('Syncing', (input: { events?: string[] }, options) => client.markets.sync(input, options));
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
    { header: 'Last sync', className: 'minor', width: 172, cell: (event) => <Time at={lastSyncOf(event)} /> },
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
          <IconButton
            writes
            icon={X}
            label={`Untrack ${title}`}
            isDisabled={untrack.isPending}
            onPress={() => untrack.mutate({ event })}
          />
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
            Prices, rules and results are checked every hour while Reckoner runs. Syncing also records a round.
          </span>
          <Button writes icon={RefreshCw} onPress={() => sync.start({})}>
            Sync now
          </Button>
        </div>
      )}
      {sync.error && <Notice tone="bad">{sync.error.message}</Notice>}
      {sync.result && <SyncOutcome results={sync.result} />}
      <LongTable label="Tracked events" columns={columns} rows={rows} keyOf={({ event }) => event} minWidth={590} />
    </>
  );
}
