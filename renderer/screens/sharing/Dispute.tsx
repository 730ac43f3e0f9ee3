import { useQuery } from '@tanstack/react-query';
import { Gavel } from 'lucide-react';
import type { ReactElement } from 'react';
import type { EventDetail, MarketView } from '../../../shared/contract/events.ts';
import type { Result } from '../../../shared/model/resolution.ts';
import { Button } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { type Choice, Select } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Notice } from '../../components/Notice.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api, client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { CONFLICT_STATES } from './Conflicts.tsx';

const RESULTS: Choice<Result>[] = [
  ['yes', 'Yes'],
  ['no', 'No'],
  ['void', 'Void'],
];

type Settled = MarketView & { result: Result };

function DisputeDialog({ event, markets }: { event: string; markets: Settled[] }): ReactElement {
  const form = useForm({ results: new Map<string, Result>(), reason: '' });
  const { results, reason } = form.values;
  const resultOf = ({ id, result }: Settled): Result => results.get(id) ?? result;
  const outcomes = markets
    .filter((market) => resultOf(market) !== market.result)
    .map((market) => ({ market: market.id, result: resultOf(market) }));
  const columns: Column<Settled>[] = [
    { header: 'Market', cell: ({ label }) => <span className="text-block">{label}</span> },
    { header: 'Stands', width: 80, cell: ({ result }) => RESULTS.find(([one]) => one === result)?.[1] },
    {
      header: 'You say',
      width: 110,
      cell: (market) => (
        <Select
          label={`Outcome of ${market.label}`}
          layout="hidden"
          value={resultOf(market)}
          choices={RESULTS}
          onChange={(result) => form.set({ results: new Map(results).set(market.id, result) })}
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
      onSubmit={() => client.bundles.resolve({ event, outcomes, reason })}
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
    <DialogButton writes icon={Gavel} dialog={<DisputeDialog event={event.key} markets={settled} />}>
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
