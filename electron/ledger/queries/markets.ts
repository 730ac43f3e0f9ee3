import type { Market } from '../../../shared/model/question.ts';
import { readVersion } from '../entries.ts';
import type { Reader } from '../sql.ts';
import { getEvent } from './events.ts';

/** The seqs of an event's versions, oldest first. */
export function versionsOf(db: Reader, event: number): number[] {
  return db.column('SELECT seq FROM versions WHERE event = ? ORDER BY seq', event);
}

/** Every market that the event has had, in slot order, each in its latest wording. */
export function readMarkets(db: Reader, event: number): Market[] {
  // A merged version may be later than the current one, and must not reword it.
  const versions = versionsOf(db, event);
  const { version } = getEvent(db, event);
  const inOrder = versions.at(-1) === version ? versions : [...versions, version];
  const markets = inOrder.flatMap((seq) => readVersion(db, seq).body.markets);
  return [...new Map(markets.map((market) => [market.id, market])).values()];
}
