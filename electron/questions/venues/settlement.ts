import type { SyncChange } from '../../../shared/contract/markets.ts';
import type { Market } from '../../../shared/model/question.ts';
import type { Outcome, Resolution } from '../../../shared/model/resolution.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { latest, statusAtVenue, type VenueEvent } from '../../../shared/venues/venue.ts';
import type { Joined } from './terms.ts';

/** What a resolution says of the event, apart from its references. */
export type Settlement = Pick<Resolution, 'outcomes' | 'closedAt' | 'knownAt'>;

export const UNSETTLED: Settlement = { outcomes: [] };

/** A market that the venue did not state this time keeps the outcome that it had, as does one that the user overruled. */
function outcomesOf(markets: Market[], joined: Joined, before: Settlement, overruled: ReadonlySet<string>): Outcome[] {
  const earlier = new Map(before.outcomes.map((outcome) => [outcome.market, outcome]));
  return markets.flatMap(({ id }): Outcome[] => {
    const market = joined.get(id);
    const was = earlier.get(id);
    if (!market || market.isSilent || (was && overruled.has(id))) return was ? [was] : [];
    const closedAt = toInstant(market.closedAt ?? market.knownAt) ?? was?.closedAt;
    return market.verdict ? [{ market: id, ...market.verdict, closedAt }] : [];
  });
}

export function settlementFor(
  event: VenueEvent,
  markets: Market[],
  joined: Joined,
  before: Settlement,
  overruled: ReadonlySet<string> = new Set(),
): Settlement {
  const outcomes = outcomesOf(markets, joined, before, overruled);
  if (event.markets.some(({ state }) => state !== 'closed')) return { outcomes };
  // With a record unread, the event is shown neither to have closed nor to have reopened.
  if (statusAtVenue(event) === 'open') return { outcomes, closedAt: before.closedAt, knownAt: before.knownAt };
  const closes = event.markets.map(({ closedAt, knownAt }) => closedAt ?? knownAt);
  const knowns = event.markets.map(({ knownAt }) => knownAt);
  // Where the venue gives no time, the event had closed by when it was first seen closed.
  const closedAt = closes.includes(null) ? (before.closedAt ?? toInstant(event.fetchedAt)) : toInstant(latest(closes));
  const knownAt = statusAtVenue(event) === 'resolved' && !knowns.includes(null) ? toInstant(latest(knowns)) : null;
  return { outcomes, closedAt: closedAt ?? undefined, knownAt: knownAt ?? undefined };
}

interface SettlementChange {
  change: SyncChange;
  reason: string;
}

export function settlementChanges(before: Settlement, after: Settlement, markets: Market[]): SettlementChange[] {
  const [was, is] = [before, after].map(
    ({ outcomes }) => new Map(outcomes.map((outcome) => [outcome.market, outcome])),
  );
  const where = (test: (then: Outcome | undefined, now: Outcome | undefined) => unknown): string =>
    markets
      .filter(({ id }) => test(was?.get(id), is?.get(id)))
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
