import {
  type ChallengeSettings,
  type ChallengeStatus,
  challengeSettings,
  type Entrant,
} from '../../../shared/contract/challenges.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { CHALLENGE_NAMESPACE, isChallenge, makeEventKey, splitEventKey } from '../../../shared/model/event-key.ts';
import { HOUR, toMillis } from '../../../shared/model/time.ts';
import { type ChallengeTerms, challengeTermsOf } from '../../../shared/shapes/challenge.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { displayNameOf } from '../../ledger/queries/names.ts';
import { firstVariantOf } from '../../ledger/queries/variants.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Setting } from '../../ledger/settings.ts';
import type { Reader, SqlValue } from '../../ledger/sql.ts';
import { callerTest } from '../../ledger/teammates.ts';
import { QuestionError } from '../answers/error.ts';

export const CHALLENGE_SETTINGS: Setting<ChallengeSettings> = {
  name: 'challenges',
  schema: challengeSettings,
  initial: { duplicateMinutes: 10, retryHours: 72, recurring: [] },
};

/** A frozen, sealed question, read as the terms that it was published with. */
export interface Challenge {
  /** Its event's, its question's and its one round's. */
  seq: number;
  /** Its key without the namespace. */
  id: string;
  key: string;
  /** The id of its question's entry. */
  question: string;
  terms: ChallengeTerms;
  written: Stamp;
}

const IS_OWN = 'NOT EXISTS (SELECT 1 FROM origins, head WHERE origins.seq = events.seq AND signer != author)';

/** The challenges that this workspace published, for a query to add conditions to. */
export const OWN_CHALLENGES = `SELECT seq FROM events WHERE settles_at IS NOT NULL AND collection = '${CHALLENGE_NAMESPACE}'
  AND ${IS_OWN}`;

/** Likewise, those that its agents set themselves. */
export const ASKED_BY_AGENTS = `SELECT seq FROM events WHERE settles_at IS NOT NULL AND asked_by IS NOT NULL AND ${IS_OWN}`;

export function challengeAt(db: Reader, seq: number): Challenge {
  const { id: question, body } = readEntry(db, seq, 'question');
  const { event: key, written } = body;
  const terms = required(challengeTermsOf(body), 'challenge');
  return { seq, id: splitEventKey(key).outsideId, key, question, terms, written: required(written, 'stamp') };
}

export function challengesWhere(db: Reader, sql: string, ...values: SqlValue[]): Challenge[] {
  return db.all<{ seq: number }>(sql, ...values).map(({ seq }) => challengeAt(db, seq));
}

/** By its id, or by the start of one. */
export function findChallenge(db: Reader, id: string): Challenge {
  const key = isChallenge(id) ? id : makeEventKey(CHALLENGE_NAMESPACE, id);
  const sql = 'SELECT seq FROM events WHERE key >= ? AND key < ? LIMIT 2';
  const [found, other] = challengesWhere(db, sql, key, `${key}g`);
  if (!found) throw new QuestionError('unknown', `There is no challenge ${id}.`);
  if (other) throw new UserError(`More than one challenge begins with ${id}. Give more of its id.`);
  return found;
}

export function settlementOf(db: Reader, { seq }: Challenge): Entry<'resolution'> | null {
  const { resolution } = getEvent(db, seq);
  return resolution === null ? null : readEntry(db, resolution, 'resolution');
}

/** Every resolution of an event, oldest first. */
export function resolutionEntries(db: Reader, event: number): Entry<'resolution'>[] {
  const rows = db.all<{ seq: number }>('SELECT seq FROM resolutions WHERE event = ? ORDER BY seq', event);
  return rows.map(({ seq }) => readEntry(db, seq, 'resolution'));
}

export function statusOf(terms: ChallengeTerms, settlement: Entry<'resolution'> | null, now: number): ChallengeStatus {
  if (settlement) return settlement.body.cancelled ? 'cancelled' : 'settled';
  if (now < toMillis(terms.deadline)) return 'open';
  return now < toMillis(terms.settlesAt) ? 'locked' : 'due';
}

export function retryEnd({ settlesAt, retryHours }: ChallengeTerms): number {
  return toMillis(settlesAt) + Math.round(retryHours * HOUR);
}

