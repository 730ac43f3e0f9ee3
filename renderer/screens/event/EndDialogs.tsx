import type { ReactElement } from 'react';
import type { ManualSettlement } from '../../../shared/contract/challenges.ts';
import type { ChallengeView } from '../../../shared/contract/events.ts';
import { needsValue, outcomesOf, referencePeriodOf } from '../../../shared/shapes/index.ts';
import { choicesOf } from '../../components/Fields.tsx';
import { FormDialog, PromptDialog, useForm } from '../../components/Form.tsx';
import { client } from '../../state/api.ts';
import { typedDecimal, typedText } from '../challenges/form.ts';
import { RuleFacts } from '../challenges/parts.tsx';

export function SettleDialog({
  challenge: { id, rule, ruleInWords, settlement },
}: {
  challenge: ChallengeView;
}): ReactElement {
  const form = useForm(() => ({ value: '', reference: '', outcome: '', evidence: '', reason: '' }));
  const needsReference = referencePeriodOf(rule) !== undefined;
  const read = (): ManualSettlement => ({
    id,
    ...(needsValue(rule)
      ? { value: typedDecimal(form.values.value, 'the value') }
      : { outcome: typedText(form.values.outcome, 'the outcome') }),
    reference: needsReference ? typedDecimal(form.values.reference, 'the reference value') : undefined,
    evidence: typedText(form.values.evidence, 'the evidence'),
    reason: settlement ? typedText(form.values.reason, 'the reason') : undefined,
  });
  return (
    <FormDialog
      title={settlement ? 'Correct the settlement' : 'Settle by hand'}
      label="Settle"
      aside="It will be labelled as settled by a person."
      form={form}
      read={read}
      onSubmit={(input) => client.challenges.settleByHand(input)}
    >
      <RuleFacts words={ruleInWords.filter(({ term }) => ['Outcome', 'Details', 'Source'].includes(term))} />
      <div className="columns">
        {needsValue(rule) ? (
          <form.Text name="value" label="Observed value" inputMode="decimal" />
        ) : (
          <form.Select name="outcome" label="Outcome" choices={[['', 'Choose…'], ...choicesOf(outcomesOf(rule))]} />
        )}
        {needsReference && <form.Text name="reference" label="Reference value" inputMode="decimal" />}
      </div>
      <form.Area
        name="evidence"
        label="Evidence"
        rows={4}
        placeholder="What the source says, and where. Entrants can read this."
      />
      {settlement && (
        <form.Text name="reason" label="Reason for the correction" hint="The earlier settlement stays in the ledger." />
      )}
    </FormDialog>
  );
}

export function CancelDialog({ challenge: { id } }: { challenge: ChallengeView }): ReactElement {
  return (
    <PromptDialog
      title="Cancel this challenge"
      label="Cancel it for good"
      field={{ label: 'Reason' }}
      onSubmit={(reason) => client.challenges.cancel({ id, reason })}
    >
      <p>Its submissions are kept and never scored. The reason goes in the ledger.</p>
    </PromptDialog>
  );
}
