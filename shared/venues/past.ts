import { UserError } from '../model/errors.ts';
import { DAY } from '../model/time.ts';
import type { Call, Prices, VenueEvent, VenueMarket } from './venue.ts';

/** What a horizon counts from: back from the end that was scheduled, or forward from the opening. */
export type Anchor = 'end' | 'opening';

/** The events whose anchor lies from `from` up to, but not at, `to`. */
export interface Span {
  anchor: Anchor;
  from: number;
  to: number;
}

/** A part of a venue's past that is small enough to list whole, so that the order of the list decides nothing. */
export interface Shelf extends Span {
  /** The same in every period that holds it, as the draw depends on it. */
  name: string;
  /** The venue's own id of the series, tag or topic that it is confined to. */
  within?: string;
}

/** A market in a list, with nothing that depends on how it ended. */
export type Outline = Pick<VenueMarket, 'openedAt' | 'plannedEnd'> & { event: string };

/** A market's prices as they stood at `at`. */
export interface Bar {
  at: number;
  prices: Prices;
  /** From its opening until then. */
  traded?: number;
}

/** How a venue's past is listed and priced. No request of it may name a status, an actual close or a final volume. */
export interface Past<Service extends string> {
  /** What `plannedEnd` is. Null where an early result overwrites every end that the venue had. */
  end: 'close' | 'expected' | null;
  hasVolume: boolean;
  /** The length of a bar. Moments are multiples of it, so that a bar ends at each. */
  step: number;
  /** A bar that ended longer ago than this gives no price. */
  staleAfter: number;
  /** Its markets can be placeholders that are named later, so one with no price is taken not to have existed. */
  hasPlaceholders?: boolean;
  /** About how many requests `fetchEvent` makes. */
  requestsPerEvent: number;
  shelves(call: Call<Service>, span: Span, category?: string): Promise<Shelf[]>;
  /** Open and settled alike. Null if the shelf is too large to list whole. */
  list(call: Call<Service>, shelf: Shelf): Promise<Outline[] | null>;
  /** With every market that it has ever had, and only such text as is not apt to tell the result. */
  fetchEvent(call: Call<Service>, id: string): Promise<VenueEvent>;
  /** For a venue whose wording of an event depends on which markets it has. */
  reword?(event: VenueEvent): VenueEvent;
  /** The last bar that ended by this moment, if any did. */
  fetchBar(call: Call<Service>, market: VenueMarket, moment: number, withVolume: boolean): Promise<Bar | undefined>;
}

/** How many pages of one shelf are read. */
export const SHELF_PAGES = { maxPages: 40 };

export function shelvesByTime(span: Span, within?: string, length: number = DAY): Shelf[] {
  const first = Math.floor(span.from / length);
  return Array.from({ length: Math.max(0, Math.ceil(span.to / length) - first) }, (_, index) => {
    const start = (first + index) * length;
    const [from, to] = [Math.max(start, span.from), Math.min(start + length, span.to)];
    return { ...span, from, to, name: new Date(start).toISOString(), within };
  });
}

/** The venue's own spelling of a category that a user typed. */
export function categoryAmong(known: string[], typed: string, venue: string): string {
  const found = known.find((name) => name.toLowerCase() === typed.toLowerCase());
  if (found) return found;
  throw new UserError(`${venue} has no category "${typed}". It has: ${[...new Set(known)].sort().join(', ')}.`);
}

/** Of two that ended together, the later in the list. A venue is not trusted to have kept to the moment. */
export function lastBy(bars: Bar[], moment: number): Bar | undefined {
  return bars.toSorted((a, b) => a.at - b.at).findLast(({ at }) => at <= moment);
}
