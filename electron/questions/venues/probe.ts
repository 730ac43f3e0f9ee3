import type { VenueId } from '../../../shared/contract/markets.ts';
import { countOf } from '../../../shared/model/format.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { priceOf } from '../../../shared/venues/prices.ts';
import type { VenueEvent, VenueMarket } from '../../../shared/venues/venue.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { asSyncError } from './health.ts';
import { keyOf, venueCall } from './venues.ts';

function pricedMarket({ markets }: VenueEvent): VenueMarket | undefined {
  return markets.find(({ state, prices }) => state === 'open' && priceOf(prices) !== null);
}

/** Tries a connector against its service: a page of events, one event and one history. It records nothing. */
export async function probeVenue(
  deps: Dependencies,
  id: VenueId,
  signal?: AbortSignal,
): Promise<{ ok: boolean; detail: string }> {
  const venue = VENUES[id];
  const call = venueCall(deps, signal);
  try {
    const page = await venue.list(call, '', null);
    const listed = page.items.find(pricedMarket);
    const event = listed && (await venue.fetchEvent(call, listed.id, []));
    const market = event && pricedMarket(event);
    if (!event || !market)
      return { ok: false, detail: `${venue.name} answered, but with no open market that has a price.` };
    const points = await venue.fetchHistory(call, market, null);
    const read = `Read ${countOf(page.items.length, 'event')}, and ${keyOf(event)} with ${countOf(points.length, 'past price')}.`;
    return { ok: true, detail: [read, ...page.warnings, ...event.warnings].join(' ') };
  } catch (error) {
    return { ok: false, detail: asSyncError(error).message };
  }
}
