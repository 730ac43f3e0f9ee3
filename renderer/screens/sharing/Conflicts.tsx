import { useQuery } from '@tanstack/react-query';
import { Gavel } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Conflict } from '../../../shared/contract/bundles.ts';
import type { EventDetail, MarketView } from '../../../shared/contract/events.ts';
import type { Result } from '../../../shared/model/resolution.ts';
import { Badge, type Tone } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { choicesOf, Select } from '../../components/Fields.tsx';
import { FormDialog, PromptDialog, useForm } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Notice, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api, client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { ShortKey, useOpenedBundle } from './parts.tsx';

type Side = Conflict['resolutions'][number];

const CONFLICT_STATES: Record<Conflict['state'], { title: string; tone: Tone; words: string }> = {
  disputed: {
    title: 'Disputed',
    tone: 'bad',
    words: 'Until a resolution is chosen, the event is left out of every score.',
  },
  contested: {
    title: 'Contested',
    tone: 'warn',
    words: 'Until a resolution is chosen, the one that stands is scored.',
  },
  decided: { title: 'Decided', tone: 'good', words: 'The resolution that was chosen is scored.' },
};

function differences({ outcomes }: Side): string {
  const differing = outcomes.filter(({ differs }) => differs);
  return (differing.length > 0 ? differing : outcomes).map(({ label, result }) => `${label}: ${result}`).join(', ');
}

function RulingDialog({ conflict, side }: { conflict: Conflict; side: Side }): ReactElement {
  return (
    <PromptDialog
      title="Let this resolution stand"
      label="Record ruling"
      subject={side.id}
      field={{ label: 'Reason' }}
      onSubmit={(reason) => client.bundles.decide({ event: conflict.event, stands: side.id, reason })}
    >
      <p className="text-block">
        “{conflict.title}” will be scored as <span className="strong">{differences(side)}</span>. Every resolution stays
        on record.
      </p>
    </PromptDialog>
  );
}

function ConflictCard({ conflict }: { conflict: Conflict }): ReactElement {
  const isBundle = useOpenedBundle() !== null;
  const { title, tone, words } = CONFLICT_STATES[conflict.state];
  const columns: Column<Side>[] = [
    {
      header: 'Signer',
      width: 90,
      cell: ({ isOwn, signer }) => (isOwn && !isBundle ? 'You' : <ShortKey value={signer} />),
    },
    { header: 'Says', cell: (side) => <span className="text-block strong">{differences(side)}</span> },
    { header: 'Reason', cell: ({ reason }) => <span className="text-block">{reason}</span> },
    { header: 'Recorded', className: 'minor', width: 170, cell: ({ recordedAt }) => <Time at={recordedAt} /> },
    {
      header: 'Ruling',
      right: true,
      width: 170,
      cell: (side) => (
        <span className="row row-actions">
          {side.stands && <Badge tone="accent">Stands</Badge>}
          {!(side.stands && conflict.state === 'decided') && (
            <DialogButton writes dialog={<RulingDialog conflict={conflict} side={side} />}>
              Choose
            </DialogButton>
          )}
        </span>
      ),
    },
  ];
  return (
    <Card
      flush
      title={conflict.title}
      about={<Badge tone={tone}>{title}</Badge>}
      actions={
        <Button look="quiet" to={{ screen: 'event', id: conflict.event }}>
          Open the event
        </Button>
      }
      footer={conflict.reason === null ? words : `${words} Reason: ${conflict.reason}`}
    >
      <Table label="Resolutions" minWidth={590} columns={columns} rows={conflict.resolutions} keyOf={({ id }) => id} />
    </Card>
  );
}

export function Conflicts(): ReactElement {
  const empty = (
    <Empty icon={Gavel} title="No conflicts">
      When a merged bundle resolves an event differently, you choose here which resolution stands. To dispute one
      yourself, open its event.
    </Empty>
  );
  return (
    <Query of={api.bundles.conflicts.queryOptions({ input: {} })} what="the conflicts" empty={empty}>
      {(conflicts) => conflicts.map((conflict) => <ConflictCard key={conflict.event} conflict={conflict} />)}
    </Query>
  );
}

const RESULTS: Record<Result, string> = { yes: 'Yes', no: 'No', void: 'Void' };

type Settled = MarketView & { result: Result };

function DisputeDialog({ event, markets }: { event: EventDetail; markets: Settled[] }): ReactElement {
  const form = useForm(`dispute ${event.key}`, { results: new Map<string, Result>(), reason: '' });
  const { results, reason } = form.values;
  const resultOf = ({ id, result }: Settled): Result => results.get(id) ?? result;
  const outcomes = markets
    .filter((market) => resultOf(market) !== market.result)
    .map((market) => ({ market: market.id, result: resultOf(market) }));
  function choose(id: string, result: Result): void {
    const beaten =
      result === 'yes' && event.structure === 'exclusive' ? markets.filter((one) => resultOf(one) === 'yes') : [];
    form.set({ results: new Map([...results, ...beaten.map((one) => [one.id, 'no'] as const), [id, result]]) });
  }
  const columns: Column<Settled>[] = [
    { header: 'Market', cell: ({ label }) => <span className="text-block">{label}</span> },
    { header: 'Stands', width: 80, cell: ({ result }) => RESULTS[result] },
    {
      header: 'You say',
      width: 110,
      cell: (market) => (
        <Select
          label={`Outcome of ${market.label}`}
          layout="hidden"
          value={resultOf(market)}
          choices={choicesOf(RESULTS)}
          onChange={(result) => choose(market.id, result)}
        />
      ),
    },
  ];
  return (
    <FormDialog
      title="Dispute the resolution"
      label="Record my resolution"
      form={form}
      isDisabled={outcomes.length === 0 || reason.trim() === ''}
      onSubmit={() => client.bundles.resolve({ event: event.key, outcomes, reason })}
      onDone={() => toast('Recorded your resolution. Others learn of it from your next bundle.')}
    >
      <p className="muted">
        Your scores will follow your resolution, and the earlier one stays on record. Whoever merges your bundle sees
        both, and chooses.
      </p>
      <Table boxed label="Outcomes" maxHeight={280} columns={columns} rows={markets} keyOf={({ id }) => id} />
      <form.Text name="reason" label="Reason" />
    </FormDialog>
  );
}

export function DisputeButton({ event }: { event: EventDetail }): ReactElement | null {
  const settled = event.markets.filter((market): market is Settled => market.result !== null);
  if (settled.length === 0) return null;
  return (
    <DialogButton writes icon={Gavel} dialog={<DisputeDialog event={event} markets={settled} />}>
      Dispute
    </DialogButton>
  );
}

export function ConflictNotice({ event }: { event: string }): ReactElement | null {
  const [conflict] = useQuery(api.bundles.conflicts.queryOptions({ input: { event } })).data ?? [];
  if (!conflict) return null;
  return (
    <Notice
      tone={conflict.state === 'decided' ? 'plain' : 'warn'}
      action={<Button to={{ screen: 'sharing', tab: 'conflicts' }}>See the resolutions</Button>}
    >
      Signers resolve this event differently. {CONFLICT_STATES[conflict.state].words}
    </Notice>
  );
}
