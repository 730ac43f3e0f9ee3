import { type ReactElement, useState } from 'react';
import type { EventDetail, ForecastView } from '../../../shared/contract/events.ts';
import { ruleGap } from '../../../shared/model/rule-gap.ts';
import { readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';
import { Badge } from '../../components/Badge.tsx';
import { useForm } from '../../components/Form.tsx';
import { FormDialog } from '../../components/FormDialog.tsx';
import { Notice } from '../../components/Notice.tsx';
import { client } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { ProbabilityInputs } from './ProbabilityInputs.tsx';
import { CitableSources, RuleReminder } from './Reading.tsx';
import { RuleDialog } from './RuleDialog.tsx';
import { statedIn, type Typed } from './typed.ts';

function lastBy({ forecasts }: EventDetail, name: string): ForecastView | undefined {
  return forecasts.findLast(({ type, forecaster }) => type === 'person' && forecaster === name.trim());
}

interface Values {
  name: string;
  typed: Typed;
  rationale: string;
  baseRate: string;
  referenceClass: string;
  assumptions: string;
  reason: string;
}

/** A revision starts from the forecast that it revises. */
function initialForm(event: EventDetail, name: string): Values {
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
  const form = useForm(() => initialForm(event, usePreferences.getState().ownName));
  // One nonce for the life of the form, so that a double click saves one forecast.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const { name, typed, rationale, referenceClass, reason } = form.values;
  const previous = lastBy(event, name);
  const [openedAt] = useState(event.revisions.length);
  const unread = event.revisions.filter(
    ({ recordedAt }, index) => index >= openedAt || (previous?.madeAt && recordedAt > previous.madeAt),
  );
  const probabilities = statedIn(typed);
  const baseRate = readTypedPercent(form.values.baseRate);
  const isValid =
    probabilities.length > 0 && ![baseRate, ...probabilities.map(({ probability }) => probability)].some(Number.isNaN);

  async function submit(): Promise<void> {
    const assumptions = form.values.assumptions.split('\n').filter((line) => line.trim());
    const stated = {
      probabilities,
      rationale,
      assumptions,
      baseRate: baseRate === null ? undefined : { probability: baseRate, referenceClass },
    };
    const { standing, blind, warning } = await client.events.forecast({
      event: event.key,
      version: event.version,
      name,
      nonce,
      reason,
      ...stated,
    });
    usePreferences.setState({ ownName: name.trim() });
    const recorded = `Your forecast is recorded${blind ? ', and marked blind' : ''}.`;
    toast(standing === 'late' ? 'Saved as late. It will not be scored.' : recorded);
    if (warning) toast(warning, 'bad');
  }

  return (
    <FormDialog
      wide
      title={previous ? 'Revise your forecast' : 'Your forecast'}
      label="Save"
      aside={event.hidden && <Badge tone="accent">Blind: you have not seen prices or models</Badge>}
      form={form}
      isDisabled={!isValid}
      onSubmit={submit}
      onClose={onClose}
    >
      {event.status !== 'open' && (
        <Notice tone="warn">This event has closed. A forecast saved now is kept, marked late and never scored.</Notice>
      )}
      <RuleReminder event={event} unread={unread} />
      <div className="forecast-form">
        <ProbabilityInputs event={event} typed={typed} onChange={form.bind('typed').onChange} />
        <div className="stack">
          {previous && (
            <form.Text
              name="reason"
              label="Reason for the revision"
              required
              hint="Your earlier forecast stays in the ledger."
            />
          )}
          <form.Area name="rationale" label="Note" rows={3} placeholder="Why?" />
          <CitableSources
            event={event}
            onCite={(number) => form.set({ rationale: `${rationale.trimEnd()} [${number}]`.trimStart() })}
          />
          <div className="base-rate">
            <form.Text
              name="baseRate"
              label="Base rate, in percent"
              inputMode="decimal"
              required={referenceClass.trim() !== ''}
              aria-invalid={Number.isNaN(baseRate)}
            />
            <form.Text
              name="referenceClass"
              label="Reference class"
              placeholder="Of which cases is this one?"
              required={baseRate !== null}
            />
          </div>
          <form.Area name="assumptions" label="Assumptions" rows={2} placeholder="One to a line" />
          <form.Text name="name" label="Forecast as" required maxLength={80} />
        </div>
      </div>
    </FormDialog>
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
