import type { ReactElement } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import type { RuleGap } from '../../../shared/model/rule-gap.ts';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Notice } from '../../components/Notice.tsx';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

/** It gives way to the forecast form by itself, once the event has a rule. */
export function RuleDialog({
  event,
  gap,
  onClose,
}: {
  event: EventDetail;
  gap: RuleGap;
  onClose: () => void;
}): ReactElement {
  const form = useForm({ criteria: '', source: '' });
  async function save(): Promise<void> {
    const [criteria, resolutionSource] = [form.values.criteria, form.values.source].map(
      (text) => text.trim() || undefined,
    );
    await client.claims.stateRule({ event: event.key, criteria, resolutionSource });
    toast('The rule is recorded. You and your models can now forecast this event.');
  }
  return (
    <FormDialog
      staysOpen
      title="State the rule first"
      label="Record the rule"
      form={form}
      onSubmit={save}
      onClose={onClose}
    >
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
