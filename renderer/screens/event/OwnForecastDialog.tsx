import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { EventDetail, ForecastView } from '../../../shared/contract/events.ts';
import { ruleGap } from '../../../shared/model/rule-gap.ts';
import { readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';
import { Badge } from '../../components/Badge.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { TextArea, TextField } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';
import { api } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { RuleDialog } from './RuleDialog.tsx';
import { ProbabilityInputs } from './ProbabilityInputs.tsx';
import { CitableSources, RuleReminder } from './Reading.tsx';
import { statedIn, type Typed } from './typed.ts';

function lastBy({ forecasts }: EventDetail, name: string): ForecastView | undefined {
  return forecasts.findLast(({ type, forecaster }) => type === 'person' && forecaster === name.trim());
}

interface Form {
  name: string;
  typed: Typed;
  rationale: string;
  baseRate: string;
  referenceClass: string;
  assumptions: string;
  reason: string;
}

/** A revision starts from the forecast that it revises. */
function initialForm(event: EventDetail, name: string): Form {
  const last = lastBy(event, name);
  const spell = (probability: number | null | undefined): string =>
    typeof probability === 'number' ? spellPercent(probability) : '';
  return {
    name,
    typed: new Map(
      event.markets.map(({ id, isDropped }, index) => [id, isDropped ? '' : spell(last?.probabilities[index])]),
    ),
    rationale: '',
    baseRate: spell(last?.baseRate?.probability),
    referenceClass: last?.baseRate?.referenceClass ?? '',
    assumptions: last?.assumptions.join('\n') ?? '',
    reason: '',
  };
}

interface Props {
  event: EventDetail;
  onClose: () => void;
}

function ForecastForm({ event, onClose }: Props): ReactElement {
  const [form, setForm] = useState(() => initialForm(event, usePreferences.getState().ownName));
  // One nonce for the life of the form, so that a double click saves one forecast.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const field = (name: Exclude<keyof Form, 'typed'>): { value: string; onChange: (value: string) => void } => ({
    value: form[name],
    onChange: (value) => setForm({ ...form, [name]: value }),
  });
  const save = useMutation(
    api.events.forecast.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ standing, blind, warning }) {
        usePreferences.setState({ ownName: form.name.trim() });
        toast(
          standing === 'late'
            ? 'Saved as late. It will not be scored.'
            : `Your forecast is recorded${blind ? ', and marked blind' : ''}.`,
        );
        if (warning) toast(warning, 'bad');
        onClose();
      },
    }),
  );

  const previous = save.isSuccess ? undefined : lastBy(event, form.name);
  const [openedAt] = useState(event.revisions.length);
  const unread = event.revisions.filter(
    ({ recordedAt }, index) => index >= openedAt || (previous?.madeAt && recordedAt > previous.madeAt),
  );
  const probabilities = statedIn(form.typed);
  const baseRate = readTypedPercent(form.baseRate);
  const isValid =
    probabilities.length > 0 && ![baseRate, ...probabilities.map(({ probability }) => probability)].some(Number.isNaN);

  function submit(): void {
    const { name, rationale, referenceClass, reason } = form;
    const assumptions = form.assumptions.split('\n').filter((line) => line.trim());
    const stated = {
      probabilities,
      rationale,
      assumptions,
      baseRate: baseRate === null ? undefined : { probability: baseRate, referenceClass },
    };
    save.mutate({ event: event.key, version: event.version, name, nonce, reason, ...stated });
  }

  return (
    <Dialog
      wide
      title={previous ? 'Revise your forecast' : 'Your forecast'}
      onClose={onClose}
      error={save.error}
      aside={event.hidden && <Badge tone="accent">Blind: you have not seen prices or models</Badge>}
      submit={{ label: 'Save', isDisabled: !isValid || save.isPending, onSubmit: submit }}
    >
      {event.status !== 'open' && (
        <Notice tone="warn">This event has closed. A forecast saved now is kept, marked late and never scored.</Notice>
      )}
      <RuleReminder event={event} unread={unread} />
      <div className="forecast-form">
        <ProbabilityInputs event={event} typed={form.typed} onChange={(typed) => setForm({ ...form, typed })} />
        <div className="stack">
          {previous && (
            <TextField
              label="Reason for the revision"
              required
              hint="Your earlier forecast stays in the ledger."
              {...field('reason')}
            />
          )}
          <TextArea label="Note" rows={3} placeholder="Why?" {...field('rationale')} />
          <CitableSources
            event={event}
            onCite={(number) => setForm({ ...form, rationale: `${form.rationale.trimEnd()} [${number}]`.trimStart() })}
          />
          <div className="base-rate">
            <TextField
              label="Base rate, in percent"
              inputMode="decimal"
              required={form.referenceClass.trim() !== ''}
              aria-invalid={Number.isNaN(baseRate)}
              {...field('baseRate')}
            />
            <TextField
              label="Reference class"
              placeholder="Of which cases is this one?"
              required={baseRate !== null}
              {...field('referenceClass')}
            />
          </div>
          <TextArea label="Assumptions" rows={2} placeholder="One to a line" {...field('assumptions')} />
          <TextField label="Forecast as" required maxLength={80} {...field('name')} />
        </div>
      </div>
    </Dialog>
  );
}

/** Where only some markets lack criteria the form opens, and an answer to one of those is refused on saving. */
export function OwnForecastDialog({ event, onClose }: Props): ReactElement {
  const isBarred = event.status === 'open' && event.markets.every((market) => ruleGap(event, [market]));
  const gap = isBarred && ruleGap(event, event.markets);
  return gap ? (
    <RuleDialog event={event} gap={gap} onClose={onClose} />
  ) : (
    <ForecastForm event={event} onClose={onClose} />
  );
}
