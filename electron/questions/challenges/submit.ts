import type { SubmissionInput, SubmissionReceipt } from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { QuestionError } from '../answers/error.ts';
import { type Entrant, type Receipt, recordAnswer, type Stated } from '../answers/record.ts';
import { type Challenge, findChallenge, settlementOf } from './store.ts';

export function recordSubmission(
  tx: Transaction,
  challenge: Challenge,
  who: Entrant,
  sent: Omit<SubmissionInput, 'challenge'>,
  written: Stamp,
): Receipt {
  const state = (): Stated => {
    if (settlementOf(tx, challenge)?.body.cancelled)
      throw new QuestionError('cancelled', 'This challenge was cancelled.');
    return { round: challenge.question, ...stateAnswer(challenge.terms.rule, sent.answer) };
  };
  return recordAnswer(tx, { event: getEvent(tx, challenge.seq), who, sent, written, state });
}

export function submit(
  ledger: Ledger,
  who: Entrant,
  sent: SubmissionInput,
  written: Stamp,
): Promise<{ receipt: SubmissionReceipt; replayed: boolean }> {
  return ledger.write((tx) => {
    const challenge = findChallenge(tx, sent.challenge);
    const { id, body, isReplay } = recordSubmission(tx, challenge, who, sent, written);
    const { at } = required(body.written, 'stamp');
    const late = at >= challenge.terms.deadline;
    return {
      receipt: { id, challenge: challenge.id, at, late, revises: body.revises?.id ?? null },
      replayed: isReplay,
    };
  });
}
