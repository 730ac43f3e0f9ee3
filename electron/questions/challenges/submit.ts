import { hash } from 'node:crypto';
import type { SubmissionInput, SubmissionReceipt } from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { messageOf, required, UserError } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { countOf } from '../../../shared/model/format.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { isWithinRetryWindow } from '../../ledger/intent.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import { CHALLENGE_SETTINGS } from './settings.ts';
import type { SubmissionRow } from './store.ts';
import { type Challenge, ChallengeError, entrantAt, findChallenge, settlementOf, submissionsTo } from './store.ts';

/** The id of a forecaster's entry, or a person or agent by name, who is recorded with their first submission. */
export type Submitter = string | { name: string; type: 'person' | 'agent' };

/** Returns the id of the forecaster's entry. */
export function ensureEntrant(tx: Transaction, who: Exclude<Submitter, string>, written: Stamp): string {
  const sql = 'SELECT seq FROM forecasters WHERE signer = ? AND name = ? AND type = ? ORDER BY seq DESC';
  const known = tx.get<{ seq: number }>(sql, written.author, who.name, who.type);
  return known ? idAt(tx, known.seq) : tx.append('forecaster', { name: who.name, type: who.type, written }).id;
}

function receiptFor(db: Reader, { id: challenge, terms }: Challenge, seq: number): SubmissionReceipt {
  const { id, body } = readEntry(db, seq, 'forecast');
  const { at } = required(body.written, 'stamp');
  return { id, challenge, at, late: at >= terms.deadline, revises: body.revises?.id ?? null };
}

function sourcesKey({ sources = [] }: Pick<Forecast, 'sources'>): string {
  return JSON.stringify([...new Set(sources.map(({ url, title }) => url ?? title ?? ''))].sort());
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
  const isLate = at >= toMillis(challenge.terms.deadline);
  const twin = submissionsTo(db, challenge).find((row) => {
    if (row.forecaster !== forecaster || !isWithinRetryWindow(db, Math.min(row.madeAt, at), Math.max(row.madeAt, at)))
      return false;
    const { body } = readEntry(db, row.seq, 'forecast');
    const isSame = Boolean(row.late) === isLate || canonicalJson(body.answer) === canonicalJson(input.answer);
    return isSame && sourcesKey(body) === sourcesKey(input);
  });
  if (!twin) return;
  throw new ChallengeError(
    'duplicate',
    `This repeats submission ${idAt(db, twin.seq).slice(0, 8)}, made on the same sources within ${countOf(duplicateMinutes, 'minute')}. To revise it, give a reason.`,
  );
}

/** The window shows every person's answer, and the Runs screen a model's raw reply, so either rules it out. */
function isBlind(db: Reader, challenge: Challenge, forecaster: number, at: number): boolean {
  const isShown = (row: SubmissionRow): boolean =>
    row.forecaster !== forecaster && ['person', 'model'].includes(entrantAt(db, row.forecaster).type);
  return isHiddenAt(db, getEvent(db, challenge.seq), at) && !submissionsTo(db, challenge).some(isShown);
}

/** Writes a submission inside a transaction that is already open, and returns its seq. */
export function recordSubmission(
  tx: Transaction,
  input: SubmissionInput,
  { forecaster, attempts, written }: { forecaster: string; attempts?: string[]; written: Stamp },
): number {
  const challenge = findChallenge(tx, input.challenge);
  const entrant = readEntry(tx, forecaster, 'forecaster');
  const at = toMillis(written.at);
  const previous = submissionsTo(tx, challenge).findLast((row) => row.forecaster === entrant.seq && row.madeAt <= at);
  return tx.append('forecast', {
    round: challenge.question,
    forecaster,
    ...stateAnswer(challenge.terms.rule, input.answer),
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
  const sql = 'SELECT request, forecast FROM idempotency_keys WHERE forecaster = ? AND key = ?';
  const first = db.get<{ request: string; forecast: number }>(sql, forecaster, key);
  if (first && first.request !== request) {
    throw new ChallengeError('conflict', 'This idempotency key was already used for a different submission.');
  }
  return first?.forecast;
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
    const challenge = findChallenge(tx, input.challenge);
    if (first !== undefined) return { receipt: receiptFor(tx, challenge, first), replayed: true };
    if (settlementOf(tx, challenge)?.body.cancelled)
      throw new ChallengeError('cancelled', 'This challenge was cancelled.');
    if (!input.reason) refuseSilentRetry(tx, challenge, forecaster.seq, input, toMillis(written.at));
    const seq = recordSubmission(tx, input, { forecaster: forecaster.id, written });
    if (key !== undefined)
      tx.run('INSERT INTO idempotency_keys VALUES (?, ?, ?, ?)', forecaster.seq, key, request, seq);
    return { receipt: receiptFor(tx, challenge, seq), replayed: false };
  });
}
