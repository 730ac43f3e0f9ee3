import type { SubmissionInput, SubmissionReceipt } from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { QuestionError } from '../answers/error.ts';
import { appendAnswer, type Entrant, recordAnswer, type Stated } from '../answers/record.ts';
import { type Challenge, findChallenge, settlementOf } from './store.ts';

function statedIn({ question, terms }: Challenge, { answer }: SubmissionInput): Stated {
  return { round: question, ...stateAnswer(terms.rule, answer) };
}

/** Writes a model's submission inside a transaction that is already open, and returns its seq. */
export function recordSubmission(
  tx: Transaction,
  sent: SubmissionInput,
  { forecaster, attempts, written }: { forecaster: string; attempts?: string[]; written: Stamp },
): number {
  const challenge = findChallenge(tx, sent.challenge);
  const event = getEvent(tx, challenge.seq);
  return appendAnswer(tx, { event, who: forecaster, sent, written }, { ...statedIn(challenge, sent), attempts });
}

export function submit(
  ledger: Ledger,
  who: Entrant,
  sent: SubmissionInput,
  written: Stamp,
): Promise<{ receipt: SubmissionReceipt; replayed: boolean }> {
  return ledger.write((tx) => {
    const challenge = findChallenge(tx, sent.challenge);
    const state = (): Stated => {
      if (settlementOf(tx, challenge)?.body.cancelled)
        throw new QuestionError('cancelled', 'This challenge was cancelled.');
      return statedIn(challenge, sent);
    };
    const { id, body, isReplay } = recordAnswer(tx, { event: getEvent(tx, challenge.seq), who, sent, written, state });
    const { at } = required(body.written, 'stamp');
    const late = at >= challenge.terms.deadline;
    return {
      receipt: { id, challenge: challenge.id, at, late, revises: body.revises?.id ?? null },
      replayed: isReplay,
    };
  });
}
