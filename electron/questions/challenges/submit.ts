import { hash } from 'node:crypto';
import type { SubmissionInput, SubmissionReceipt } from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { countOf } from '../../../shared/model/format.ts';
import { MINUTE, toMillis } from '../../../shared/model/time.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { intentOf } from '../../ledger/projections/challenges.ts';
import { wasSeen } from '../../ledger/seen.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import { CHALLENGE_SETTINGS } from './settings.ts';
import { type Challenge, ChallengeError, findChallenge, settlementOf } from './store.ts';
import { seenKey } from './visibility.ts';

/** The id of a forecaster's entry, or a person or agent by name, who is recorded with their first submission. */
export type Submitter = string | { name: string; type: 'person' | 'agent' };

/** Returns the id of the forecaster's entry. */
export function ensureEntrant(tx: Transaction, who: Exclude<Submitter, string>, written: Stamp): string {
  const sql = 'SELECT seq FROM forecasters WHERE signer = ? AND name = ? AND type = ? ORDER BY seq DESC';
  const known = tx.get<{ seq: number }>(sql, written.author, who.name, who.type);
  return known ? idAt(tx, known.seq) : tx.append('forecaster', { name: who.name, type: who.type, written }).id;
}

function receiptFor(db: Reader, seq: number): SubmissionReceipt {
  const { id, body } = readEntry(db, seq, 'submission');
  const late = db.get('SELECT 1 FROM submissions WHERE seq = ? AND late', seq) !== undefined;
  return { id, challenge: body.challenge, at: body.written.at, late, revises: body.revises?.id ?? null };
}

/** A changed answer that misses the deadline is no retry of one that made it: it is kept, as late. */
function refuseSilentRetry(
  db: Reader,
  challenge: Challenge,
  forecaster: number,
  input: SubmissionInput,
  at: number,
): void {
  const { duplicateMinutes } = readSetting(db, CHALLENGE_SETTINGS);
  const sql =
    'SELECT seq, late FROM submissions WHERE challenge = ? AND forecaster = ? AND intent = ? AND abs(made_at - ?) < ?';
  const isLate = at >= toMillis(challenge.body.deadline);
  const intent = intentOf(challenge.id, input.sources);
  const twin = db
    .all<{ seq: number; late: number }>(sql, challenge.seq, forecaster, intent, at, duplicateMinutes * MINUTE)
    .find(
      ({ seq, late }) =>
        Boolean(late) === isLate ||
        canonicalJson(readEntry(db, seq, 'submission').body.answer) === canonicalJson(input.answer),
    );
  if (!twin) return;
  throw new ChallengeError(
    'duplicate',
    `This repeats submission ${idAt(db, twin.seq).slice(0, 8)}, made on the same sources within ${countOf(duplicateMinutes, 'minute')}. To revise it, give a reason.`,
  );
}

/** The window shows every person's answer, and the Runs screen a model's raw reply, so either rules it out. */
function isBlind(db: Reader, challenge: Challenge, forecaster: number, at: number): boolean {
  const others = `SELECT 1 FROM submissions s JOIN forecasters f ON f.seq = s.forecaster
    WHERE challenge = ? AND type IN ('person', 'model') AND forecaster <> ?`;
  const isSealed = at < toMillis(challenge.body.deadline) && !wasSeen(db, seenKey(challenge));
  return isSealed && !db.get(others, challenge.seq, forecaster);
}

/** Writes a submission inside a transaction that is already open, and returns its seq. */
export function recordSubmission(
  tx: Transaction,
  input: SubmissionInput,
  { forecaster, attempts, written }: Pick<Body<'submission'>, 'forecaster' | 'attempts' | 'written'>,
): number {
  const challenge = findChallenge(tx, input.challenge);
  const entrant = readEntry(tx, forecaster, 'forecaster');
  const at = toMillis(written.at);
  const sql =
    'SELECT seq FROM submissions WHERE challenge = ? AND forecaster = ? AND made_at <= ? ORDER BY made_at DESC, seq DESC';
  const previous = tx.get<{ seq: number }>(sql, challenge.seq, entrant.seq, at);
  return tx.append('submission', {
    challenge: challenge.id,
    forecaster,
    answer: input.answer,
    rationale: input.rationale ? tx.putBlob(input.rationale, 'private') : undefined,
    sources: input.sources?.length ? input.sources : undefined,
    baseRate: input.baseRate,
    assumptions: input.assumptions?.length ? input.assumptions : undefined,
    blind: entrant.body.type === 'person' && isBlind(tx, challenge, entrant.seq, at) ? true : undefined,
    attempts,
    revises: previous && { id: idAt(tx, previous.seq), reason: input.reason },
    written,
  }).seq;
}

function hashOf(sent: SubmissionInput): string {
  try {
    return hash('sha256', canonicalJson(sent), 'hex');
  } catch (error) {
    throw new UserError(`Not a valid submission: ${messageOf(error)}`);
  }
}

/** The submission that this key was first used for, if any. */
function firstUse(db: Reader, forecaster: number, key: string, request: string): number | undefined {
  const sql = 'SELECT request, submission FROM idempotency_keys WHERE forecaster = ? AND key = ?';
  const first = db.get<{ request: string; submission: number }>(sql, forecaster, key);
  if (first && first.request !== request) {
    throw new ChallengeError('conflict', 'This idempotency key was already used for a different submission.');
  }
  return first?.submission;
}

/** Take `written` from `ledger.stamp()` as soon as the whole submission has arrived. */
export function submit(
  ledger: Ledger,
  who: Submitter,
  input: SubmissionInput,
  written: Stamp,
): Promise<{ receipt: SubmissionReceipt; replayed: boolean }> {
  const { idempotencyKey: key, ...sent } = input;
  return ledger.write((tx) => {
    const request = hashOf(sent);
    const forecaster = readEntry(tx, typeof who === 'string' ? who : ensureEntrant(tx, who, written), 'forecaster');
    const first = key === undefined ? undefined : firstUse(tx, forecaster.seq, key, request);
    if (first !== undefined) return { receipt: receiptFor(tx, first), replayed: true };

    const challenge = findChallenge(tx, input.challenge);
    const isCancelled = settlementOf(tx, challenge)?.body.status === 'cancelled';
    if (isCancelled) throw new ChallengeError('cancelled', 'This challenge was cancelled.');
    if (!input.reason) refuseSilentRetry(tx, challenge, forecaster.seq, input, toMillis(written.at));
    const seq = recordSubmission(tx, input, { forecaster: forecaster.id, written });
    if (key !== undefined)
      tx.run('INSERT INTO idempotency_keys VALUES (?, ?, ?, ?)', forecaster.seq, key, request, seq);
    return { receipt: receiptFor(tx, seq), replayed: false };
  });
}
