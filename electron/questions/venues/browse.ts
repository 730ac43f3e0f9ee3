import type { Listing, ListingPage, VenueId } from '../../../shared/contract/markets.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { isHidden, markSeen } from '../../ledger/seen.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { watchingVenue } from './health.ts';
import { priceOf } from './prices.ts';
import { isTracked } from './tracked.ts';
import { type Call, expectedEndOf, scheduledCloseOf, statusAtVenue, type VenueEvent } from './venue.ts';
import { keyOf, resolveLink, VENUES } from './venues.ts';
import { followPages, type Paging } from './wire.ts';

function listingOf({ ledger }: Dependencies, event: VenueEvent, pricesHidden: boolean): Listing {
  const key = keyOf(event);
  return {
    key,
    venue: event.venue,
    title: event.title,
    category: event.category ?? null,
    url: event.url ?? null,
    status: statusAtVenue(event),
    scheduledClose: toInstant(scheduledCloseOf(event)),
    expectedEnd: toInstant(expectedEndOf(event)),
    volume: event.volume,
    volumeUnit: VENUES[event.venue].volumeUnit,
    markets: event.markets
      .filter(({ state }) => state === 'open')
      .map(({ terms: { id, label }, prices }) => ({ id, label, price: pricesHidden ? null : priceOf(prices) }))
      .sort((a, b) => (b.price ?? -1) - (a.price ?? -1)),
    pricesHidden,
    tracked: isTracked(ledger.db, key),
  };
}

/** Listings for the user's eyes: prices are hidden in blind mode, and else count as seen. */
async function shown(deps: Dependencies, events: VenueEvent[]): Promise<Listing[]> {
  const listings = events.map((event) => listingOf(deps, event, isHidden(deps.ledger.db, keyOf(event))));
  const priced = listings.filter(({ markets }) => markets.some(({ price }) => price !== null));
  await markSeen(
    deps.ledger,
    priced.map(({ key }) => key),
  );
  return listings;
}

async function openEvents(
  call: Call,
  venue: VenueId,
  query: string,
  paging: Paging,
): Promise<Omit<ListingPage, 'events'> & { events: VenueEvent[] }> {
  const pages = followPages((cursor) => VENUES[venue].list(call, query.trim(), cursor), paging);
  const { items, next, warnings } = await watchingVenue(call.deps.ledger, venue, pages);
  const events = [...new Map(items.map((event) => [event.id, event])).values()].filter(
    (event) => statusAtVenue(event) === 'open',
  );
  return { events, nextCursor: next, warnings: [...warnings, ...events.flatMap((event) => event.warnings)] };
}

export async function browse(
  deps: Dependencies,
  { venue, query = '', cursor }: { venue: VenueId; query?: string; cursor?: string },
  signal?: AbortSignal,
): Promise<ListingPage> {
  const page = await openEvents({ deps, signal }, venue, query, { from: cursor, maxPages: 1 });
  return { ...page, events: await shown(deps, page.events) };
}

export async function lookUp(deps: Dependencies, link: string, signal?: AbortSignal): Promise<Listing> {
  const { venue, id } = await resolveLink({ deps, signal }, link);
  const event = await watchingVenue(deps.ledger, venue, VENUES[venue].fetchEvent({ deps, signal }, id, []));
  return required((await shown(deps, [event]))[0], 'listing');
}

/**
 * Open events for a scheduler to choose from, about 50 to a page. They always carry prices and are not marked as
 * seen, so they must not reach the user. It throws in an outage.
 */
export async function listCandidates(
  deps: Dependencies,
  venue: VenueId,
  { query = '', maxPages = 10, signal }: { query?: string; maxPages?: number; signal?: AbortSignal } = {},
): Promise<{ candidates: Listing[]; warnings: string[] }> {
  const { events, warnings } = await openEvents({ deps, signal }, venue, query, { maxPages });
  return { candidates: events.map((event) => listingOf(deps, event, false)), warnings };
}
