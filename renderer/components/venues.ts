import { type VenueId, venueId } from '../../shared/contract/markets.ts';
import { VENUES } from '../../shared/venues/index.ts';
import type { Choice } from './Fields.tsx';

export function venueName(venue: VenueId): string {
  return VENUES[venue].name;
}

/** A venue by its name, and a data set as it is called. */
export function sourceName(collection: string): string {
  const venue = venueId.safeParse(collection).data;
  return venue ? venueName(venue) : collection;
}

export function sourceChoices(collections: string[] = []): Choice<string>[] {
  return collections.map((collection) => [collection, sourceName(collection)]);
}

export const VENUE_CHOICES: Choice<VenueId>[] = venueId.options.map((venue) => [venue, venueName(venue)]);
