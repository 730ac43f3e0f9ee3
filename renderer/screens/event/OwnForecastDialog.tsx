import { type ReactElement, useState } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import { ruleGap } from '../../../shared/model/rule-gap.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { Badge } from '../../components/Badge.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { ShapeFields } from '../challenges/ShapeFields.tsx';
import { initialForm, lastBy, readForm, type Save } from './own-forecast.ts';
import { ProbabilityInputs } from './ProbabilityInputs.tsx';
import { CitableSources, RuleReminder } from './Reading.tsx';
import { RuleDialog } from './RuleDialog.tsx';

interface Props {
  event: EventDetail;
  onClose: () => void;
}

function ForecastForm({ event, onClose }: Props): ReactElement {
  const form = useForm(() => initialForm(event, usePreferences.getState().ownName));
  // One nonce for the life of the form, so that a double click saves one forecast.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const { name, typed, rationale, sources } = form.values;
  const previous = lastBy(event, name);
  const [openedAt] = useState(event.revisions.length);
  const unread = event.revisions.filter(
    ({ recordedAt }, index) => index >= openedAt || (previous?.madeAt && recordedAt > previous.madeAt),
  );
  const rule = event.challenge?.rule;

  async function submit(save: Save): Promise<void> {
    const { isLate, blind, warning } = await save(nonce);
    usePreferences.setState({ ownName: name.trim() });
    const recorded = `Your forecast is recorded${blind ? ', and marked blind' : ''}.`;
    toast(isLate ? 'Saved as late. It will not be scored.' : recorded);
    if (warning) toast(warning, 'bad');
  }

  return (
    <FormDialog
      wide
      title={previous ? 'Revise your forecast' : 'Your forecast'}
      label="Save"
      aside={event.hidden && !rule && <Badge tone="accent">Blind: you have not seen prices or models</Badge>}
      form={form}
      read={() => readForm(event, form.values)}
      onSubmit={submit}
      onClose={onClose}
    >
      {event.status !== 'open' && (
        <Notice tone="warn">This event has closed. A forecast saved now is kept, marked late and never scored.</Notice>
      )}
      <RuleReminder event={event} unread={unread} />
      <div className="forecast-form">
        {rule ? (
          <div className="stack">
            <ShapeFields fields={shapeOf(rule).display.answerFields(rule)} {...form.bind('typed')} />
            <form.Area name="sources" label="Sources" rows={2} placeholder="An address or a title to a line" />
          </div>
        ) : (
          <ProbabilityInputs event={event} typed={typed} onChange={form.bind('typed').onChange} />
        )}
        <div className="stack">
          {previous && (
            <form.Text
              name="reason"
              label="Reason for the revision"
              hint="Your earlier forecast stays in the ledger."
            />
          )}
          <form.Area name="rationale" label="Note" rows={3} placeholder="Why?" />
          <CitableSources
            event={event}
            onCite={(number, address) =>
              form.set(
                rule
                  ? { sources: `${sources}\n${address}`.trim() }
                  : { rationale: `${rationale.trimEnd()} [${number}]`.trimStart() },
              )
            }
          />
          <div className="base-rate">
            <form.Text name="baseRate" label="Base rate, in percent" inputMode="decimal" />
            <form.Text name="referenceClass" label="Reference class" placeholder="Of which cases is this one?" />
          </div>
          <form.Area name="assumptions" label="Assumptions" rows={2} placeholder="One to a line" />
          <form.Text name="name" label="Forecast as" maxLength={80} />
        </div>
      </div>
    </FormDialog>
  );
}

/** Where only some markets lack criteria the form opens, and an answer to one of those is refused on saving. */
export function OwnForecastDialog({ event, onClose }: Props): ReactElement {
  const isBarred =
    !event.challenge && event.status === 'open' && event.markets.every((market) => ruleGap(event, [market]));
  const gap = isBarred && ruleGap(event, event.markets);
  return gap ? (
    <RuleDialog event={event} gap={gap} onClose={onClose} />
  ) : (
    <ForecastForm event={event} onClose={onClose} />
  );
}
