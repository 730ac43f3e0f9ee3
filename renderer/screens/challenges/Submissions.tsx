import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { type ChallengeDetail, POINTS_CAVEAT, type SubmissionView } from '../../../shared/contract/challenges.ts';
import { countOf, formatFixed, formatPercent } from '../../../shared/model/format.ts';
import { CHALLENGE_METRICS } from '../../../shared/presentation/challenge-records.ts';
import { answerInWords, consensusInWords, scoreInWords } from '../../../shared/presentation/challenge-words.ts';
import { AttemptDialog } from '../../components/AttemptDialog.tsx';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Explain } from '../../components/Explain.tsx';
import { Card, Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Rationale } from '../../components/Rationale.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { EntrantName, labelOf, WholeButton } from './parts.tsx';

function Status({ submission: { status, blind } }: { submission: SubmissionView }): ReactElement {
  return (
    <span className="row">
      {status === 'counts' && <Badge tone="good">In time</Badge>}
      {status === 'revised' && <Badge explain="A later answer before the deadline counts instead.">Revised</Badge>}
      {status === 'late' && (
        <Badge tone="warn" explain="Stamped at or after the deadline. It is kept and never scored.">
          Late
        </Badge>
      )}
      {blind && (
        <Badge tone="accent" explain="No other answer could be read in this app when it was written.">
          Blind
        </Badge>
      )}
    </span>
  );
}

function SubmissionDialog({ submission, onClose }: { submission: SubmissionView; onClose: () => void }): ReactElement {
  const { forecaster, answer, at, rationale, sources, baseRate, assumptions, revises, attempts, id } = submission;
  const [showsCalls, setShowsCalls] = useState(false);
  const links = sources.map(({ title, url }, index) => (
    <div key={index}>
      <OutsideLink url={url}>{title ?? url}</OutsideLink>
    </div>
  ));
  return (
    <Dialog title={`${labelOf(forecaster)}: ${answerInWords(answer)}`} onClose={onClose}>
      {rationale ? <Rationale text={rationale} sources={[]} /> : <p className="muted">No rationale was given.</p>}
      <Facts
        items={[
          ['Stamped', <Time key="at" at={at} />],
          ['Score', submission.score && scoreInWords(submission.score)],
          ['Revised because', revises && (revises.reason ?? 'No reason was given.')],
          ['Sources', links.length > 0 && links],
          ['Base rate', baseRate && `${formatPercent(baseRate.probability)} of ${baseRate.referenceClass}`],
          ['Assumptions', assumptions.length > 0 && assumptions.join('; ')],
          ['Entry', <code key="id">{id}</code>],
        ]}
      />
      {attempts.length > 0 && (
        <div className="row">
          <Button onPress={() => setShowsCalls(true)}>Prompt and raw reply</Button>
        </div>
      )}
      {showsCalls && <AttemptDialog attempts={attempts} onClose={() => setShowsCalls(false)} />}
    </Dialog>
  );
}

const COLUMNS: Column<SubmissionView>[] = [
  { header: 'Forecaster', cell: ({ forecaster }) => <EntrantName entrant={forecaster} /> },
  { header: 'Answer', cell: ({ answer }) => <WholeButton text={answerInWords(answer)} /> },
  { header: 'Stamped', cell: ({ at }) => <Time at={at} /> },
  { header: 'Status', cell: (submission) => <Status submission={submission} /> },
];

function scoreColumns({ rule, submissions }: ChallengeDetail): Column<SubmissionView>[] {
  return CHALLENGE_METRICS[rule.shape]
    .filter(({ field }) => submissions.some(({ score }) => score && score[field] !== null))
    .map(({ field, name, digits, meaning }) => ({
      header: <Explain text={meaning}>{name}</Explain>,
      right: true,
      cell: ({ score }) => formatFixed(score?.[field] ?? null, digits),
    }));
}

/** Those with no score keep their order, after the rest. */
function bestFirst(submissions: SubmissionView[]): SubmissionView[] {
  const lossOf = ({ score }: SubmissionView): number =>
    score ? (score.points === null ? (score.brier ?? 0) : -score.points) : Number.MAX_VALUE;
  return submissions.toSorted((a, b) => lossOf(a) - lossOf(b));
}

export function Submissions({ challenge }: { challenge: ChallengeDetail }): ReactElement {
  const { id, submissions, sealed, consensus, status, rule, entrants } = challenge;
  const [opened, setOpened] = useState<SubmissionView>();
  const unseal = useMutation(api.challenges.unseal.mutationOptions());
  const isScored = status === 'settled';
  return (
    <Card
      title="Submissions"
      about={countOf(entrants, 'entrant')}
      flush
      footer={isScored && rule.shape === 'direction' && submissions.length > 0 && POINTS_CAVEAT}
    >
      {consensus && <p className="card-body numeric">{consensusInWords(consensus)}</p>}
      {sealed > 0 && (
        <div className="card-body">
          <Notice
            action={
              <Button writes onPress={() => unseal.mutate({ id })}>
                Unseal
              </Button>
            }
          >
            {countOf(sealed, 'answer is', 'answers are')} sealed until the deadline. If you look, none of your later
            answers is marked blind.
          </Notice>
        </div>
      )}
      {sealed + submissions.length === 0 && (
        <p className="card-body muted">
          {status === 'open' && !challenge.merged
            ? 'Nobody has answered yet. Give your own answer, ask models, or let an agent submit one.'
            : 'Nobody answered.'}
        </p>
      )}
      {submissions.length > 0 && (
        <Table
          label="Submissions"
          columns={[...COLUMNS, ...scoreColumns(challenge)]}
          rows={bestFirst(submissions)}
          keyOf={(row) => row.id}
          onOpen={setOpened}
          maxHeight={420}
        />
      )}
      {opened && <SubmissionDialog submission={opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}
