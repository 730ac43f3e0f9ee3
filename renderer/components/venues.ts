import { type VenueId, venueId } from '../../shared/contract/markets.ts';
import { VENUES } from '../../shared/venues/index.ts';
import type { Choice } from './Fields.tsx';

export function venueName(venue: VenueId): string {
  return VENUES[venue].name;
}

export const VENUE_CHOICES: Choice<VenueId>[] = venueId.options.map((venue) => [venue, venueName(venue)]);
