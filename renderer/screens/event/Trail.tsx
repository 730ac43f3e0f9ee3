import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { EventDetail, TrailEntry } from '../../../shared/contract/events.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Facts } from '../../components/Layout.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';

function EntryDialog({
  event,
  entry,
  onClose,
}: {
  event: string;
  entry: TrailEntry;
  onClose: () => void;
}): ReactElement {
  const body = useQuery(api.events.entry.queryOptions({ input: { event, id: entry.id } }));
  return (
    <Dialog wide title={`Entry ${entry.seq}: ${entry.kind}`} onClose={onClose}>
      <Facts
        items={[
          ['Id', <code key="id">{entry.id}</code>],
          ['Recorded', <Time key="at" at={entry.recordedAt} />],
        ]}
      />
      <Loaded query={body} what="the entry">
        {(json) => <RawText text={json} />}
      </Loaded>
      <p className="muted small">The id is the SHA-256 of the kind, a line feed and this text.</p>
    </Dialog>
  );
}

export function Trail({ event }: { event: EventDetail }): ReactElement {
  const trail = useQuery(api.events.trail.queryOptions({ input: { event: event.key } }));
  const [opened, setOpened] = useState<TrailEntry>();
  const columns: Column<TrailEntry>[] = [
    { header: 'Entry', width: 80, cell: ({ seq }) => seq },
    { header: 'Recorded', width: 190, cell: ({ recordedAt }) => <Time at={recordedAt} /> },
    { header: 'Kind', width: 110, cell: ({ kind }) => kind },
    {
      header: 'Holds',
      cell: ({ summary }) => (
        <div className="clip words" title={summary}>
          {summary}
        </div>
      ),
    },
    {
      header: 'Hash',
      width: 130,
      cell: (entry) => (
        <button type="button" className="link" onClick={() => setOpened(entry)}>
          <code>{entry.id.slice(0, 12)}</code>
        </button>
      ),
    },
  ];
  return (
    <div className="card">
      <Loaded query={trail} what="the audit trail">
        {(entries) => (
          <Table
            label="Audit trail"
            columns={columns}
            rows={entries}
            keyOf={({ seq }) => seq}
            minWidth={700}
            maxHeight={480}
          />
        )}
      </Loaded>
      {opened && <EntryDialog event={event.key} entry={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
