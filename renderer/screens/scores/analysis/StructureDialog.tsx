import { useMutation, useQuery } from '@tanstack/react-query';
import { ArrowUp } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Structure, StructureDetail } from '../../../../shared/contract/analysis.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { Dialog } from '../../../components/Dialog.tsx';
import { Checkbox, type Choice, Select, TextField, toggled } from '../../../components/Fields.tsx';
import { ResultBadge } from '../../../components/Standing.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api } from '../../../state/api.ts';

const TITLE = 'Correct the structure';
const CHOICES: Choice<Structure>[] = [
  ['exclusive', 'Exclusive: exactly one market wins'],
  ['nested', 'Nested: each market implies the next'],
  ['independent', 'Neither: leave it out of both checks'],
];

function Form({ detail, onClose }: { detail: StructureDetail; onClose: () => void }): ReactElement {
  const { event, title, all, chain } = detail;
  const [structure, setStructure] = useState(detail.structure ?? 'independent');
  const [order, setOrder] = useState(all.toSorted((a, b) => chain.indexOf(a.id) - chain.indexOf(b.id)));
  const [chosen, setChosen] = useState(chain.length > 0 ? chain : all.map(({ id }) => id));
  const [reason, setReason] = useState('');
  const save = useMutation(
    api.analysis.correctStructure.mutationOptions({ meta: { showsOwnError: true }, onSuccess: onClose }),
  );
  const isNested = structure === 'nested';
  const links = isNested ? order.map(({ id }) => id).filter((id) => chosen.includes(id)) : undefined;
  const moveUp = (index: number): void =>
    setOrder(order.toSpliced(index - 1, 2, ...order.slice(index - 1, index + 1).reverse()));
  return (
    <Dialog
      title={TITLE}
      onClose={onClose}
      error={save.error}
      aside={isNested && <Button onPress={() => setOrder(order.toReversed())}>Reverse the order</Button>}
      submit={{
        label: 'Record',
        isDisabled: reason.trim() === '' || save.isPending,
        onSubmit: () => save.mutate({ event, structure, chain: links, reason }),
      }}
    >
      <p className="strong">{title}</p>
      <Select
        label="Its markets are"
        value={structure}
        choices={CHOICES}
        onChange={setStructure}
        hint={isNested && 'Tick those in the chain, and put the hardest to meet first.'}
      />
      <ol className="plain-list boxed chain" aria-label="Markets" tabIndex={0}>
        {order.map(({ id, label, result }, index) => (
          <li key={id} className="row">
            <div className="grow">
              {isNested ? (
                <Checkbox checked={chosen.includes(id)} onChange={(isIn) => setChosen(toggled(chosen, id, isIn))}>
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
      <TextField
        label="Reason"
        value={reason}
        onChange={setReason}
        maxLength={2000}
        hint={`It is recorded in the ledger, and changes no rule or forecast.${detail.reason ? ` The last one was: ${detail.reason}` : ''}`}
      />
    </Dialog>
  );
}

export function StructureDialog({ event, onClose }: { event: string; onClose: () => void }): ReactElement {
  // The form starts from what is loaded, so an older answer must not be shown first.
  const query = useQuery(api.analysis.structure.queryOptions({ input: { event }, gcTime: 0 }));
  if (query.data) return <Form detail={query.data} onClose={onClose} />;
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <Loaded query={query} what="the markets">
        {() => null}
      </Loaded>
    </Dialog>
  );
}
