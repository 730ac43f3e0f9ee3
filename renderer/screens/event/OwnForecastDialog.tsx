import { type ReactElement, useState } from 'react';
import type { EventDetail, RevisionView } from '../../../shared/contract/events.ts';
import { type RuleGap, ruleGap } from '../../../shared/model/rule-gap.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { Badge } from '../../components/Badge.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Segmented, TextArea } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Notice } from '../../components/States.tsx';
import { client, useHasRole, useTeammate } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { ShapeFields } from '../challenges/ShapeFields.tsx';
import { LadderInputs } from './LadderInputs.tsx';
import { useEvent } from './lens.ts';
import { type Citable, citableFor } from './note.ts';
import { filledIn, initialForm, lastBy, readForm, type Save } from './own-forecast.ts';
import { ProbabilityInputs } from './ProbabilityInputs.tsx';
import { QuantileInputs } from './QuantileInputs.tsx';
import { Revision } from './Rule.tsx';

/** The rule beside the form that answers it, with what has changed in it since the person last forecast it. */
function RuleReminder({ event, unread }: { event: EventDetail; unread: RevisionView[] }): ReactElement {
  const only = event.markets.length === 1 ? event.markets[0]?.criteria : null;
  const outcome = event.challenge?.ruleInWords.filter(({ term }) => term === 'Outcome' || term === 'Details');
  const rule = (outcome?.map(({ text }) => text) ?? [only, event.criteria])
    .filter((text) => text && text !== event.title)
    .join('\n\n');
  return (
    <div className="stack tight">
      <h3>{event.title}</h3>
      {rule && (
        <p className="text-block rule-text" tabIndex={0}>
          {rule}
        </p>
      )}
      {unread.length > 0 && (
        <Notice tone="warn">
          <div className="stack tight">
            The event has changed:
            {unread.map((revision) => (
              <Revision key={revision.id} revision={revision} />
            ))}
          </div>
        </Notice>
      )}
    </div>
  );
}

interface CitableSourcesProps {
  sources: Citable['sources'];
  onCite: (number: number, address: string) => void;
}

/** Sources under the numbers that a note cites them by. */
function CitableSources({ sources, onCite }: CitableSourcesProps): ReactElement | null {
  if (sources.length === 0) return null;
  return (
    <div className="citable small" role="group" aria-label="Cite a source">
      {sources.map(({ title, url }, index) => (
        <button
          key={`${index} ${title}`}
          type="button"
          className="link clip title"
          title={title}
          onClick={() => onCite(index + 1, url ?? title)}
        >
          [{index + 1}] {title}
        </button>
      ))}
    </div>
  );
}

/** It gives way to the forecast form by itself, once the event has a rule. */
function RuleDialog({ event, gap }: { event: EventDetail; gap: RuleGap }): ReactElement {
  const form = useForm(`rule ${event.key}`, { criteria: '', source: '' });
  async function save(): Promise<void> {
    const [criteria, resolutionSource] = [form.values.criteria, form.values.source].map(
      (text) => text.trim() || undefined,
    );
    await client.claims.stateRule({ event: event.key, criteria, resolutionSource });
    toast('The rule is recorded. You and your models can now forecast this event.');
  }
  return (
    <FormDialog staysOpen title="State the rule first" label="Record the rule" form={form} onSubmit={save}>
      <Notice tone="warn">This event has no {gap}, so a live forecast on it could not be settled.</Notice>
      {gap !== 'resolution source' && (
        <form.Area
          name="criteria"
          label="Criteria"
          rows={4}
          placeholder="What exactly makes a market resolve YES? What if it is postponed, or only partly true?"
        />
      )}
      {gap !== 'criteria' && (
        <form.Text
          name="source"
          label="Resolution source"
          required
          placeholder="Who decides, and where is it published?"
        />
      )}
      <p className="muted small">
        It is recorded as an amendment and cannot be edited. Earlier forecasts are still scored, and marked as drifted.
      </p>
    </FormDialog>
  );
}

