import { type ReactElement, useState } from 'react';
import type { EventStructure } from '../../../../shared/contract/analysis.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { BASES, STRUCTURES, structureTable } from '../../../../shared/presentation/analysis/consistency.ts';
import { DialogButton } from '../../../components/Dialog.tsx';
import { SearchField } from '../../../components/Fields.tsx';
import { Card } from '../../../components/Layout.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { StructureDialog } from './StructureDialog.tsx';

const SHOWN = 200;

function wordsOf({ structure, basis }: EventStructure): [structure: string, basis: string] {
  return [structure ? STRUCTURES[structure] : 'Unknown', basis ? BASES[basis] : ''];
}

/** What each event of several markets is taken to be, and the way to correct it. */
export function Structures({ structures }: { structures: EventStructure[] }): ReactElement {
  const [search, setSearch] = useState('');
  const found = structures.filter((one) =>
    [one.title, ...wordsOf(one)].join(' ').toLowerCase().includes(search.trim().toLowerCase()),
  );
  const columns: Column<EventStructure>[] = [
    { header: 'Event', cell: ({ event, title }) => <EventLink event={event} title={title} /> },
    { header: 'Markets', right: true, width: 80, cell: ({ markets }) => markets },
    { header: 'Structure', width: 100, cell: (one) => wordsOf(one)[0] },
    { header: 'Taken from', width: 190, cell: (one) => <span className="muted">{wordsOf(one)[1]}</span> },
    {
      header: <span className="visually-hidden">Correction</span>,
      right: true,
      width: 104,
      cell: ({ event }) => (
        <DialogButton writes look="quiet" dialog={<StructureDialog event={event} />}>
          Change
        </DialogButton>
      ),
    },
  ];
  return (
    <Card
      flush
      title="Structure of events"
      about={structures.length === 0 && 'No event here has more than one market.'}
      actions={
        <>
          <SearchField label="Search structures" width={220} value={search} onChange={setSearch} />
          <SaveTable table={structureTable(found)} />
        </>
      }
      footer={
        found.length > SHOWN && `The first ${SHOWN} of ${formatCount(found.length)} are shown. Search for the others.`
      }
    >
      <Table
        label="Structure of events"
        columns={columns}
        rows={found.slice(0, SHOWN)}
        keyOf={({ event }) => event}
        minWidth={700}
        maxHeight={400}
      />
    </Card>
  );
}
