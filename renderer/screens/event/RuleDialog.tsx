import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import type { RuleGap } from '../../../shared/model/rule-gap.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { TextArea, TextField } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';
import { api } from '../../state/api.ts';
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
  const [criteria, setCriteria] = useState('');
  const [source, setSource] = useState('');
  const save = useMutation(
    api.claims.stateRule.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess: () => toast('The rule is recorded. You and your models can now forecast this event.'),
    }),
  );
  const rule = {
    event: event.key,
    criteria: criteria.trim() || undefined,
    resolutionSource: source.trim() || undefined,
  };
  return (
    <Dialog
      title="State the rule first"
      onClose={onClose}
      error={save.error}
      submit={{
        label: 'Record the rule',
        isDisabled: save.isPending || save.isSuccess,
        onSubmit: () => save.mutate(rule),
      }}
    >
      <Notice tone="warn">This event has no {gap}, so a live forecast on it could not be settled.</Notice>
      {gap !== 'resolution source' && (
        <TextArea
          label="Criteria"
          rows={4}
          placeholder="What exactly makes a market resolve YES? What if it is postponed, or only partly true?"
          value={criteria}
          onChange={setCriteria}
        />
      )}
      {gap !== 'criteria' && (
        <TextField
          label="Resolution source"
          required
          placeholder="Who decides, and where is it published?"
          value={source}
          onChange={setSource}
        />
      )}
      <p className="muted small">
        It is recorded as an amendment and cannot be edited. Earlier forecasts are still scored, and marked as drifted.
      </p>
    </Dialog>
  );
}
