import type { ReactElement } from 'react';
import type { EventDetail, TrailEntry } from '../../../shared/contract/events.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { Query } from '../../components/States.tsx';
import { Clipped, type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api, useHasRole } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';

function EntryDialog({ event, entry }: { event: string; entry: TrailEntry }): ReactElement {
  return (
    <Dialog wide title={`Entry ${entry.seq}: ${entry.kind}`}>
      <Facts>
        <Fact name="Id">
          <code>{entry.id}</code>
        </Fact>
        <Fact name="Recorded">
          <Time at={entry.recordedAt} />
        </Fact>
      </Facts>
      <Query of={api.events.entry.queryOptions({ input: { event, id: entry.id } })} what="the entry">
        {(json) => <RawText text={json} />}
      </Query>
      <p className="muted small">The id is the SHA-256 of the kind, a line feed and this text.</p>
    </Dialog>
  );
}

export function Trail({ event }: { event: EventDetail }): ReactElement {
  const isOwner = useHasRole('owner');
  const open = (entry: TrailEntry): void => showDialog(<EntryDialog event={event.key} entry={entry} />);
  const columns: Column<TrailEntry>[] = [
    { header: 'Entry', width: 72, cell: ({ seq }) => seq },
    { header: 'Recorded', width: 176, cell: ({ recordedAt }) => <Time at={recordedAt} /> },
    { header: 'Kind', width: 96, cell: ({ kind }) => kind },
    { header: 'Holds', cell: ({ summary }) => <Clipped text={summary} /> },
    {
      header: 'Hash',
      width: 120,
      cell: (entry) =>
        isOwner ? (
          <button type="button" className="link" onClick={() => open(entry)}>
            <code>{entry.id.slice(0, 12)}</code>
          </button>
        ) : (
          <code>{entry.id.slice(0, 12)}</code>
        ),
    },
  ];
  return (
    <div className="card">
      <Query of={api.events.trail.queryOptions({ input: { event: event.key } })} what="the audit trail">
        {(entries) => <Table label="Audit trail" columns={columns} rows={entries} minWidth={590} maxHeight={480} />}
      </Query>
    </div>
  );
}