export interface SubmissionRow {
  seq: number;
  forecaster: number;
  late: number;
  madeAt: number;
  recordedAt: number;
}

/** In the order of their stamps, which a wait for the write lock does not change. A study's answers are no submissions. */
export function submissionsTo(db: Reader, { seq, terms }: Challenge): SubmissionRow[] {
  const sql = `SELECT f.seq, forecaster, made_at >= ? AS late, made_at AS madeAt, coalesce(signed_in, recorded_at) AS recordedAt
    FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN entries e ON e.seq = f.seq LEFT JOIN origins o ON o.seq = f.seq
    WHERE event = +? AND sample IS NULL AND study IS NULL ORDER BY made_at, f.seq`;
  return db.all<SubmissionRow>(sql, toMillis(terms.deadline), seq);
}

/** How many forecasters submitted in time. A list asks it of every challenge, so no row is read out. */
export function entrantCount(db: Reader, { seq, terms }: Challenge): number {
  const sql = `SELECT count(DISTINCT forecaster) FROM forecasts f JOIN variants v ON v.seq = f.variant
    WHERE event = +? AND sample IS NULL AND study IS NULL AND made_at < ?`;
  return required(db.column(sql, seq, toMillis(terms.deadline))[0], 'count');
}

/** Each forecaster's last submission before the deadline. */
export function counting(rows: SubmissionRow[]): SubmissionRow[] {
  return [...new Map(rows.filter(({ late }) => !late).map((row) => [row.forecaster, row])).values()];
}

export function entrantAt(db: Reader, seq: number): Entrant {
  const variant = required(firstVariantOf(db, seq), `forecaster ${seq}`);
  const { displayName, type, version } = variant;
  // The copy of a format 1 bundle keeps a person's spellings apart, so the id is that of `seq` itself.
  return { id: idAt(db, seq), name: displayNameOf(variant, false), displayName, type, version };
}

export const FEWEST_FOR_CONSENSUS = 3;

/** Who is reading: the workspace's owner, one forecaster (by the id of its entry), or anyone else. */
export type Viewer = { role: 'owner' } | { role: 'entrant'; forecaster: string } | { role: 'public' };
export const OWNER: Viewer = { role: 'owner' };

/** Cancelled before its deadline. Its question may be open again as another challenge, with any deadline. */
export function isWithdrawn(db: Reader, challenge: Challenge): boolean {
  const settlement = settlementOf(db, challenge)?.body;
  return settlement?.cancelled === true && required(settlement.written, 'stamp').at < challenge.terms.deadline;
}

/**
 * Whose submissions a viewer may read. At the workbench, people read what they typed, and the rest after the deadline
 * or, as an owner, on unsealing them. Anyone else reads only their own until settlement, and for good if it was withdrawn.
 */
export function mayRead(
  db: Reader,
  challenge: Challenge,
  viewer: Viewer,
  now: number,
): (forecaster: number) => boolean {
  const { settlesAt } = challenge.terms;
  if (viewer.role === 'owner') {
    const isOpen = !isHiddenAt(db, getEvent(db, challenge.seq), now);
    const isCaller = callerTest(db);
    const isOwn = ({ type, name }: Entrant): boolean => type === 'person' && isCaller(name);
    return (forecaster) => isOpen || isOwn(entrantAt(db, forecaster));
  }
  const isOver = settlementOf(db, challenge) !== null && now >= toMillis(settlesAt) && !isWithdrawn(db, challenge);
  return (forecaster) => isOver || (viewer.role === 'entrant' && viewer.forecaster === idAt(db, forecaster));
}

/**
 * The submissions that a consensus may be made of, or none. One that was still waiting to be written at the deadline
 * is left out: the change that it made to the mean would give it away.
 */
export function consensusRows(challenge: Challenge, rows: SubmissionRow[], now: number): SubmissionRow[] {
  const deadline = toMillis(challenge.terms.deadline);
  const fixed = counting(rows.filter(({ recordedAt }) => recordedAt < deadline));
  return now >= deadline && fixed.length >= FEWEST_FOR_CONSENSUS ? fixed : [];
}
