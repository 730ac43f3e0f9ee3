import { hash } from 'node:crypto';
import type { AnswerNotes } from '../../../shared/contract/challenges.ts';
import type { Stamp, Standing } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { messageOf, required, UserError } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { isSamePerson } from '../../../shared/model/forecaster.ts';
import { countOf } from '../../../shared/model/format.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { isWithinRetryWindow, retryMinutes } from '../../ledger/intent.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { displayNameOf } from '../../ledger/queries/names.ts';
import { firstVariantOf } from '../../ledger/queries/variants.ts';
import { isHiddenAt, isUnseen, seenTogether, wasSeen } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { withOwnNonce } from '../../ledger/stamp.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { actingName, callerTest, isOwner } from '../../ledger/teammates.ts';
import { QuestionError } from './error.ts';

/** The id of a forecaster's entry, or a person or agent by name, who is recorded with their first answer. */
export type Entrant = string | { name: string; type: 'person' | 'agent' };

/** The part of a forecast that depends on the kind of question. */
export type Stated = Pick<Forecast, 'round' | 'context' | 'cites' | 'probabilities' | 'answer' | 'quantiles' | 'step'>;

interface Answer {
  event: EventRow;
  who: Entrant;
  /** All that was sent, so that its idempotency key can tell it from another. */
  sent: AnswerNotes;
  /** From `ledger.stamp()`, as soon as the whole answer has arrived. */
  written: Stamp;
  /** Throws if the answer does not fit its question. It is not asked of a replay. */
  state: () => Stated;
}

export interface Receipt extends Entry<'forecast'> {
  standing: Standing;
  isReplay: boolean;
}

/** Returns the id of the forecaster's entry. */
export function ensureEntrant(tx: Transaction, given: Entrant, written: Stamp): string {
  if (typeof given === 'string') return given;
  const who = given.type === 'person' ? { ...given, name: actingName(tx, given.name) } : given;
  const sql = 'SELECT seq, name FROM forecasters WHERE signer = ? AND type = ? ORDER BY seq';
  const known = tx
    .all<{ seq: number; name: string }>(sql, written.author, who.type)
    .find(({ name }) => (who.type === 'person' ? isSamePerson(name, who.name) : name === who.name));
  return known ? idAt(tx, known.seq) : tx.append('forecaster', { name: who.name, type: who.type, written }).id;
}

const ANSWERS = `FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN forecasters who ON who.seq = v.forecaster
  WHERE event = +? AND sample IS NULL AND study IS NULL`;

/** In the order of their stamps, which a wait for the write lock does not change. */
export function answersBy(db: Reader, event: EventRow, forecaster: number): { seq: number; madeAt: number }[] {
  return db.all(
    `SELECT f.seq, made_at AS madeAt ${ANSWERS} AND who.seq = ? ORDER BY made_at, f.seq`,
    event.seq,
    forecaster,
  );
}

function sourcesKey({ sources = [], cites = [] }: Pick<Forecast, 'sources' | 'cites'>): string {
  const names = [...sources.map(({ url, title }) => url ?? title ?? ''), ...cites.map(String)];
  return JSON.stringify([...new Set(names)].sort());
}

/** A changed answer that misses the close is no retry of one that made it: it is kept, as late. */
function isRetry(db: Reader, { event, sent, written }: Answer, stated: Stated, seq: number, madeAt: number): boolean {
  const at = toMillis(written.at);
  if (!isWithinRetryWindow(db, Math.min(madeAt, at), Math.max(madeAt, at))) return false;
  const { body } = readEntry(db, seq, 'forecast');
  const said = ({ answer, probabilities }: Stated): string => canonicalJson(answer ?? probabilities);
  const overlaps = stated.probabilities.some((value, index) => value !== null && body.probabilities[index] !== null);
  return (
    body.round === stated.round &&
    (stated.answer !== undefined || overlaps) &&
    (isOpenAt(event, madeAt) === isOpenAt(event, at) || said(body) === said(stated)) &&
    sourcesKey(body) === sourcesKey({ ...sent, ...stated })
  );
}

/** Nobody may retry in silence. Any other revision needs no reason. */
function requireReason(db: Reader, answer: Answer, stated: Stated, forecaster: number): void {
  const twin = answersBy(db, answer.event, forecaster).find((one) => isRetry(db, answer, stated, one.seq, one.madeAt));
  if (!twin) return;
  throw new QuestionError(
    'duplicate',
    `This repeats submission ${idAt(db, twin.seq).slice(0, 8)}, made on the same sources within ${countOf(retryMinutes(db), 'minute')}. To revise it, give a reason.`,
  );
}

