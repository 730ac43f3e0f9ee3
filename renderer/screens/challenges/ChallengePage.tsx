import { useMutation, useQuery } from '@tanstack/react-query';
import { Bot, PenLine } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { ChallengeDetail, SettlementView } from '../../../shared/contract/challenges.ts';
import { countOf } from '../../../shared/model/format.ts';
import { resultInWords, SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Card, Facts, Page } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import type { ScreenProps } from '../../components/Screen.tsx';
import { Loaded } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { usePreferences } from '../../state/preferences.ts';
import { RunBadge, RunProgress } from '../experiments/runs/RunProgress.tsx';
import { lastBy } from './answer-form.ts';
import { AskModels } from './AskModels.tsx';
import { CancelDialog, SettleDialog } from './EndDialogs.tsx';
import { RuleFacts, StatusBadge } from './parts.tsx';
import { Submissions } from './Submissions.tsx';
import { SubmitDialog } from './SubmitDialog.tsx';

type Overlay = 'submit' | 'ask' | 'settle' | 'cancel' | 'evidence';

interface Props {
  challenge: ChallengeDetail;
  open: (overlay: Overlay) => void;
}

function EvidenceDialog({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  const query = useQuery(api.challenges.evidence.queryOptions({ input: { id } }));
  return (
    <Dialog title="Evidence" wide onClose={onClose}>
      <Loaded query={query} what="the evidence">
        {(evidence) =>
          evidence.map(({ source, problem, text, hash }, index) => (
            <section key={index} className="stack tight">
              <h3>From {source}</h3>
              {problem && <Notice tone="warn">{problem}</Notice>}
              {text !== null && <RawText text={text} />}
              {hash && <code className="muted">{hash}</code>}
            </section>
          ))
        }
      </Loaded>
    </Dialog>
  );
}

function Result({
  challenge: { status, source, replaced, merged },
  settlement,
  open,
}: Props & { settlement: SettlementView }): ReactElement {
  const actions = (
    <>
      {status === 'settled' && source.kind === 'manual' && !merged && (
        <Button writes onPress={() => open('settle')}>
          Correct
        </Button>
      )}
      {(status === 'settled' || settlement.by === 'rule') && <Button onPress={() => open('evidence')}>Evidence</Button>}
    </>
  );
  return (
    <Card title="Result" about={<Time at={settlement.at} />} actions={actions}>
      <Facts
        items={[
          [
            status === 'settled' ? 'Outcome' : 'Reason',
            <span key="result" className="strong numeric">
              {resultInWords(settlement)}
            </span>,
          ],
          ['How', settlement.how],
          [
            'Corrected',
            settlement.correction &&
              `${settlement.correction} (earlier: ${replaced.map(resultInWords).join(', then ')})`,
          ],
        ]}
      />
    </Card>
  );
}

function Due({ challenge: { id, source, waiting }, open }: Props): ReactElement {
  const settle = useMutation(api.challenges.settle.mutationOptions());
  if (source.kind === 'manual') {
    return (
      <Notice
        tone="warn"
        action={
          <Button writes onPress={() => open('settle')}>
            Settle by hand
          </Button>
        }
      >
        This challenge waits for a person to settle it.
      </Notice>
    );
  }
  const tryNow = (
    <Button writes isDisabled={settle.isPending} onPress={() => settle.mutate({ id })}>
      Try now
    </Button>
  );
  return (
    <Notice tone="warn" action={tryNow}>
      {waiting
        ? `No value after ${countOf(waiting.tries, 'try', 'tries')}. ${waiting.problem}`
        : 'Its source is about to be read.'}
    </Notice>
  );
}

function Asking({ id }: { id: number }): ReactNode {
  const run = useQuery(api.runs.get.queryOptions({ input: { id, limit: 1 } })).data?.run;
  return (
    run && (
      <div className="row">
        <RunBadge run={run} />
        <RunProgress run={run} />
        <Button onPress={() => go({ screen: 'experiments', tab: 'runs', id: String(id) })}>Open the run</Button>
      </div>
    )
  );
}

function Actions({ challenge, open }: Props): ReactNode {
  const ownName = usePreferences((preferences) => preferences.ownName);
  return (
    challenge.status === 'open' &&
    !challenge.merged && (
      <>
        <Button writes icon={Bot} onPress={() => open('ask')}>
          Ask models
        </Button>
        <Button writes look="primary" icon={PenLine} onPress={() => open('submit')}>
          {lastBy(challenge, ownName) ? 'Revise' : 'Answer'}
        </Button>
      </>
    )
  );
}

function Detail({ challenge }: { challenge: ChallengeDetail }): ReactElement {
  const { id, title, status, rule, deadline, settlesAt, publishedAt, settlement, merged } = challenge;
  const [overlay, open] = useState<Overlay>();
  const [run, setRun] = useState<number>();
  const close = (): void => open(undefined);
  const about = (
    <span className="row wrap">
      <StatusBadge challenge={challenge} />
      <span>
        {SHAPE_NAMES[rule.shape]} · deadline <Time at={deadline} /> · settles <Time at={settlesAt} />
      </span>
    </span>
  );
  const cancel = (status === 'open' || status === 'due') && !merged && (
    <Button writes look="quiet" onPress={() => open('cancel')}>
      Cancel challenge
    </Button>
  );
  return (
    <Page title={title} about={about} actions={<Actions challenge={challenge} open={open} />}>
      {merged && <Notice>Another workspace published this challenge. It is answered and settled there.</Notice>}
      {status === 'locked' && !merged && (
        <Notice>
          The deadline has passed. It can be settled from <Time at={settlesAt} />.
        </Notice>
      )}
      {status === 'due' && !merged && <Due challenge={challenge} open={open} />}
      {settlement && <Result challenge={challenge} settlement={settlement} open={open} />}
      {run !== undefined && <Asking id={run} />}
      <Submissions challenge={challenge} />
      <Card
        title="Frozen rule"
        about={
          <>
            published <Time at={publishedAt} />
          </>
        }
        actions={cancel}
        footer={
          <>
            Id <code>{id}</code>
          </>
        }
      >
        <RuleFacts words={challenge.ruleInWords} />
      </Card>
      {overlay === 'submit' && <SubmitDialog challenge={challenge} onClose={close} />}
      {overlay === 'ask' && <AskModels challenges={[id]} onStarted={setRun} onClose={close} />}
      {overlay === 'settle' && <SettleDialog challenge={challenge} onClose={close} />}
      {overlay === 'cancel' && <CancelDialog challenge={challenge} onClose={close} />}
      {overlay === 'evidence' && <EvidenceDialog id={id} onClose={close} />}
    </Page>
  );
}

export function ChallengePage({ route: { id = '' } }: ScreenProps): ReactElement {
  const query = useQuery(api.challenges.get.queryOptions({ input: { id } }));
  return (
    <Loaded query={query} what="the challenge">
      {(challenge) => <Detail key={id} challenge={challenge} />}
    </Loaded>
  );
}
