import { Check, Minus, TriangleAlert, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { BundleVerification, CheckedCheckpoint } from '../../../shared/contract/bundles.ts';
import { parseCheckpoints } from '../../../shared/proofs/checkpoint.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { cautionsOn, changedOutcomesInWords, isEvidence } from '../../../shared/presentation/bundle-words.ts';
import { LEADERBOARD } from '../../../shared/presentation/score-tables.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { TextArea } from '../../components/Fields.tsx';
import { useForm } from '../../components/Form.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { Notice, Notices } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { Contents } from './Contents.tsx';
import { Part, Sentences, ShortKey, Timestamp } from './parts.tsx';

const MARKS = { passed: Check, unconfirmed: TriangleAlert, failed: X, skipped: Minus };

const CHECKPOINT_COLUMNS: Column<CheckedCheckpoint>[] = [
  { header: 'From', cell: ({ from }) => (from === 'reader' ? 'You' : 'The bundle') },
  { header: 'Signed', cell: ({ signed }) => <Time at={signed.signedAt} /> },
  {
    header: 'Result',
    cell: (checkpoint) => {
      if (!checkpoint.matches) return <Badge tone="bad">No match</Badge>;
      if (isEvidence(checkpoint)) return <Badge tone="good">Matches</Badge>;
      return (
        <Badge explain="It matches, but proves no time: it came in the bundle, with no trusted timestamp.">
          Matches, no timestamp
        </Badge>
      );
    },
  },
  { header: 'Forecasts', right: true, cell: ({ forecasts }) => formatCount(forecasts) },
  { header: 'Timestamp', cell: ({ timestamp }) => <Timestamp check={timestamp} /> },
];

const SCORE_COLUMNS = (['forecaster', 'provenance', 'events', 'brier', 'verdict'] as const).map(
  (key) => LEADERBOARD[key],
);

function Verdict({ verification }: { verification: BundleVerification }): ReactElement {
  const { ok, confirmed, problems, checkpoints } = verification;
  if (confirmed)
    return <Notice tone="good">This bundle verifies. Nothing in it has changed since it was signed.</Notice>;
  if (ok) {
    return (
      <Notice tone="warn">
        <span className="strong">This bundle verifies, but not all of it is confirmed.</span> Its entries are sound, and
        the scores below were worked out here. See what was checked.
      </Notice>
    );
  }
  const isPastedUnmatched = checkpoints.some(({ from, matches }) => from === 'reader' && !matches);
  const [first, ...others] = problems.map(({ message }) => message);
  return (
    <>
      <Notice tone="bad">
        <span className="strong">This bundle does not verify.</span> {first}
      </Notice>
      {others.length > 0 && <Sentences lines={others} />}
      <p className="muted">
        Do not rely on it. Tell its sender what failed, and ask for a new one.
        {isPastedUnmatched && ' If you pasted the wrong checkpoint, clear it and match again.'}
      </p>
    </>
  );
}

interface VerificationProps {
  verification: BundleVerification;
  children?: ReactNode;
}

/** Of a bundle that fails, nothing is shown as a fact. `children` stand with the checkpoints. */
export function Verification({ verification, children }: VerificationProps): ReactElement {
  const { ok, signed, otherSigners, checks, checkpoints, contents, scores, corrections, notProven } = verification;
  const passedOn = otherSigners.map(({ signer, entries }) => (
    <div key={signer}>
      {countOf(entries, 'entry', 'entries')} signed by <ShortKey value={signer} />
    </div>
  ));
  const readersFirst = checkpoints.toSorted((a, b) => Number(b.from === 'reader') - Number(a.from === 'reader'));
  return (
    <>
      <Verdict verification={verification} />
      {ok && <Notices tone="warn" texts={cautionsOn(contents)} />}
      <Facts>
        <Fact name={ok ? 'Signed by' : 'Claims the signer'}>
          <code>{signed.signer}</code>
        </Fact>
        <Fact name="Signer's clock">{ok && <Time at={signed.signedAt} />}</Fact>
        <Fact name="Passes on">{ok && passedOn.length > 0 && passedOn}</Fact>
        <Fact name="Outcomes">{ok && changedOutcomesInWords(verification.changedOutcomes).join(' ')}</Fact>
      </Facts>
      {(ok || checkpoints.length > 0) && (
        <Part title="Earlier checkpoints">
          {children}
          {checkpoints.length > 0 && (
            <Table boxed label="Checkpoints" maxHeight={180} columns={CHECKPOINT_COLUMNS} rows={readersFirst} />
          )}
        </Part>
      )}
      <div className="columns">
        <Part title="What was checked">
          <ul className="plain-list check-list">
            {checks.map(({ part, state, words }) => {
              const Mark = MARKS[state];
              return (
                <li key={part} className={state}>
                  <Mark role="img" aria-label={state} />
                  {words}
                </li>
              );
            })}
          </ul>
        </Part>
        {ok && (
          <Part title="What this does not prove">
            <Sentences lines={notProven} />
          </Part>
        )}
      </div>
      {ok && corrections.length > 0 && (
        <Part title="Where today's scoring differs">
          <Sentences lines={corrections} />
        </Part>
      )}
      {ok && <Contents contents={contents} />}
      {ok && scores && scores.rows.length > 0 && (
        <Part title="Scores, worked out anew">
          <Table boxed label="Scores" maxHeight={260} columns={SCORE_COLUMNS} rows={scores.rows} />
        </Part>
      )}
    </>
  );
}

interface OwnCheckpointProps {
  isBusy: boolean;
  onMatch: (texts: string[]) => void;
}

export function OwnCheckpoint({ isBusy, onMatch }: OwnCheckpointProps): ReactElement {
  const { value: text, onChange: setText } = useForm('held checkpoint', { text: '' }).bind('text');
  const [fault, setFault] = useState<string>();
  function match(): void {
    try {
      const isGiven = text.trim() !== '';
      if (isGiven) parseCheckpoints(text);
      setFault(undefined);
      onMatch(isGiven ? [text] : []);
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  return (
    <>
      <div className="row">
        <TextArea
          label="A checkpoint that you hold"
          layout="fill"
          isCode
          rows={2}
          placeholder="Paste a checkpoint that the signer sent you earlier, to learn what existed when you got it"
          value={text}
          onChange={setText}
        />
        <Button isDisabled={isBusy} onPress={match}>
          Match
        </Button>
      </div>
      {fault && <Notice tone="bad">{fault}</Notice>}
    </>
  );
}
