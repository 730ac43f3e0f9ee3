import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { NewQuestion, QuestionKind, Understood } from '../../../shared/contract/questions.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { QUESTION_KINDS } from '../../../shared/presentation/question-words.ts';
import { choicesOf, Segmented } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { api, client, useTeammate } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { usePreferences } from '../../state/preferences.ts';
import { toast } from '../../state/toasts.ts';
import { PrivacyChoice, timeZone } from './parts.tsx';

const KINDS = choicesOf(QUESTION_KINDS);

interface Values {
  line: string;
  /** Null until the user overrules what the line suggests. */
  kind: QuestionKind | null;
  isPrivate: boolean;
  nonce: string;
}

function Problem({ children }: { children: string }): ReactElement {
  return <span className="strong">{children}</span>;
}

function Reading({ read, kind, name }: { read?: Understood; kind: QuestionKind; name: string }): ReactElement {
  const { title, byInWords, byProblem, probability = null, probabilityProblem } = read ?? {};
  const hint = (text: string): ReactElement => <span className="muted">{text}</span>;
  const noForecast = kind === 'yes-no' ? 'None yet. End the line with one, such as 80%.' : 'Drawn on its page, next.';
  return (
    <div role="status" aria-label="How it is read">
      <Facts>
        <Fact name="Question">{title || hint('None yet.')}</Fact>
        <Fact name="By">
          {byProblem ? (
            <Problem>{byProblem}</Problem>
          ) : (
            (byInWords ?? hint('No date yet. Write one such as “by Friday”, in the question or after it.'))
          )}
        </Fact>
        <Fact name="Forecast">
          {probabilityProblem ? (
            <Problem>{probabilityProblem}</Problem>
          ) : probability === null ? (
            hint(noForecast)
          ) : (
            `${formatPercent(probability)}, as ${name}`
          )}
        </Fact>
      </Facts>
    </div>
  );
}

/** It has one field, so that Enter saves it. */
export function NewQuestionDialog(): ReactElement {
  const start = (): Values => ({
    line: '',
    kind: null,
    isPrivate: true,
    nonce: crypto.randomUUID().replaceAll('-', ''),
  });
  const form = useForm('new question', start, ['nonce']);
  const { line, isPrivate, nonce } = form.values;
  const remembered = usePreferences(({ ownName }) => ownName);
  const name = useTeammate()?.name ?? remembered;
  const reading = useQuery(
    api.questions.understand.queryOptions({
      input: { line, timeZone: timeZone() },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const kind = form.values.kind ?? reading.data?.kind ?? 'yes-no';
  function read(): NewQuestion {
    const { title, by, probability = null, probabilityProblem } = reading.data ?? {};
    if (!title) throw new UserError('Type a question.');
    if (!by) throw new UserError('It needs a date.');
    if (probabilityProblem) throw new UserError('Correct the probability.');
    if (probability !== null && kind !== 'yes-no') throw new UserError('Only a yes/no question takes a probability.');
    return { title, by, kind, isPrivate, name, probability: probability ?? undefined, nonce, timeZone: timeZone() };
  }
  return (
    <FormDialog
      title="New question"
      label="Save"
      form={form}
      read={read}
      isDisabled={reading.isPlaceholderData}
      error={reading.error}
      onSubmit={(question) => client.questions.add(question)}
      onDone={({ id, title }) => {
        const open = (): void => go({ screen: 'event', id });
        if (kind === 'yes-no') toast(`Saved: ${title}`, 'plain', { label: 'Open', act: open });
        else open();
      }}
    >
      <form.Text
        name="line"
        label="Your question, its date and your probability"
        placeholder="Will the ferry run by Friday? 80%"
        maxLength={2000}
        autoFocus
      />
      <Reading read={reading.data} kind={kind} name={name} />
      <div className="row">
        <Segmented label="Its answer" value={kind} choices={KINDS} onChange={(chosen) => form.set({ kind: chosen })} />
      </div>
      <PrivacyChoice {...form.bind('isPrivate')} />
    </FormDialog>
  );
}
