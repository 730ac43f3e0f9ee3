import type { ReactElement, ReactNode } from 'react';
import type { ChallengeView } from '../../../shared/contract/events.ts';
import { countOf } from '../../../shared/model/format.ts';
import { resultInWords } from '../../../shared/presentation/challenge-words.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { ActionButton } from '../../components/Button.tsx';
import { Dialog, DialogButton } from '../../components/Dialog.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Query } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api, client } from '../../state/api.ts';
import { SettleDialog } from './EndDialogs.tsx';

function EvidenceDialog({ id }: { id: string }): ReactElement {
  return (
    <Dialog title="Evidence" wide>
      <Query of={api.challenges.evidence.queryOptions({ input: { id } })} what="the evidence">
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
      </Query>
    </Dialog>
  );
}

type Props = { challenge: ChallengeView };

function Result({ challenge }: Props): ReactNode {
  const { id, status, source, settlement, replaced, merged } = challenge;
  if (!settlement) return null;
  const { at, by, how, correction } = settlement;
  const actions = (
    <>
      {status === 'settled' && source.kind === 'manual' && !merged && (
        <DialogButton writes dialog={<SettleDialog challenge={challenge} />}>
          Correct
        </DialogButton>
      )}
      {(status === 'settled' || by === 'rule') && (
        <DialogButton dialog={<EvidenceDialog id={id} />}>Evidence</DialogButton>
      )}
    </>
  );
  return (
    <Card title="Result" about={<Time at={at} />} actions={actions}>
      <Facts>
        <Fact name={status === 'settled' ? 'Outcome' : 'Reason'}>
          <span className="strong numeric">{resultInWords(settlement)}</span>
        </Fact>
        <Fact name="How">{how}</Fact>
        <Fact name="Corrected">
          {correction && `${correction} (earlier: ${replaced.map(resultInWords).join(', then ')})`}
        </Fact>
      </Facts>
    </Card>
  );
}

function Waiting({ challenge }: Props): ReactNode {
  const { id, status, source, waiting, merged, settlesAt } = challenge;
  if (merged) return <Notice>Another workspace published this challenge. It is answered and settled there.</Notice>;
  if (status === 'locked')
    return (
      <Notice>
        The deadline has passed. It can be settled from <Time at={settlesAt} />.
      </Notice>
    );
  if (status !== 'due') return null;
  const isManual = source.kind === 'manual';
  const action = isManual ? (
    <DialogButton writes dialog={<SettleDialog challenge={challenge} />}>
      Settle by hand
    </DialogButton>
  ) : (
    <ActionButton act={() => client.challenges.settle({ id })}>Settle now</ActionButton>
  );
  const failure = waiting && `No value after ${countOf(waiting.tries, 'try', 'tries')}. ${waiting.problem}`;
  return (
    <Notice tone="warn" action={action}>
      {isManual ? 'This challenge waits for a person to settle it.' : (failure ?? 'Its source is about to be read.')}
    </Notice>
  );
}

/** How a challenge came out, or what it waits for. */
export function Settlement({ challenge }: Props): ReactElement {
  return (
    <>
      <Waiting challenge={challenge} />
      <Result challenge={challenge} />
    </>
  );
}