function ForecastForm({ event }: { event: EventDetail }): ReactElement {
  const teammate = useTeammate();
  const form = useForm(
    `forecast ${event.key}`,
    () => initialForm(event, teammate?.name ?? usePreferences.getState().ownName),
    ['rationale', 'cited'],
  );
  // One nonce for the life of the form, so that a double click saves one forecast.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const { name, typed, byDistribution, rationale, sources } = form.values;
  const previous = lastBy(event, name);
  const [openedAt] = useState(event.revisions.length);
  const unread = event.revisions.filter(
    ({ recordedAt }, index) => index >= openedAt || (previous?.madeAt && recordedAt > previous.madeAt),
  );
  const { challenge, ladder } = event;
  const rule = event.shaped?.rule;
  const citable = citableFor(event, form.values);
  const setNote = (text: string): void => form.set({ rationale: text, cited: citable });

  async function submit(save: Save): Promise<void> {
    const { isLate, blind, warning } = await save(nonce);
    if (!teammate) usePreferences.setState({ ownName: name.trim() });
    const recorded = `Your forecast is recorded${blind ? ', and marked blind' : ''}.`;
    toast(isLate ? 'Saved as late. It will not be scored.' : recorded);
    if (warning) toast(warning, 'bad');
  }

  return (
    <FormDialog
      wide
      title={previous ? 'Revise your forecast' : 'Your forecast'}
      label="Save"
      aside={event.hidden && !challenge && <Badge tone="accent">Blind: you have not seen prices or models</Badge>}
      form={form}
      read={() => readForm(event, form.values)}
      onSubmit={submit}
    >
      {event.status !== 'open' && (
        <Notice tone="warn">This event has closed. A forecast saved now is kept, marked late and never scored.</Notice>
      )}
      <RuleReminder event={event} unread={unread} />
      <div className="forecast-form columns">
        <div className="stack">
          {ladder && (
            <div className="row">
              <Segmented<boolean>
                label="Answer with"
                value={byDistribution}
                onChange={(chosen) =>
                  form.set({
                    byDistribution: chosen,
                    ...(byDistribution && !chosen && { typed: filledIn(event, form.values) }),
                  })
                }
                choices={[
                  [true, 'One distribution'],
                  [false, 'Each market'],
                ]}
              />
            </div>
          )}
          {rule?.shape === 'number' ? (
            <QuantileInputs rule={rule} {...form.bind('typed')} />
          ) : rule ? (
            <ShapeFields fields={shapeOf(rule).display.answerFields(rule)} {...form.bind('typed')} />
          ) : ladder && byDistribution ? (
            <LadderInputs event={event} ladder={ladder} {...form.bind('distribution')} />
          ) : (
            <ProbabilityInputs event={event} typed={typed} onChange={form.bind('typed').onChange} />
          )}
          {challenge && (
            <form.Area name="sources" label="Sources" rows={2} placeholder="An address or a title to a line" />
          )}
        </div>
        <div className="stack">
          {previous && (
            <form.Text
              name="reason"
              label="Reason for the revision"
              hint="Optional, except for a quick repeat. Your earlier forecast stays in the ledger."
            />
          )}
          <TextArea label="Note" rows={3} placeholder="Why?" value={rationale} onChange={setNote} />
          <CitableSources
            sources={citable?.sources ?? []}
            onCite={(number, address) =>
              challenge
                ? form.set({ sources: `${sources}\n${address}`.trim() })
                : setNote(`${rationale.trimEnd()} [${number}]`.trimStart())
            }
          />
          <div className="base-rate">
            <form.Text name="baseRate" label="Base rate, in percent" inputMode="decimal" />
            <form.Text name="referenceClass" label="Reference class" placeholder="Of which cases is this one?" />
          </div>
          <form.Area name="assumptions" label="Assumptions" rows={2} placeholder="One to a line" />
          {teammate ? (
            <p className="muted small">
              It is recorded as {name}’s. Only you and the workspace’s owners read your note.
            </p>
          ) : (
            <form.Text name="name" label="Forecast as" maxLength={80} />
          )}
        </div>
      </div>
    </FormDialog>
  );
}

/** Where only some markets lack criteria the form opens, and an answer to one of those is refused on saving. */
export function OwnForecastDialog(props: { event: string }): ReactElement | null {
  const event = useEvent(props.event).data;
  const isOwner = useHasRole('owner');
  if (!event) return null;
  const isBarred =
    !event.shaped && event.status === 'open' && event.markets.every((market) => ruleGap(event, [market]));
  const gap = isBarred && ruleGap(event, event.markets);
  if (gap && !isOwner) {
    return (
      <Dialog title="This event needs a rule">
        <p>It has no {gap}, so a forecast on it could not be settled. Ask the workspace’s owner to state it.</p>
      </Dialog>
    );
  }
  return gap ? <RuleDialog event={event} gap={gap} /> : <ForecastForm event={event} />;
}
