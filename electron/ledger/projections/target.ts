import type { Kind } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import { readEntry } from '../entries.ts';
import { kindNow } from '../format-1/upgrade.ts';
import { type EventRow, getEvent, slotsById } from '../queries/events.ts';
import { type Origin, originOf } from '../queries/origins.ts';
import type { Reader, Writer } from '../sql.ts';
import type { ForecastStore } from './forecast-store.ts';
import { type Memo, memoized, type VersionRow } from './memo.ts';

/** Where a projector reads and writes. `verify` replays a ledger's record into a scratch database. */
export interface Target {
  /** Holds the projections. */
  db: Writer;
  /** Holds the forecasts' rows, which no projector may look for in `db`. */
  forecasts: ForecastStore;
  /** Holds the entries and blobs. */
  record: Reader;
  /** Signs the entries that were not merged. */
  author: string;
  memo: Memo;
}

export function originAt({ db, memo }: Target, seq: number): Origin | undefined {
  memo.lastMerged ??= db.get<{ seq: number }>('SELECT seq FROM origins ORDER BY seq DESC LIMIT 1')?.seq ?? 0;
  return seq > memo.lastMerged ? undefined : (memo.origins.get(seq) ?? originOf(db, seq));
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
export function referTo({ record, memo }: Target, id: string, ...kinds: Kind[]): number {
  const sql = 'SELECT seq, kind FROM entries WHERE id = +?';
  const row = memo.recent.get(id) ?? record.get<{ seq: number; kind: string }>(sql, id);
  if (!row || !kinds.some((kind) => kind === kindNow(row.kind)))
    throw new UserError(`This ledger has no ${kinds[0]} ${id}.`);
  return row.seq;
}

export function resolutionAt({ record, memo }: Target, seq: number): Resolution {
  return memo.resolution?.seq === seq ? memo.resolution.body : readEntry(record, seq, 'resolution').body;
}

export function versionAt({ db, memo }: Target, seq: number): VersionRow {
  const sql = 'SELECT seq, event, slots FROM versions WHERE seq = ?';
  return memoized(memo.versions, seq, () => required(db.get<VersionRow>(sql, seq), `version ${seq}`));
}

export function eventAt({ db, memo }: Target, seq: number): EventRow {
  return memoized(memo.events, seq, () => getEvent(db, seq));
}

/** The event's slots by market id. */
export function slotsAt({ db, memo }: Target, event: number): ReadonlyMap<string, number> {
  return memoized(memo.slots, event, () => slotsById(db, event));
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
  const round = target.db.get<RoundReference>(sql, referTo(target, id, 'round', 'question'));
  if (!round) throw new UserError(`This ledger has no round ${id}.`);
  return round;
}
