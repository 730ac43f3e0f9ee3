import type { EventTerms, Market } from '../../../shared/model/question.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { scheduledCloseOf, statusAtVenue, type VenueEvent, type VenueMarket } from '../../../shared/venues/venue.ts';
import { keyOf, venueOf } from './venues.ts';

/** The venue's markets, by the id that each has or will get in the ledger. */
export type Joined = Map<string, VenueMarket>;

/** An imported event may have labels for ids. Those join by exact label, and only where that is unambiguous. */
export function joinMarkets(event: VenueEvent, stored: Market[]): Joined {
  const ids = new Set(stored.map(({ id }) => id));
  const byLabel = stored.filter(({ id, label }) => id === label);
  const idOf = ({ id, label }: Market): string => {
    if (ids.has(id)) return id;
    // A question that is its own only market needs no label to be recognised.
    if (id === event.id && event.markets.length === 1 && stored.length === 1) return stored[0]?.id ?? id;
    const isUnique = event.markets.filter(({ terms }) => terms.label === label).length === 1;
    return (isUnique && byLabel.find((market) => market.label === label)?.id) || id;
  };
  const joined: Joined = new Map();
  for (const market of event.markets) {
    const id = idOf(market.terms);
    if (!joined.has(id)) joined.set(id, market);
  }
  return joined;
}

/** Forecasters answer by label, so a later market that repeats one gets its id added. */
function withDistinctLabels(markets: Market[], stored: Market[]): Market[] {
  const owners = new Map(stored.map(({ id, label }) => [label, id]));
  return markets.map((market) => {
    const owner = owners.get(market.label) ?? market.id;
    owners.set(market.label, owner);
    const isTaken = owner !== market.id && markets.some(({ id, label }) => id === owner && label === market.label);
    return isTaken ? { ...market, label: `${market.label} (${market.id})` } : market;
  });
}

/** Markets keep their place, and one that the venue no longer lists stays. */
function mergedMarkets(joined: Joined, stored: Market[], keepText: boolean): Market[] {
  const markets = new Map(stored.map((market) => [market.id, market]));
  for (const [id, { terms }] of joined) {
    if (!(keepText && markets.has(id))) markets.set(id, { ...terms, id });
  }
  return withDistinctLabels([...markets.values()], stored);
}

/**
 * The markets in the order in which each implies the next, if they are thresholds of one quantity. Labels must agree
 * but for their numbers: "Denver by over 3.5" does not imply "Kansas City by over 1.5".
 */
function asLadder(markets: Market[]): Market[] | null {
  const shapes = new Set(markets.map(({ label, strike }) => `${strike?.type} ${label.replace(/-?[\d.,]*\d/g, '#')}`));
  const type = markets[0]?.strike?.type ?? '';
  const rank = ({ strike }: Market): number =>
    type.startsWith('greater') ? -(strike?.floor ?? NaN) : type.startsWith('less') ? (strike?.cap ?? NaN) : NaN;
  const ranks = new Set(markets.map(rank));
  const isLadder = markets.length > 1 && shapes.size === 1 && ranks.size === markets.length && !ranks.has(NaN);
  return isLadder ? markets.toSorted((a, b) => rank(a) - rank(b)) : null;
}

/** When markets close early, the latest close of the rest falls. That tells of outcomes, and is no new schedule. */
function scheduledClose(event: VenueEvent, stored: EventTerms | undefined, joined: Joined): string | undefined {
  const before = toMillis(stored?.scheduledClose);
  const now = scheduledCloseOf(event);
  const hasLostMarkets = stored?.markets.some(({ id }) => (joined.get(id)?.state ?? 'closed') === 'closed');
  const hasFallen = now !== null && before !== null && now < before;
  const isTrading = event.markets.some(({ state }) => state !== 'closed');
  return toInstant(!isTrading || (hasLostMarkets && hasFallen) ? before : now) ?? undefined;
}

/** The event's terms as they now stand, with nothing in them that depends on its outcome. */
export function termsFor(event: VenueEvent, joined: Joined, stored: EventTerms | undefined): EventTerms {
  const { name, textMayTellResult } = venueOf(event);
  const keepText = stored !== undefined && textMayTellResult && statusAtVenue(event) !== 'open';
  const { title, criteria } = keepText ? stored : event;
  const markets = mergedMarkets(joined, stored?.markets ?? [], keepText);
  const ladder = event.exclusive ? null : asLadder(markets);
  const flagged = event.exclusive === undefined ? stored?.structure : event.exclusive ? 'exclusive' : 'independent';
  return {
    event: keyOf(event),
    title,
    category: event.category ?? stored?.category,
    url: event.url ?? stored?.url,
    markets: ladder ?? markets,
    structure: ladder ? 'nested' : flagged === 'nested' ? undefined : flagged,
    cluster: stored?.cluster,
    scheduledClose: scheduledClose(event, stored, joined),
    criteria,
    resolutionSource: event.resolutionSource ?? name,
  };
}
