import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import type { QueueItem } from '../../../shared/contract/today.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { readTypedPercent } from '../../../shared/presentation/typed-numbers.ts';
import { Button } from '../../components/Button.tsx';
import { Segmented } from '../../components/Fields.tsx';
import { attempt, InlineForm, useForm } from '../../components/Form.tsx';
import { Notice } from '../../components/States.tsx';
import { showDialog } from '../../state/overlays.ts';
import { toastError } from '../../state/toasts.ts';
import type { Typed } from '../challenges/ShapeFields.tsx';
import { type Act, dismissalOf, keeping, resolving, updating } from './acts.ts';
import { useKeys } from './keys.ts';

async function showFullForm(event: string): Promise<void> {
  const { OwnForecastDialog } = await import('../event/OwnForecastDialog.tsx');
  showDialog(<OwnForecastDialog event={event} />);
}

const OUTCOMES = [
  ['yes', 'Yes'],
  ['no', 'No'],
  ['void', 'Void'],
] as const;

interface InputsProps {
  markets: QueueItem['markets'];
  value: Typed;
  onChange: (typed: Typed) => void;
}

/** Enter saves only from the last market, so that nothing is saved half typed. */
function toNextMarket(key: KeyboardEvent<HTMLElement>): void {
  const inputs = [...key.currentTarget.querySelectorAll('input')];
  const next = inputs[inputs.findIndex((input) => input === key.target) + 1];
  if (key.key !== 'Enter' || key.ctrlKey || key.metaKey || !next) return;
  key.preventDefault();
  next.select();
}

function Probabilities({ markets, value, onChange }: InputsProps): ReactElement {
  return (
    <div className="queue-markets" onKeyDown={toNextMarket}>
      {markets.map(({ id, label, yours, price }) => (
        <label key={id} className="row">
          {markets.length > 1 && <span className="clip grow">{label}</span>}
          <span className="muted small numeric nowrap">
            {[price !== null && `market ${formatPercent(price)}`, yours !== null && `you ${formatPercent(yours)}`]
              .filter(Boolean)
              .join(' · ')}
          </span>
          <span className="percent-input">
            <input
              className="input"
              inputMode="decimal"
              autoComplete="off"
              aria-label={`${markets.length > 1 ? label : 'Your probability'}, in percent`}
              aria-invalid={Number.isNaN(readTypedPercent(value.get(id) ?? ''))}
              value={value.get(id) ?? ''}
              onChange={({ target }) => onChange(new Map(value).set(id, target.value))}
            />
            %
          </span>
        </label>
      ))}
    </div>
  );
}

interface Props {
  name: string;
  item: QueueItem;
  /** Why the last try was refused. */
  failure: string | undefined;
  /** `onDone` is called once it has been recorded. */
  perform: (act: Act, onDone: () => void) => void;
}

/** Answers one event of the queue where it stands. What is typed is a draft until it has been recorded. */
export function Editor({ name, item, failure, perform }: Props): ReactElement {
  const { key, markets, resolves, status, forecastAt } = item;
  const form = useForm(`today ${name} ${key}`, { typed: new Map() as Typed, why: '', outcome: '' });
  const { typed, why, outcome } = form.values;
  const [slip, setSlip] = useState<{ values: unknown; lacks: string }>();
  const element = useRef<HTMLFormElement>(null);
  const [isInPlace, isOpen] = [markets.length > 0, status === 'open'];

  function save(): void {
    const { value, lacks } = attempt(() =>
      resolves ? resolving(name, item, outcome) : updating(name, item, typed, why),
    );
    if (value) perform(value, form.draft.forget);
    else setSlip({ values: form.values, lacks });
  }
  function choose(chosen: string): void {
    form.set({ outcome: chosen });
    element.current?.querySelector<HTMLElement>('[type=submit]')?.focus();
  }
  function onKeyDown(pressed: KeyboardEvent): void {
    if (pressed.key === 'Escape') element.current?.closest('li')?.focus();
    if (pressed.key !== 'Enter' || !(pressed.ctrlKey || pressed.metaKey)) return;
    pressed.preventDefault();
    save();
  }
  const keep = (): void => perform(keeping(name, item), form.draft.forget);
  const openForm = (): void => void showFullForm(key).catch(toastError);
  const startTyping = (): void => element.current?.querySelector('input')?.select();
  const answerWith = (chosen: string): false | (() => void) => resolves === 'yes-no' && (() => choose(chosen));
  useKeys({
    r: keep,
    e: isOpen && openForm,
    digit: startTyping,
    t: startTyping,
    y: answerWith('yes'),
    n: answerWith('no'),
    v: resolves !== null && (() => choose('void')),
  });

  const problem = slip?.values === form.values ? slip.lacks : failure;
  return (
    <InlineForm ref={element} className="queue-editor stack tight" act={save} onKeyDown={onKeyDown}>
      <div className="row wrap">
        {isInPlace && <Probabilities markets={markets} {...form.bind('typed')} />}
        {isInPlace && (
          <form.Text
            name="why"
            layout="fill"
            label="Reason"
            placeholder={forecastAt ? 'What changed? (optional)' : 'Why? (optional)'}
          />
        )}
        {resolves === 'yes-no' && (
          <Segmented<string> label="Outcome" choices={OUTCOMES} value={outcome} onChange={choose} />
        )}
        {resolves === 'value' && (
          <form.Text name="outcome" layout="inline" label="Outcome" placeholder="The value, or void" />
        )}
        <div className="row">
          {(isInPlace || resolves) && (
            <Button type="submit" look="primary">
              {resolves ? 'Resolve' : 'Save'}
            </Button>
          )}
          <Button writes="forecaster" onPress={keep}>
            {dismissalOf(item).label}
          </Button>
          {isOpen && (
            <Button look={isInPlace ? 'quiet' : 'plain'} onPress={openForm}>
              {isInPlace ? 'Full form' : forecastAt ? 'Update' : 'Forecast'}
            </Button>
          )}
        </div>
      </div>
      {problem && <Notice tone="bad">{problem}</Notice>}
    </InlineForm>
  );
}
