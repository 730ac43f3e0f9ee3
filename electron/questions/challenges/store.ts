import type { ChallengeStatus, Entrant } from '../../../shared/contract/challenges.ts';
import type { ChallengeTerms } from '../../../shared/model/challenge.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { HOUR, toMillis } from '../../../shared/model/time.ts';
import { readEntry } from '../../ledger/entries.ts';
import { signedBy } from '../../ledger/queries/labels.ts';
import { isOwn } from '../../ledger/queries/origins.ts';
import type { Reader } from '../../ledger/sql.ts';

export type Challenge = Entry<'challenge'>;

/** A refusal that a transport can tell apart from a plain mistake. */
export class ChallengeError extends UserError {
  readonly code: 'unknown' | 'duplicate' | 'conflict' | 'cancelled';

  constructor(code: ChallengeError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** By its id, or by the start of one. */
export function findChallenge(db: Reader, id: string): Challenge {
  const sql = "SELECT seq FROM entries WHERE id >= ? AND id < ? AND +kind = 'challenge' LIMIT 2";
  const [found, other] = db.all<{ seq: number }>(sql, id, `${id}g`);
  if (!found) throw new ChallengeError('unknown', `There is no challenge ${id}.`);
  if (other) throw new UserError(`More than one challenge begins with ${id}. Give more of its id.`);
  return readEntry(db, found.seq, 'challenge');
}

export function isChallenge(db: Reader, id: string): boolean {
  return db.get("SELECT 1 FROM entries WHERE id = ? AND kind = 'challenge'", id) !== undefined;
}

export function settlementOf(db: Reader, challenge: Challenge): Entry<'settlement'> | null {
  const row = db.get<{ settlement: number | null }>('SELECT settlement FROM challenges WHERE seq = ?', challenge.seq);
  return row?.settlement ? readEntry(db, row.settlement, 'settlement') : null;
}

export function statusOf(terms: ChallengeTerms, settlement: Entry<'settlement'> | null, now: number): ChallengeStatus {
  if (settlement) return settlement.body.status;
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
  recordedAt: number;
}

/** In the order of their stamps, which a wait for the write lock does not change. */
export function submissionsTo(db: Reader, challenge: Challenge): SubmissionRow[] {
  const sql = `SELECT seq, forecaster, late, coalesce(signed_in, recorded_at) AS recordedAt
    FROM submissions JOIN entries USING (seq) LEFT JOIN origins USING (seq)
    WHERE challenge = ? ORDER BY made_at, seq`;
  return db.all<SubmissionRow>(sql, challenge.seq);
}

/** Each forecaster's last submission before the deadline. */
export function counting(rows: SubmissionRow[]): SubmissionRow[] {
  return [...new Map(rows.filter(({ late }) => !late).map((row) => [row.forecaster, row])).values()];
}

export function entrantAt(db: Reader, seq: number): Entrant {
  const sql = 'SELECT id, name, type, version, signer FROM forecasters JOIN entries USING (seq) WHERE seq = ?';
  const { signer, ...entrant } = required(db.get<Entrant & { signer: string }>(sql, seq), `forecaster ${seq}`);
  return isOwn(db, seq) ? entrant : { ...entrant, name: `${entrant.name} (${signedBy(signer)})` };
}
