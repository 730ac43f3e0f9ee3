import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ChallengeDetail } from '../../../shared/contract/challenges.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { TextArea, TextField } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Segmented } from '../../components/Segmented.tsx';
import { api } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { type AnswerForm, initialAnswer, lastBy, submissionOf } from './answer-form.ts';
import { attempt, type Bind, useForm } from './form.ts';

function AnswerFields({ rule, bind }: { rule: Rule; bind: Bind<AnswerForm> }): ReactElement {
  const percents = bind('percents');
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
                {...bind('direction')}
              />
            </div>
          </div>
          <TextField
            label="Confidence, in percent"
            inputMode="decimal"
            placeholder="How likely your call is to be right"
            {...bind('percent')}
          />
        </div>
      );
    case 'binary':
      return <TextField label="Probability of yes, in percent" inputMode="decimal" {...bind('percent')} />;
    case 'number':
      return (
        <div className="columns">
          <TextField label={rule.unit ? `Mean, in ${rule.unit}` : 'Mean'} inputMode="decimal" {...bind('mean')} />
          <TextField
            label="Standard deviation"
            inputMode="decimal"
            hint="Two times in three, you miss by less."
            {...bind('deviation')}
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
  const [form, bind] = useForm(() => initialAnswer(challenge, usePreferences.getState().ownName));
  // One key for the life of the form, so that a double click makes one submission.
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const save = useMutation(
    api.challenges.submit.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ late }, { name }) {
        usePreferences.setState({ ownName: name });
        toast(late ? 'Saved as late. It will not be scored.' : 'Your answer is stamped and recorded.');
        onClose();
      },
    }),
  );
  const { value: input, lacks } = attempt(() => submissionOf(challenge, form));
  const isRevision = lastBy(challenge, form.name) !== undefined;
  return (
    <Dialog
      title={isRevision ? 'Revise your answer' : 'Your answer'}
      wide
      onClose={onClose}
      error={save.error}
      aside={<span className="muted small">{lacks}</span>}
      submit={{
        label: 'Submit',
        isDisabled: !input || save.isPending,
        onSubmit: () => input && save.mutate({ ...input, idempotencyKey }),
      }}
    >
      {challenge.status !== 'open' && (
        <Notice tone="warn">The deadline has passed. An answer sent now is kept, marked late and never scored.</Notice>
      )}
      <p className="muted">{challenge.ruleInWords.find(({ term }) => term === 'Outcome')?.text}</p>
      <AnswerFields rule={challenge.rule} bind={bind} />
      {isRevision && (
        <TextField
          label="Reason for the revision"
          hint="Your earlier answer stays in the ledger."
          {...bind('reason')}
        />
      )}
      <TextArea label="Rationale" rows={3} placeholder="Why?" {...bind('rationale')} />
      <div className="columns">
        <TextArea label="Sources" rows={2} placeholder="An address or a title to a line" {...bind('sources')} />
        <TextArea label="Assumptions" rows={2} placeholder="One to a line" {...bind('assumptions')} />
      </div>
      <div className="columns">
        <TextField label="Base rate, in percent" inputMode="decimal" {...bind('baseRate')} />
        <TextField label="Reference class" placeholder="Of which cases is this one?" {...bind('referenceClass')} />
        <TextField label="Submit as" maxLength={80} {...bind('name')} />
      </div>
    </Dialog>
  );
}
