import { useMutation, useQuery } from '@tanstack/react-query';
import { Combine, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { DerivedForecaster, DerivedList } from '../../../shared/contract/derived.ts';
import { type DerivationMethod, derivationMethod, ensembleMethod } from '../../../shared/model/derivation.ts';
import { countOf } from '../../../shared/model/format.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Checkbox, type Choice, Select, TextField, toggled } from '../../components/Fields.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Loaded } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';

const ENSEMBLE = 'It answers where every member did.';
const FITTED = `It learns only from events that had resolved before each forecast, and starts after ${MIN_EVENTS} of them.`;

const METHODS: Record<DerivationMethod, [title: string, hint: string]> = {
  mean: ['Mean', ENSEMBLE],
  median: ['Median', ENSEMBLE],
  'log-odds': ['Mean in log-odds', ENSEMBLE],
  platt: ['Platt recalibration', FITTED],
  isotonic: ['Isotonic recalibration', `${FITTED} It needs hundreds to do well.`],
  blend: ['Blend with the market', 'It answers where the market had a price.'],
};

const SHARES: Choice<number | undefined>[] = [
  [undefined, 'Fitted on earlier events'],
  ...[10, 25, 50, 75, 90].map((percent) => [percent / 100, `${percent}%`] as const),
];

function Defined({ list: { derived, removed } }: { list: DerivedList }): ReactElement {
  const { scores, setScores } = useFilters();
  const forget = ({ name }: DerivedForecaster): void =>
    setScores({ filter: { ...scores.filter, forecasters: scores.filter.forecasters?.filter((one) => one !== name) } });
  const remove = useMutation(api.derived.remove.mutationOptions({ onSuccess: forget }));
  return (
    <>
      {derived.map(({ id, name, description }) => (
        <div key={id} className="row">
          <div className="grow">
            <Forecaster name={name} />
            <p className="muted small">{description}.</p>
          </div>
          <IconButton
            icon={Trash2}
            label={`Remove ${name}`}
            isDisabled={remove.isPending}
            onPress={() => remove.mutate({ name })}
          />
        </div>
      ))}
      <p className="muted small">
        A derived forecaster is worked out from recorded forecasts, with no new calls. On events that have already
        resolved it is marked as hindsight: try enough of them, and one will win by luck.
        {removed > 0 && ` ${countOf(removed, 'other')} had been defined and removed.`}
      </p>
    </>
  );
}

function DerivedDialog({ onClose }: { onClose: () => void }): ReactElement {
  const query = useQuery(api.derived.list.queryOptions());
  const add = useMutation(api.derived.add.mutationOptions({ meta: { showsOwnError: true }, onSuccess: onClose }));
  const [name, setName] = useState('');
  const [method, setMethod] = useState<DerivationMethod>('mean');
  const [ticked, setTicked] = useState<string[]>([]);
  const [share, setShare] = useState<number>();
  const isEnsemble = ensembleMethod.safeParse(method).success;
  const members = isEnsemble ? ticked : ticked.slice(-1);
  const usualName = isEnsemble ? `${METHODS[method][0]} of ${Math.max(2, members.length)}` : METHODS[method][0];
  const submit = {
    label: 'Add',
    isDisabled: add.isPending || members.length < (isEnsemble ? 2 : 1),
    onSubmit: () =>
      add.mutate({
        name: name.trim() || usualName,
        method,
        members,
        marketWeight: method === 'blend' ? share : undefined,
      }),
  };
  return (
    <Dialog title="Derived forecasters" onClose={onClose} submit={submit} error={add.error}>
      <Loaded query={query} what="derived forecasters">
        {(list) => (
          <>
            <Defined list={list} />
            <Select
              label="Method"
              hint={METHODS[method][1]}
              value={method}
              choices={derivationMethod.options.map((one) => [one, METHODS[one][0]] as const)}
              onChange={setMethod}
            />
            {method === 'blend' && <Select label="Market’s share" value={share} choices={SHARES} onChange={setShare} />}
            <div className="stack tight" role="group" aria-label="Made from">
              <span className="field-name">
                {list.members.length === 0
                  ? 'There are no forecasts to make one from. Ask a model or import a file first.'
                  : `Made from ${isEnsemble ? 'two or more' : 'one'} of`}
              </span>
              {list.members
                .toSorted((a, b) => a.label.localeCompare(b.label))
                .map(({ id, label }) => (
                  <Checkbox
                    key={id}
                    checked={members.includes(id)}
                    onChange={(isIn) => setTicked(toggled(members, id, isIn))}
                  >
                    {label}
                  </Checkbox>
                ))}
            </div>
            <TextField label="Name" placeholder={usualName} value={name} maxLength={80} onChange={setName} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function DerivedButton(): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button writes icon={Combine} onPress={() => setOpen(true)}>
        Derived forecasters
      </Button>
      {isOpen && <DerivedDialog onClose={() => setOpen(false)} />}
    </>
  );
}
