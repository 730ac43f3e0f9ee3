import { type VenueId, venueId } from '../../../shared/contract/markets.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { makeEventKey } from '../../../shared/model/event-key.ts';
import { kalshi } from './kalshi/venue.ts';
import { manifold } from './manifold/venue.ts';
import { polymarket } from './polymarket/venue.ts';
import type { Call, Venue, VenueEvent } from './venue.ts';

export const VENUES: Record<VenueId, Venue> = { kalshi, polymarket, manifold };

export interface Address {
  venue: VenueId;
  id: string;
}

export function keyOf({ venue, id }: Address | VenueEvent): string {
  return makeEventKey(venue, id);
}

/** Null for an event that comes from no venue. */
export function addressOf(key: string): Address | null {
  const [, namespace, id] = /^([^:]+):(.+)$/.exec(key) ?? [];
  const venue = venueId.safeParse(namespace?.toLowerCase()).data;
  return venue && id ? { venue, id } : null;
}

/** The event that a pasted link or a typed key means. */
export async function resolveLink(call: Call, link: string): Promise<Address> {
  const address = addressOf(link);
  if (address) return address.venue === 'kalshi' ? { ...address, id: address.id.toUpperCase() } : address;
  const url = URL.parse(/^https?:\/\//i.test(link) ? link : `https://${link}`);
  const venue = venueId.options.find((id) => `.${url?.hostname}`.endsWith(`.${VENUES[id].site}`));
  if (url && venue) return { venue, id: await VENUES[venue].locate(call, url) };
  throw new UserError(
    'Expected a link to an event on kalshi.com, polymarket.com or manifold.markets, or a key such as kalshi:TICKER.',
  );
}