/** On a sealed question, an answer typed at the same window is on its screen, and an owner can read a model's in its run. */
function isBlind(db: Reader, event: EventRow, forecaster: number, at: number): boolean {
  if (!event.sealed) return [event, ...seenTogether(db, [event.key])].every((one) => isUnseen(db, one));
  const isCaller = callerTest(db);
  const isShown = (seq: number): boolean => {
    const other = required(firstVariantOf(db, seq), 'variant');
    return other.type === 'model' ? isOwner(db) : isCaller(displayNameOf(other, false));
  };
  const others = db.column(
    `SELECT DISTINCT who.seq ${ANSWERS} AND who.seq != ? AND who.type IN ('person', 'model')`,
    event.seq,
    forecaster,
  );
  return isHiddenAt(db, event, at) && !wasSeen(db, event.key) && !others.some(isShown);
}

function append(tx: Transaction, answer: Answer, stated: Stated, forecaster: Entry<'forecaster'>): number {
  const { event, sent, written } = answer;
  const at = toMillis(written.at);
  const previous = answersBy(tx, event, forecaster.seq).findLast(({ madeAt }) => madeAt <= at);
  return tx.append('forecast', {
    forecaster: forecaster.id,
    ...stated,
    rationale: sent.rationale ? tx.putBlob(sent.rationale, 'private') : undefined,
    sources: sent.sources?.length ? sent.sources : undefined,
    baseRate: sent.baseRate,
    assumptions: sent.assumptions?.length ? sent.assumptions : undefined,
    modelVersion: sent.modelVersion,
    promptVersion: sent.promptVersion,
    blind: forecaster.body.type === 'person' && isBlind(tx, event, forecaster.seq, at) ? true : undefined,
    revises: previous && { id: idAt(tx, previous.seq), reason: sent.reason },
    written: withOwnNonce(written),
  }).seq;
}

function hashOf(sent: AnswerNotes): string {
  try {
    return hash('sha256', canonicalJson({ ...sent, idempotencyKey: undefined }), 'hex');
  } catch (error) {
    throw new UserError(`Not a valid submission: ${messageOf(error)}`);
  }
}

/** The forecast that this idempotency key has already given. */
export function sentUnderKey(
  db: Reader,
  forecaster: number,
  sent: AnswerNotes,
  request = hashOf(sent),
): number | undefined {
  const sql = 'SELECT request, forecast FROM idempotency_keys WHERE forecaster = ? AND key = ?';
  const first = db.get<{ request: string; forecast: number }>(sql, forecaster, sent.idempotencyKey ?? null);
  if (first && first.request !== request) {
    throw new QuestionError('conflict', 'This idempotency key was already used for a different submission.');
  }
  return first?.forecast;
}

/** A person's form keeps one nonce however often it is sent, which serves as a key whatever the form then holds. */
function formKey({ event, written }: Answer): string {
  return `form ${event.seq} ${written.nonce}`;
}

/** The forecast that this answer has already given. */
function firstSent(db: Reader, answer: Answer, forecaster: number, request: string): number | undefined {
  const sql = 'SELECT forecast FROM idempotency_keys WHERE forecaster = ? AND key = ?';
  return sentUnderKey(db, forecaster, answer.sent, request) ?? db.column(sql, forecaster, formKey(answer))[0];
}

function receiptFor(db: Reader, seq: number, isReplay: boolean): Receipt {
  const row = db.get<{ standing: Standing }>('SELECT standing FROM forecasts WHERE seq = ?', seq);
  return { ...readEntry(db, seq, 'forecast'), standing: required(row, 'forecast').standing, isReplay };
}

/** The one way that a person's or an agent's answer to any question is recorded. */
export function recordAnswer(tx: Transaction, answer: Answer): Receipt {
  const { who, sent, written } = answer;
  const request = hashOf(sent);
  const forecaster = readEntry(tx, ensureEntrant(tx, who, written), 'forecaster');
  const first = firstSent(tx, answer, forecaster.seq, request);
  if (first !== undefined) return receiptFor(tx, first, true);
  const stated = answer.state();
  if (!sent.reason) requireReason(tx, answer, stated, forecaster.seq);
  const seq = append(tx, answer, stated, forecaster);
  for (const key of [sent.idempotencyKey, forecaster.body.type === 'person' ? formKey(answer) : undefined])
    if (key !== undefined)
      tx.run('INSERT INTO idempotency_keys VALUES (?, ?, ?, ?)', forecaster.seq, key, request, seq);
  return receiptFor(tx, seq, false);
}
