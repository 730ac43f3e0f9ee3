import { MINUTE } from '../../../shared/model/time.ts';
import type { Reader } from '../sql.ts';

/** How long an act may have waited for the write lock of its signer's ledger, and still keep the time of its stamp. */
const STAMP_GRACE = MINUTE;

/** Where a merged entry stood in the ledger that signed it. */
export interface Origin {
  receipt: number;
  id: string;
  signer: string;
  position: number;
  recordedAt: number;
}

/** Undefined for an entry that was first recorded here. */
export function originOf(db: Reader, seq: number): Origin | undefined {
  const sql = 'SELECT receipt, entry_id AS id, signer, position, signed_in AS recordedAt FROM origins WHERE seq = ?';
  return db.get<Origin>(sql, seq);
}

/** Whether this workspace signed the entry, and did not merge it from someone else. */
export function isOwn(db: Reader, seq: number): boolean {
  return db.get('SELECT 1 FROM origins, head WHERE seq = ? AND signer != author', seq) === undefined;
}

/** Its author can write any time in a stamp. What a checkpoint vouches for is the time at which their ledger recorded it. */
export function timeOfAct(stampedAt: number, origin: Origin | undefined): number {
  return origin && origin.recordedAt - stampedAt > STAMP_GRACE ? origin.recordedAt : stampedAt;
}
