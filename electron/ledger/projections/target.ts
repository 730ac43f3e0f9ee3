import { required, UserError } from '../../../shared/errors.ts';
import type { Kind } from '../../../shared/model/entry.ts';
import { type Origin, originOf } from '../queries/origins.ts';
import type { Reader, Writer } from '../sql.ts';
import type { Memo } from './memo.ts';

/** Where a projector reads and writes. `verify` replays a ledger's record into a scratch database. */
export interface Target {
  /** Holds the projections. */
  db: Writer;
  /** Holds the entries and blobs. */
  record: Reader;
  /** Signs the entries that were not merged. */
  author: string;
  memo: Memo;
}

export function originAt({ db, memo }: Target, seq: number): Origin | undefined {
  memo.lastMerged ??= db.get<{ seq: number }>('SELECT seq FROM origins ORDER BY seq DESC LIMIT 1')?.seq ?? 0;
  return seq > memo.lastMerged ? undefined : originOf(db, seq);
}

export function signerAt(target: Target, seq: number): string {
  return originAt(target, seq)?.signer ?? target.author;
}

/** Whether the entry `seq` may take the place of `current`. A merged one never takes that of the workspace's own. */
export function maySupersede(target: Target, seq: number, current: number | null | undefined): boolean {
  if (current === null || current === undefined) return true;
  return signerAt(target, seq) === target.author || signerAt(target, current) !== target.author;
}

/** The seq of the entry that a body refers to. */
export function referTo({ record }: Target, id: string, ...kinds: Kind[]): number {
  const row = record.get<{ seq: number; kind: Kind }>('SELECT seq, kind FROM entries WHERE id = ?', id);
  if (!row || !kinds.includes(row.kind)) throw new UserError(`This ledger has no ${kinds[0]} ${id}.`);
  return row.seq;
}

export interface VersionRow {
  seq: number;
  event: number;
  slots: Buffer;
}

export function versionAt({ db }: Target, seq: number): VersionRow {
  return required(db.get<VersionRow>('SELECT seq, event, slots FROM versions WHERE seq = ?', seq), `version ${seq}`);
}

export function referToVersion(target: Target, id: string): VersionRow {
  return versionAt(target, referTo(target, id, 'question', 'amendment'));
}

export interface RoundReference {
  round: number;
  version: number;
  takenAt: number | null;
}

export function referToRound(target: Target, id: string): RoundReference {
  const sql = `SELECT round, version, taken_at AS takenAt
    FROM round_entries JOIN rounds ON rounds.seq = round WHERE round_entries.seq = +?`;
  return required(target.db.get<RoundReference>(sql, referTo(target, id, 'round')), `round ${id}`);
}
