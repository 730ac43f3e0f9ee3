import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ChallengeDetail, ManualSettlement } from '../../../shared/contract/challenges.ts';
import { needsValue, outcomesOf } from '../../../shared/shapes/index.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { choicesOf, Select, TextArea, TextField } from '../../components/Fields.tsx';
import { api } from '../../state/api.ts';
import { attempt, typedDecimal, typedText, useForm } from './form.ts';
import { RuleFacts } from './parts.tsx';

interface Props {
  challenge: ChallengeDetail;
  onClose: () => void;
}

export function SettleDialog({ challenge: { id, rule, ruleInWords, settlement }, onClose }: Props): ReactElement {
  const [form, bind] = useForm(() => ({ value: '', reference: '', outcome: '', evidence: '', reason: '' }));
  const settle = useMutation(
    api.challenges.settleByHand.mutationOptions({ meta: { showsOwnError: true }, onSuccess: onClose }),
  );
  const needsReference = rule.shape === 'direction' && 'period' in rule.reference;
  const { value: input, lacks } = attempt(
    (): ManualSettlement => ({
      id,
      ...(needsValue(rule)
        ? { value: typedDecimal(form.value, 'the value') }
        : { outcome: typedText(form.outcome, 'the outcome') }),
      reference: needsReference ? typedDecimal(form.reference, 'the reference value') : undefined,
      evidence: typedText(form.evidence, 'the evidence'),
      reason: settlement ? typedText(form.reason, 'the reason') : undefined,
    }),
  );
  return (
    <Dialog
      title={settlement ? 'Correct the settlement' : 'Settle by hand'}
      onClose={onClose}
      error={settle.error}
      aside={<span className="muted small">{lacks ?? 'It will be labelled as settled by a person.'}</span>}
      submit={{
        label: 'Settle',
        isDisabled: !input || settle.isPending,
        onSubmit: () => input && settle.mutate(input),
      }}
    >
      <RuleFacts words={ruleInWords.filter(({ term }) => ['Outcome', 'Details', 'Source'].includes(term))} />
      <div className="columns">
        {needsValue(rule) ? (
          <TextField label="Observed value" inputMode="decimal" {...bind('value')} />
        ) : (
          <Select label="Outcome" choices={[['', 'Choose…'], ...choicesOf(outcomesOf(rule))]} {...bind('outcome')} />
        )}
        {needsReference && <TextField label="Reference value" inputMode="decimal" {...bind('reference')} />}
      </div>
      <TextArea
        label="Evidence"
        rows={4}
        placeholder="What the source says, and where. Entrants can read this."
        {...bind('evidence')}
      />
      {settlement && (
        <TextField
          label="Reason for the correction"
          hint="The earlier settlement stays in the ledger."
          {...bind('reason')}
        />
      )}
    </Dialog>
  );
}

export function CancelDialog({ challenge: { id }, onClose }: Props): ReactElement {
  const [reason, setReason] = useState('');
  const cancel = useMutation(
    api.challenges.cancel.mutationOptions({ meta: { showsOwnError: true }, onSuccess: onClose }),
  );
  return (
    <Dialog
      title="Cancel this challenge"
      onClose={onClose}
      error={cancel.error}
      submit={{
        label: 'Cancel it for good',
        isDisabled: !reason.trim() || cancel.isPending,
        onSubmit: () => cancel.mutate({ id, reason }),
      }}
    >
      <p>Its submissions are kept and never scored. The reason goes in the ledger.</p>
      <TextField label="Reason" value={reason} onChange={setReason} />
    </Dialog>
  );
}
