import { Hourglass } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Activity, ArenaEvent } from '../../../shared/contract/arenas.ts';
import { NO_VALUE } from '../../../shared/model/format.ts';
import { Badge, StatusBadge, type Tone } from '../../components/Badge.tsx';
import { Checkbox } from '../../components/Fields.tsx';
import { EventLink } from '../../components/Links.tsx';
import { Empty } from '../../components/States.tsx';
import { type Column, LongTable } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';

export function NextRound({ at }: { at: string | null }): ReactElement {
  return at === null ? <span className="muted">{NO_VALUE}</span> : <Time at={at} />;
}

export function EventsTable({ events, paused }: { events: ArenaEvent[]; paused: boolean }): ReactElement {
  if (events.length === 0) {
    return (
      <Empty icon={Hourglass} title="No events yet">
        {paused
          ? 'Resume the arena to add some.'
          : 'They appear here as they are found. If none does, Activity says why.'}
      </Empty>
    );
  }
  const columns: Column<ArenaEvent>[] = [
    {
      header: 'Event',
      cell: ({ event, title, category, fault }) => (
        <>
          <EventLink event={event} title={title} />
          <span className="below clip">{category}</span>
          {fault && (
            <span className="below" style={{ color: 'var(--bad)' }}>
              {fault}
            </span>
          )}
        </>
      ),
    },
    {
      header: 'Status',
      width: 100,
      cell: ({ status, tracked }) =>
        tracked ? (
          <StatusBadge status={status} />
        ) : (
          <Badge explain="Track it again to give it more rounds.">Untracked</Badge>
        ),
    },
    { header: 'Rounds', right: true, width: 76, cell: ({ rounds }) => rounds },
    { header: 'Next round', width: 172, cell: ({ nextRoundAt }) => <NextRound at={paused ? null : nextRoundAt} /> },
    {
      header: 'Scheduled end',
      className: 'minor',
      meaning: 'The scheduled close, or the venue’s expected end if that comes first. For a challenge, its deadline.',
      width: 180,
      cell: ({ endsAt }) => <Time at={endsAt} />,
    },
  ];
  return (
    <LongTable
      label="Events of the arena"
      columns={columns}
      rows={events}
      keyOf={({ event }) => event}
      minWidth={590}
    />
  );
}

const KINDS: Record<Activity['kind'], [Tone, string]> = {
  added: ['plain', 'Event'],
  round: ['accent', 'Round'],
  change: ['plain', 'Change'],
  dropped: ['warn', 'Dropped'],
  note: ['plain', 'Note'],
  fault: ['bad', 'Fault'],
};

const ACTIVITY_COLUMNS: Column<Activity>[] = [
  { header: 'When', width: 180, cell: ({ at }) => <Time at={at} /> },
  { header: 'Kind', width: 90, cell: ({ kind }) => <Badge tone={KINDS[kind][0]}>{KINDS[kind][1]}</Badge> },
  {
    header: 'What happened',
    cell: ({ event, title, message }) =>
      event && title ? (
        <>
          <EventLink event={event} title={title} />
          <span className="below">{message}</span>
        </>
      ) : (
        message
      ),
  },
];

export function ActivityTable({ activity }: { activity: Activity[] }): ReactElement {
  const [faultsOnly, setFaultsOnly] = useState(false);
  const rows = activity.filter(({ kind }) => !faultsOnly || kind === 'fault' || kind === 'dropped');
  return (
    <>
      <Checkbox checked={faultsOnly} onChange={setFaultsOnly}>
        Only faults and dropped forecasts
      </Checkbox>
      {rows.length > 0 ? (
        <LongTable
          label="Recent activity"
          columns={ACTIVITY_COLUMNS}
          rows={rows}
          keyOf={({ id }) => id}
          minWidth={600}
        />
      ) : (
        <Empty icon={Hourglass} title={faultsOnly ? 'No recent faults' : 'Nothing has happened yet'}>
          New events, rounds, results and faults are listed here.
        </Empty>
      )}
    </>
  );
}
