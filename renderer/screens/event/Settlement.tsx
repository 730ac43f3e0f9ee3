import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { ChallengeView } from '../../../shared/contract/events.ts';
import { countOf } from '../../../shared/model/format.ts';
import { resultInWords } from '../../../shared/presentation/challenge-words.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { DialogButton } from '../../components/FormDialog.tsx';
import { Card, Facts } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Loaded } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { SettleDialog } from './EndDialogs.tsx';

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

interface Props {
  challenge: ChallengeView;
  onByHand: () => void;
}

function Result({ challenge: { id, status, source, settlement, replaced, merged }, onByHand }: Props): ReactNode {
  if (!settlement) return null;
  const { at, by, how, correction } = settlement;
  const actions = (
    <>
      {status === 'settled' && source.kind === 'manual' && !merged && (
        <Button writes onPress={onByHand}>
          Correct
        </Button>
      )}
      {(status === 'settled' || by === 'rule') && (
        <DialogButton dialog={(close) => <EvidenceDialog id={id} onClose={close} />}>Evidence</DialogButton>
      )}
    </>
  );
  return (
    <Card title="Result" about={<Time at={at} />} actions={actions}>
      <Facts
        items={[
          [
            status === 'settled' ? 'Outcome' : 'Reason',
            <span key="result" className="strong numeric">
              {resultInWords(settlement)}
            </span>,
          ],
          ['How', how],
          ['Corrected', correction && `${correction} (earlier: ${replaced.map(resultInWords).join(', then ')})`],
        ]}
      />
    </Card>
  );
}

function Waiting({ challenge: { id, status, source, waiting, merged, settlesAt }, onByHand }: Props): ReactNode {
  const settle = useMutation(api.challenges.settle.mutationOptions());
  if (merged) return <Notice>Another workspace published this challenge. It is answered and settled there.</Notice>;
  if (status === 'locked')
    return (
      <Notice>
        The deadline has passed. It can be settled from <Time at={settlesAt} />.
      </Notice>
    );
  if (status !== 'due') return null;
  if (source.kind === 'manual') {
    return (
      <Notice
        tone="warn"
        action={
          <Button writes onPress={onByHand}>
            Settle by hand
          </Button>
        }
      >
        This challenge waits for a person to settle it.
      </Notice>
    );
  }
  return (
    <Notice
      tone="warn"
      action={
        <Button writes isDisabled={settle.isPending} onPress={() => settle.mutate({ id })}>
          Settle now
        </Button>
      }
    >
      {waiting
        ? `No value after ${countOf(waiting.tries, 'try', 'tries')}. ${waiting.problem}`
        : 'Its source is about to be read.'}
    </Notice>
  );
}

/** How a challenge came out, or what it waits for. */
export function Settlement({ challenge }: { challenge: ChallengeView }): ReactElement {
  const [isSettling, setSettling] = useState(false);
  const props = { challenge, onByHand: () => setSettling(true) };
  return (
    <>
      <Waiting {...props} />
      <Result {...props} />
      {isSettling && <SettleDialog challenge={challenge} onClose={() => setSettling(false)} />}
    </>
  );
}
