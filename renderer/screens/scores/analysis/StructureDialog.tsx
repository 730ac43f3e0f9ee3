import { useQuery } from '@tanstack/react-query';
import { ArrowUp } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Structure, StructureDetail } from '../../../../shared/contract/analysis.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { Checkbox, type Choice, toggled } from '../../../components/Fields.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { ResultBadge } from '../../../components/Standing.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api, client } from '../../../state/api.ts';

const TITLE = 'Correct the structure';
const CHOICES: Choice<Structure>[] = [
  ['exclusive', 'Exclusive: exactly one market wins'],
  ['nested', 'Nested: each market implies the next'],
  ['independent', 'Neither: leave it out of both checks'],
];

function StructureForm({ detail }: { detail: StructureDetail }): ReactElement {
  const { event, title, all, chain } = detail;
  const form = useForm({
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

export function StructureDialog({ event }: { event: string }): ReactElement {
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
