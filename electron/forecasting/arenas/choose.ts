import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import type { Listing } from '../../../shared/contract/markets.ts';
import { DAY, earliest, toMillis } from '../../../shared/model/time.ts';
import { searchable } from '../../ledger/queries/events.ts';
import { shortestLead } from './timing.ts';

/** 1 − 0.95 is not 0.05 in floating point. */
const PRICE_ROUNDING = 1e-9;

export type Kind = Pick<Listing, 'category'> & { venue: string };

function categoryOf({ category }: Kind): string {
  return searchable(category ?? '');
}

/** Why an arena passes an event over, in words that follow a count, or null if it may add it. */
export function reasonToPass(settings: ArenaSettings, event: Listing, now: number): string | null {
  const { categories, maxDaysToEnd, minVolume, nearCertain, rounds } = settings;
  const endsAt = earliest(toMillis(event.scheduledClose), toMillis(event.expectedEnd));
  const prices = event.markets.flatMap(({ price }) => price ?? []);
  if (categories.length > 0 && !categories.map(searchable).includes(categoryOf(event))) return 'in other categories';
  if (endsAt === null) return 'with no close';
  if (endsAt - now > maxDaysToEnd * DAY) return 'ending too late';
  if (endsAt - now <= shortestLead(rounds)) return 'ending too soon';
  if (prices.length === 0 || (event.volume ?? 0) < minVolume) return 'illiquid';
  return prices.every((price) => Math.max(price, 1 - price) >= nearCertain - PRICE_ROUNDING) ? 'near-certain' : null;
}

/**
 * The candidate of the category that the arena has least of, today and then among its open events. Venues take turns
 * in the same way, as their volumes are in different units. The most traded event comes first.
 */
export function nextPick(candidates: Listing[], today: Kind[], open: Kind[]): Listing | undefined {
  const [categoriesToday, categoriesOpen] = [today, open].map((events) => Map.groupBy(events, categoryOf));
  const venuesToday = Map.groupBy(today, ({ venue }) => venue);
  const fewer = (groups: Map<string, Kind[]> | undefined, a: string, b: string): number =>
    (groups?.get(a)?.length ?? 0) - (groups?.get(b)?.length ?? 0);
  return candidates.toSorted(
    (a, b) =>
      fewer(categoriesToday, categoryOf(a), categoryOf(b)) ||
      fewer(categoriesOpen, categoryOf(a), categoryOf(b)) ||
      fewer(venuesToday, a.venue, b.venue) ||
      (b.volume ?? 0) - (a.volume ?? 0),
  )[0];
}
