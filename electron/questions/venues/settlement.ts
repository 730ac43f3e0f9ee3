import type { SyncChange } from '../../../shared/contract/markets.ts';
import type { Market } from '../../../shared/model/question.ts';
import type { Outcome, Resolution, Result } from '../../../shared/model/resolution.ts';
import { earliest, toInstant, toMillis } from '../../../shared/model/time.ts';
import { latest, statusAtVenue, type VenueEvent } from '../../../shared/venues/venue.ts';

import { readEntry, readHead } from '../../ledger/entries.ts';
import { isFromVenue, resolutionsOf } from '../../ledger/queries/resolutions.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Joined } from './terms.ts';

/** What a resolution says of the event, apart from its references. */
export type Settlement = Pick<Resolution, 'outcomes' | 'closedAt' | 'knownAt'>;

export const UNSETTLED: Settlement = { outcomes: [] };

export function byMarket({ outcomes }: Settlement): Map<string, Outcome> {
  return new Map(outcomes.map((outcome) => [outcome.market, outcome]));
}

/** A market that the venue did not state this time keeps the outcome that it had, as does one that the user overruled. */
function outcomesOf(markets: Market[], joined: Joined, before: Settlement, overruled: ReadonlySet<string>): Outcome[] {
  const earlier = byMarket(before);
  return markets.flatMap(({ id }): Outcome[] => {
    const market = joined.get(id);
    const was = earlier.get(id);
    if (!market || market.isSilent || (was && overruled.has(id))) return was ? [was] : [];
    const closedAt = toInstant(market.closedAt ?? market.knownAt) ?? was?.closedAt;
    return market.finalResult ? [{ market: id, ...market.finalResult, closedAt }] : [];
  });
}

/** Among rivals, a winner that the user has named leaves no room for the venue's. */
function withOwnWinner(outcomes: Outcome[], overruled: ReadonlySet<string>): Outcome[] {
  if (!outcomes.some(({ market, result }) => result === 'yes' && overruled.has(market))) return outcomes;
  return outcomes.map((one) => (one.result === 'yes' && !overruled.has(one.market) ? { ...one, result: 'no' } : one));
}

export function settlementFor(
  event: VenueEvent,
  markets: Market[],
  joined: Joined,
  before: Settlement & Pick<Resolution, 'written'>,
  overruled: ReadonlySet<string> = new Set(),
): Settlement {
  const results = outcomesOf(markets, joined, before, overruled);
  const outcomes = event.exclusive ? withOwnWinner(results, overruled) : results;
  if (event.markets.some(({ state }) => state !== 'closed')) return { outcomes };
  // With a record unread, the event is shown neither to have closed nor to have reopened.
  if (statusAtVenue(event) === 'open') return { outcomes, closedAt: before.closedAt, knownAt: before.knownAt };
  const closes = event.markets.map(({ closedAt, knownAt }) => closedAt ?? knownAt);
  const knowns = event.markets.map(({ knownAt }) => knownAt);
  // Where the venue gives no time, the event had closed by when it was first seen closed.
  const stated = closes.includes(null) ? (toMillis(before.closedAt) ?? event.fetchedAt) : latest(closes);
  // A venue dates its close from the final result, and forgets the proposal that ended the event here. A file's time yields.
  const closedAt = earliest(stated, before.written ? toMillis(before.closedAt) : null);
  const knownAt = knowns.includes(null) ? null : latest(knowns);
  return { outcomes, closedAt: toInstant(closedAt) ?? undefined, knownAt: toInstant(knownAt) ?? undefined };
}

type SettlementChange = { change: SyncChange; reason: string };

export function settlementChanges(before: Settlement, after: Settlement, markets: Market[]): SettlementChange[] {
  const [was, is] = [byMarket(before), byMarket(after)];
  const where = (test: (then: Outcome | undefined, now: Outcome | undefined) => unknown): string =>
    markets
      .filter(({ id }) => test(was.get(id), is.get(id)))
      .map(({ label }) => label)
      .join(', ');
  const overturned = where(
    (then, now) => then && now && (then.result !== now.result || (then.payout ?? now.payout) !== now.payout),
  );
  const undone = where((then, now) => then && !now);
  const final = where((then, now) => !then && now);
  const isWhole = after.outcomes.length === markets.length;
  const found: [unknown, SyncChange, string][] = [
    [overturned, 'overturned', `The venue overturned the result of ${overturned}.`],
    [undone, 'undone', `The venue undid the result of ${undone}.`],
    [before.closedAt && !after.closedAt, 'reopened', 'The venue reopened the event.'],
    [!before.closedAt && after.closedAt, 'closed', 'The event closed.'],
    [final, isWhole ? 'resolved' : 'partly-resolved', `Now final: ${final}.`],
  ];
  return found.filter(([applies]) => applies).map(([, change, reason]) => ({ change, reason }));
}

/** The user put one set of outcomes in the place of others. */
interface Overruling {
  seq: number;
  stands: Outcome[];
  over: Outcome[][];
}

function outcomesIn(db: Reader, resolution: string): Outcome[] {
  return readEntry(db, resolution, 'resolution').body.outcomes;
}

function overrulings(db: Reader, event: number): Overruling[] {
  const { author } = readHead(db);
  const resolutions = resolutionsOf(db, event, author).flatMap(({ seq, signer }) => {
    const { body } = readEntry(db, seq, 'resolution');
    if (signer !== author || !body.written || isFromVenue(db, body)) return [];
    return { seq, stands: body.outcomes, over: [body.replaces ? outcomesIn(db, body.replaces.id) : []] };
  });
  const rulings = db.all<{ seq: number }>('SELECT seq FROM rulings WHERE event = ?', event).flatMap(({ seq }) => {
    const { body } = readEntry(db, seq, 'decision');
    if (body.type !== 'resolution') return [];
    return { seq, stands: outcomesIn(db, body.stands), over: body.over.map((id) => outcomesIn(db, id)) };
  });
  return [...resolutions, ...rulings].sort((a, b) => a.seq - b.seq);
}

/**
 * The ids of the markets whose result the user has set, by a dispute or by a ruling between signers. One that
 * they have put back to the result that they first overruled follows its venue again.
 */
export function overruledMarkets(db: Reader, event: number): Set<string> {
  const overruled = new Map<string, Result | undefined>();
  for (const { stands, over } of overrulings(db, event)) {
    const rivals = over.map((outcomes) => new Map(outcomes.map(({ market, result }) => [market, result])));
    for (const { market, result } of stands) {
      const rival = rivals.find((results) => results.get(market) !== result);
      if (!rival) continue;
      if (!overruled.has(market)) overruled.set(market, rival.get(market));
      else if (overruled.get(market) === result) overruled.delete(market);
    }
  }
  return new Set(overruled.keys());
}
