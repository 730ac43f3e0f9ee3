import { type ReactElement, useState } from 'react';
import type { ChallengeDetail } from '../../../shared/contract/challenges.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { TextField } from '../../components/Fields.tsx';
import { type Form, useForm } from '../../components/Form.tsx';
import { FormDialog } from '../../components/FormDialog.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Segmented } from '../../components/Segmented.tsx';
import { client } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { type AnswerForm, initialAnswer, lastBy, submissionOf } from './answer-form.ts';

function AnswerFields({ rule, form }: { rule: Rule; form: Form<AnswerForm> }): ReactElement {
  const percents = form.bind('percents');
  switch (rule.shape) {
    case 'direction':
      return (
        <div className="columns">
          <div className="field">
            <span className="field-name">Direction</span>
            <div className="row">
              <Segmented
                label="Direction"
                choices={[
                  ['bullish', 'Bullish'],
                  ['neutral', 'Neutral'],
                  ['bearish', 'Bearish'],
                ]}
                {...form.bind('direction')}
              />
            </div>
          </div>
          <form.Text
            name="percent"
            label="Confidence, in percent"
            inputMode="decimal"
            placeholder="How likely your call is to be right"
          />
        </div>
      );
    case 'binary':
      return <form.Text name="percent" label="Probability of yes, in percent" inputMode="decimal" />;
    case 'number':
      return (
        <div className="columns">
          <form.Text name="mean" label={rule.unit ? `Mean, in ${rule.unit}` : 'Mean'} inputMode="decimal" />
          <form.Text
            name="deviation"
            label="Standard deviation"
            inputMode="decimal"
            hint="Two times in three, you miss by less."
          />
        </div>
      );
    case 'category':
      return (
        <div className="field-grid">
          {rule.categories.map((name, index) => (
            <TextField
              key={name}
              label={`${name}, in percent`}
              inputMode="decimal"
              value={percents.value[index] ?? ''}
              onChange={(text) => percents.onChange(percents.value.with(index, text))}
            />
          ))}
        </div>
      );
  }
}

export function SubmitDialog({
  challenge,
  onClose,
}: {
  challenge: ChallengeDetail;
  onClose: () => void;
}): ReactElement {
  const form = useForm(() => initialAnswer(challenge, usePreferences.getState().ownName));
  // One key for the life of the form, so that a double click makes one submission.
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  async function submit(input: ReturnType<typeof submissionOf>): Promise<void> {
    const { late } = await client.challenges.submit({ ...input, idempotencyKey });
    usePreferences.setState({ ownName: input.name });
    toast(late ? 'Saved as late. It will not be scored.' : 'Your answer is stamped and recorded.');
  }
  const isRevision = lastBy(challenge, form.values.name) !== undefined;
  return (
    <FormDialog
      wide
      title={isRevision ? 'Revise your answer' : 'Your answer'}
      label="Submit"
      form={form}
      read={() => submissionOf(challenge, form.values)}
      onSubmit={submit}
      onClose={onClose}
    >
      {challenge.status !== 'open' && (
        <Notice tone="warn">The deadline has passed. An answer sent now is kept, marked late and never scored.</Notice>
      )}
      <p className="muted">{challenge.ruleInWords.find(({ term }) => term === 'Outcome')?.text}</p>
      <AnswerFields rule={challenge.rule} form={form} />
      {isRevision && (
        <form.Text name="reason" label="Reason for the revision" hint="Your earlier answer stays in the ledger." />
      )}
      <form.Area name="rationale" label="Rationale" rows={3} placeholder="Why?" />
      <div className="columns">
        <form.Area name="sources" label="Sources" rows={2} placeholder="An address or a title to a line" />
        <form.Area name="assumptions" label="Assumptions" rows={2} placeholder="One to a line" />
      </div>
      <div className="columns">
        <form.Text name="baseRate" label="Base rate, in percent" inputMode="decimal" />
        <form.Text name="referenceClass" label="Reference class" placeholder="Of which cases is this one?" />
        <form.Text name="name" label="Submit as" maxLength={80} />
      </div>
    </FormDialog>
  );
}
