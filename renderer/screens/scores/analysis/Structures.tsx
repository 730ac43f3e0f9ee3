import { useQuery } from '@tanstack/react-query';
import { ArrowUp } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { EventStructure, Structure, StructureDetail } from '../../../../shared/contract/analysis.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { BASES, STRUCTURES, structureTable } from '../../../../shared/presentation/analysis/consistency.ts';
import { ResultBadge } from '../../../components/Badge.tsx';
import { Button, IconButton } from '../../../components/Button.tsx';
import { Dialog, DialogButton } from '../../../components/Dialog.tsx';
import { Checkbox, choicesOf, SearchField, toggled } from '../../../components/Fields.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { Card } from '../../../components/Layout.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { SaveTable } from '../../../components/Menus.tsx';
import { Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { api, client } from '../../../state/api.ts';

const TITLE = 'Correct the structure';
const CHOICES = choicesOf<Structure>({
  exclusive: 'Exclusive: exactly one market wins',
  nested: 'Nested: each market implies the next',
  independent: 'Neither: leave it out of both checks',
});

function StructureForm({ detail }: { detail: StructureDetail }): ReactElement {
  const { event, title, all, chain } = detail;
  const form = useForm(`structure ${event}`, {
    structure: detail.structure ?? 'independent',
    order: all.toSorted((a, b) => chain.indexOf(a.id) - chain.indexOf(b.id)),
    chosen: chain.length > 0 ? chain : all.map(({ id }) => id),
    reason: '',
  });
  const { structure, order, chosen, reason } = form.values;
  const setOrder = form.bind('order').onChange;
  const isNested = structure === 'nested';
  const links = isNested ? order.map(({ id }) => id).filter((id) => chosen.includes(id)) : undefined;
  const moveUp = (index: number): void =>
    setOrder(order.toSpliced(index - 1, 2, ...order.slice(index - 1, index + 1).reverse()));
  return (
    <FormDialog
      title={TITLE}
      label="Record"
      aside={isNested && <Button onPress={() => setOrder(order.toReversed())}>Reverse the order</Button>}
      form={form}
      isDisabled={reason.trim() === ''}
      onSubmit={() => client.analysis.correctStructure({ event, structure, chain: links, reason })}
    >
      <p className="strong">{title}</p>
      <form.Select
        name="structure"
        label="Its markets are"
        choices={CHOICES}
        hint={isNested && 'Tick those in the chain, and put the hardest to meet first.'}
      />
      <ol className="plain-list boxed chain" aria-label="Markets" tabIndex={0}>
        {order.map(({ id, label, result }, index) => (
          <li key={id} className="row">
            <div className="grow">
              {isNested ? (
                <Checkbox
                  checked={chosen.includes(id)}
                  onChange={(isIn) => form.set({ chosen: toggled(chosen, id, isIn) })}
                >
                  {label}
                </Checkbox>
              ) : (
                label
              )}
            </div>
            <ResultBadge result={result} />
            {isNested && (
              <IconButton
                icon={ArrowUp}
                label={`Move ${label} up`}
                isDisabled={index === 0}
                onPress={() => moveUp(index)}
              />
            )}
          </li>
        ))}
      </ol>
      <form.Text
        name="reason"
        label="Reason"
        maxLength={2000}
        hint={`It is recorded in the ledger, and changes no rule or forecast.${detail.reason ? ` The last one was: ${detail.reason}` : ''}`}
      />
    </FormDialog>
  );
}

function StructureDialog({ event }: { event: string }): ReactElement {
  // The form starts from what is loaded, so an older answer must not be shown first.
  const query = useQuery(api.analysis.structure.queryOptions({ input: { event }, gcTime: 0 }));
  if (query.data) return <StructureForm detail={query.data} />;
  return (
    <Dialog title={TITLE}>
      <Loaded query={query} what="the markets">
        {() => null}
      </Loaded>
    </Dialog>
  );
}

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
    { header: 'Markets', className: 'minor', width: 80, value: ({ markets }) => markets },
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
        minWidth={590}
        maxHeight={400}
      />
    </Card>
  );
}
