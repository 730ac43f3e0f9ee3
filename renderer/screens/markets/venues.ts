import { type VenueId, venueId } from '../../../shared/contract/markets.ts';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import type { Choice } from '../../components/Fields.tsx';

export function venueName(venue: VenueId): string {
  return OUTSIDE_SERVICES[venue].name;
}

export const VENUE_CHOICES: Choice<VenueId>[] = venueId.options.map((venue) => [venue, venueName(venue)]);
