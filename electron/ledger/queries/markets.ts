import type { Market } from '../../../shared/model/question.ts';
import { readVersion } from '../entries.ts';
import type { Reader } from '../sql.ts';

/** The seqs of an event's versions, oldest first. */
export function versionsOf(db: Reader, event: number): number[] {
  return db.all<{ seq: number }>('SELECT seq FROM versions WHERE event = ? ORDER BY seq', event).map(({ seq }) => seq);
}

/** Every market that the event has had, in slot order, each in its latest wording. */
export function readMarkets(db: Reader, event: number): Market[] {
  const markets = versionsOf(db, event).flatMap((seq) => readVersion(db, seq).body.markets);
  return [...new Map(markets.map((market) => [market.id, market])).values()];
}
