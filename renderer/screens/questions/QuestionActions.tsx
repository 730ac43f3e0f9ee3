import { CircleCheck, Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import type { EventDetail } from '../../../shared/contract/events.ts';
import type { QuestionResolution } from '../../../shared/contract/questions.ts';
import { STAYS_OUT_OF_EXPORTS } from '../../../shared/presentation/question-words.ts';
import { DialogButton } from '../../components/Dialog.tsx';
import { choicesOf, Segmented } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { typedText } from '../challenges/ShapeFields.tsx';
import { PrivacyChoice, timeZone } from './parts.tsx';

interface Props {
  event: EventDetail;
}

const OUTCOMES = choicesOf<string>({ yes: 'Yes', no: 'No', void: 'Void' });

function ResolveDialog({ event: { key, title, status, shaped } }: Props): ReactElement {
  const isCorrection = status === 'resolved';
  const form = useForm(`resolution ${key}`, { outcome: '', reason: '' });
  const { outcome, reason } = form.values;
  const read = (): QuestionResolution => ({
    event: key,
    outcome: typedText(outcome, 'the outcome'),
    reason: isCorrection ? typedText(reason, 'the reason') : reason,
    timeZone: timeZone(),
  });
  const isDate = shaped?.rule.shape === 'number' && shaped.rule.isDate;
  return (
    <FormDialog
      title={isCorrection ? 'Correct the outcome' : 'Resolve'}
      label={isCorrection ? 'Correct' : 'Resolve'}
      aside={isCorrection ? 'The earlier outcome stays in the ledger.' : 'It will take no more forecasts.'}
      form={form}
      read={read}
      onSubmit={(resolution) => client.questions.resolve(resolution)}
    >
      <p className="strong">{title}</p>
      {shaped ? (
        <form.Text
          name="outcome"
          label="Outcome"
          hint={`${isDate ? 'A day, such as yesterday or 15 March' : 'A number'}, or void to leave it unscored.`}
          autoFocus
        />
      ) : (
        <div className="row">
          <Segmented label="Outcome" choices={OUTCOMES} {...form.bind('outcome')} />
          <span className="muted small">A void question is not scored.</span>
        </div>
      )}
      <form.Text name="reason" label={isCorrection ? 'Reason for the correction' : 'How you know (optional)'} />
    </FormDialog>
  );
}

function EditDialog({ event }: Props): ReactElement {
  const form = useForm(`question ${event.key}`, {
    title: event.title,
    details: event.criteria ?? '',
    by: '',
    isPrivate: event.own?.isPrivate ?? true,
  });
  const { title, details, by, isPrivate } = form.values;
  return (
    <FormDialog
      title="Edit the question"
      label="Save"
      aside="Earlier wordings stay in the ledger."
      form={form}
      read={() => ({ event: event.key, title: typedText(title, 'the question'), details, isPrivate })}
      onSubmit={(change) => client.questions.amend({ ...change, by: by.trim() || undefined, timeZone: timeZone() })}
      onDone={({ isExported, byInWords }) => {
        if (by.trim()) toast(`It is now due by ${byInWords}.`);
        if (!isPrivate && !isExported) toast(STAYS_OUT_OF_EXPORTS);
      }}
    >
      <form.Text name="title" label="Question" maxLength={500} autoFocus />
      <form.Area name="details" label="Details" rows={3} placeholder="What counts, where the question does not say" />
      {event.status !== 'resolved' && (
        <form.Text
          name="by"
          label="New date"
          placeholder="Friday, 15 March, in 2 weeks"
          hint={`Left empty, it stays ${formatMoment(event.scheduledClose)}.`}
        />
      )}
      <PrivacyChoice {...form.bind('isPrivate')} />
    </FormDialog>
  );
}

/** What only the author of a question can do. */
export function QuestionActions({ event }: Props): ReactElement {
  return (
    <>
      <DialogButton writes="forecaster" look="quiet" icon={Pencil} dialog={<EditDialog event={event} />}>
        Edit
      </DialogButton>
      <DialogButton writes icon={CircleCheck} dialog={<ResolveDialog event={event} />}>
        {event.status === 'resolved' ? 'Correct the outcome' : 'Resolve'}
      </DialogButton>
    </>
  );
}
