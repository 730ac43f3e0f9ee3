import type { EventRow } from '../../ledger/queries/events.ts';
import { withLinked } from '../../ledger/queries/links.ts';
import { isJoiningOn } from '../../ledger/queries/public-access.ts';
import { isBlindMode, isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { statusOf } from '../../ledger/standing.ts';
import { challengeAt, isWithdrawn } from '../../questions/challenges/store.ts';

/**
 * Why an event's forecasts are published only as commitments:
 * - `deadline`: a challenge before its deadline, or for good if it was cancelled before it.
 * - `entrants`: an open event on which outside entrants could copy them.
 * - `blind`: an open event that blind mode hides from the owner, who would read the site. Its prices stay out too.
 */
export type Seal = 'deadline' | 'entrants' | 'blind';

export function takesEntrants(db: Reader): boolean {
  return isJoiningOn(db) || db.get('SELECT 1 FROM agents WHERE token_hash IS NOT NULL') !== undefined;
}

/** The sealed ones among these events, by seq. What the owner has unsealed for themselves stays sealed for the public. */
export function sealsOf(db: Reader, events: EventRow[], now: number): Map<number, Seal> {
  const [isBlind, hasEntrants] = [isBlindMode(db), takesEntrants(db)];
  const isBeforeClose = ({ scheduledClose }: EventRow): boolean => now < (scheduledClose ?? Number.POSITIVE_INFINITY);
  // A forecast on one venue's event is as good on a linked one that is still open.
  const open = hasEntrants ? events.filter((event) => !event.sealed && statusOf(event, now) === 'open') : [];
  const keys = open.map(({ key }) => key);
  const copyable = new Set([...open.map(({ seq }) => seq), ...withLinked(db, keys)]);
  const sealOf = (event: EventRow): Seal | null => {
    if (event.sealed) {
      return isBeforeClose(event) || (event.resolution !== null && isWithdrawn(db, challengeAt(db, event.seq)))
        ? 'deadline'
        : null;
    }
    if (isBlind && isHiddenAt(db, event, now)) return 'blind';
    return event.settledAt === null && copyable.has(event.seq) ? 'entrants' : null;
  };
  const seals = new Map<number, Seal>();
  for (const event of events) {
    const seal = sealOf(event);
    if (seal) seals.set(event.seq, seal);
  }
  return seals;
}
