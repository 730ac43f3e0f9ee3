import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Publication, TemplateView } from '../../../shared/contract/challenges.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { shape, shapeOf } from '../../../shared/shapes/index.ts';
import { Dialog, useClose } from '../../components/Dialog.tsx';
import { Select, TextField } from '../../components/Fields.tsx';
import { attempt, useForm } from '../../components/Form.tsx';
import { Card } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { api } from '../../state/api.ts';
import { draftOf, EMPTY_DRAFT, ruleFieldsOf } from './draft-form.ts';
import { openChallenge, RuleFacts } from './parts.tsx';
import { ShapeFields } from './ShapeFields.tsx';
import { SourceFields } from './SourceFields.tsx';

interface Props {
  asked: Publication | undefined;
  lacks?: string;
  children: ReactNode;
}

/** The fields first, then the rule in words: nothing is frozen that the user has not been shown. */
function Publishing({ asked, lacks, children }: Props): ReactElement {
  const [isReviewing, setReviewing] = useState(false);
  const close = useClose();
  const isShown = isReviewing || (asked !== undefined && 'template' in asked);
  const preview = useQuery(api.challenges.preview.queryOptions({ input: asked ?? skipToken }));
  const publish = useMutation(
    api.challenges.publish.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ id }) {
        close();
        openChallenge(id);
      },
    }),
  );
  const back = (
    <button type="button" className="link" onClick={() => setReviewing(false)}>
      Back to the form
    </button>
  );
  return (
    <Dialog
      title="Publish a challenge"
      wide
      error={(isShown && publish.error) || preview.error}
      aside={isReviewing ? back : <span className="muted small">{lacks}</span>}
      submit={{
        label: isShown ? 'Publish' : 'Review the rule',
        isDisabled: !preview.isSuccess || publish.isPending,
        onSubmit: () => (isShown && asked ? publish.mutate(asked) : setReviewing(true)),
      }}
    >
      {!isReviewing && children}
      {isShown && preview.isSuccess && (
        <>
          <Card title={preview.data.title}>
            <RuleFacts words={preview.data.ruleInWords} />
          </Card>
          <Notice>Publishing freezes this rule. It can be cancelled before the deadline, and never changed.</Notice>
        </>
      )}
    </Dialog>
  );
}

export function TemplateDialog({ template }: { template: TemplateView }): ReactElement {
  const [releaseDay, setReleaseDay] = useState('');
  return (
    <Publishing asked={{ template: template.id, releaseDay: releaseDay || undefined }}>
      {template.takesReleaseDay && (
        <TextField
          label="Release day, if you know it"
          type="date"
          hint="From the calendar at bls.gov. With it, submissions stay open until 08:30 in New York that day. Without it, they close as the month ends."
          value={releaseDay}
          onChange={setReleaseDay}
        />
      )}
    </Publishing>
  );
}

export function PublishDialog(): ReactElement {
  const form = useForm(EMPTY_DRAFT);
  const { value: draft, lacks } = attempt(() => draftOf(form.values));
  const settings = useQuery(api.challenges.settings.queryOptions()).data;
  const lacksFredKey =
    form.values.source.kind === 'fred' && settings?.keys.some(({ feed, source }) => feed === 'fred' && !source);
  return (
    <Publishing asked={draft && { draft }} lacks={lacks}>
      <form.Text name="title" label="Question" autoFocus maxLength={500} />
      <div className="columns">
        <Select
          value={form.values.shape}
          onChange={(chosen) => form.set({ shape: chosen, rule: new Map() })}
          label="Shape"
          hint={shapeOf(form.values).display.hint}
          choices={shape.options.map((one) => [one, SHAPE_NAMES[one]])}
        />
        <form.Text name="deadline" label="Deadline, your time" hint="Answers close" type="datetime-local" />
        <form.Text name="settlesAt" label="Settles, your time" hint="The source is read" type="datetime-local" />
        <form.Text
          name="retryHours"
          label="Retry window, hours"
          hint="How long to wait for a value"
          inputMode="decimal"
          placeholder={settings?.retryHours.toString()}
        />
      </div>
      <SourceFields form={form} />
      {lacksFredKey && (
        <Notice tone="warn">FRED needs a free key. Enter one under Settings → Challenges before this settles.</Notice>
      )}
      <div className="columns">
        <ShapeFields fields={ruleFieldsOf(form.values)} {...form.bind('rule')} />
      </div>
      <form.Area name="details" label="Details" rows={2} placeholder="Anything else that decides the outcome" />
    </Publishing>
  );
}
