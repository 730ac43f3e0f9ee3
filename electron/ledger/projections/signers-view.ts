import { earliest, toMillis } from '../../../shared/model/time.ts';
import { readEntry, readVersion } from '../entries.ts';
import type { EventRow } from '../queries/events.ts';
import type { Origin } from '../queries/origins.ts';
import { lastWords, resolutionsOf } from '../queries/resolutions.ts';
import { isOpenAt } from '../standing.ts';
import type { Target } from './target.ts';

function lastBefore({ db }: Target, table: string, event: number, { signer, position }: Origin): number | undefined {
  const sql = `SELECT seq FROM ${table} JOIN origins USING (seq)
    WHERE event = +? AND signer = +? AND position < +? ORDER BY position DESC`;
  return db.get<{ seq: number }>(sql, event, signer, position)?.seq;
}

/**
 * Whether a merged forecast was in time for its signer: at the time when their ledger recorded it, and by the close and
 * the outcomes that it then held. `seen` is the version that the forecast answered.
 */
export function wasOpenForSigner(target: Target, event: EventRow, seen: number, origin: Origin): boolean {
  const version = lastBefore(target, 'versions', event.seq, origin) ?? seen;
  const { scheduledClose, markets } = readVersion(target.record, version).body;
  const resolution = lastBefore(target, 'resolutions', event.seq, origin);
  const known = resolution === undefined ? null : readEntry(target.record, resolution, 'resolution').body;
  const final = new Set(known?.outcomes.map(({ market }) => market));
  if (known && markets.every(({ id }) => final.has(id))) return false;
  const endedAt = earliest(toMillis(known?.closedAt), toMillis(known?.knownAt));
  return isOpenAt({ ...event, scheduledClose: toMillis(scheduledClose), endedAt, settledAt: null }, origin.recordedAt);
}

/**
 * By signer, when the event ended on their own last word. A close that they learnt of later still ends their forecasts'
 * claim to be live, whichever resolution stands here. Empty while only one signer has spoken, as theirs then stands.
 */
export function endsForSigners({ db, record, author }: Target, event: number): Map<string, number> {
  const last = lastWords(resolutionsOf(db, event, author));
  const others = last.length < 2 ? [] : last.filter(({ signer }) => signer !== author);
  return new Map(
    others.map(({ seq, signer }) => {
      const { closedAt, knownAt } = readEntry(record, seq, 'resolution').body;
      return [signer, earliest(toMillis(closedAt), toMillis(knownAt)) ?? Number.POSITIVE_INFINITY];
    }),
  );
}
