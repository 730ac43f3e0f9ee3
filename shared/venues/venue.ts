import type { z } from 'zod';
import type { OrderBook } from '../model/position.ts';
import type { Market } from '../model/question.ts';
import type { Outcome } from '../model/resolution.ts';
import type { Quote } from '../model/round.ts';
import type { OutsideService, Query } from '../model/service.ts';
import { earliest } from '../model/time.ts';
import { asksOf, complement, marketProbability } from '../scoring/price.ts';

export type Prices = Omit<Quote, 'market'>;
export type FinalResult = Pick<Outcome, 'result' | 'payout'>;

/** A market as its venue states it now. Only `terms` may enter a question: the rest can give the outcome away. */
export interface VenueMarket {
  terms: Market;
  /** What a link to it ends with, where that is not its id. */
  slug?: string;
  /** `paused` is suspended, or yet to open. One whose result is proposed or known is `closed`, even if it trades on. */
  state: 'open' | 'paused' | 'closed';
  prices: Prices;
  /** Null once it has closed, as venues then overwrite it with the actual close. */
  scheduledClose: number | null;
  closedAt: number | null;
  openedAt: number | null;
  /** The end that was scheduled, from a field that an early result leaves as it was. */
  plannedEnd: number | null;
  /** It stands for every answer that is not listed, so its meaning narrows as answers are added. */
  isCatchAll?: boolean;
  /** Null until the result is final. */
  finalResult: FinalResult | null;
  /** The record neither gives a final result nor denies one, so one on record stands. */
  isSilent?: boolean;
  knownAt: number | null;
  /** What the venue's history route calls it. */
  historyId: string | null;
}

export interface VenueEvent {
  /** The name that its venue has in the list of venues. */
  venue: string;
  id: string;
  /** When its quotes arrived. */
  fetchedAt: number;
  title: string;
  category?: string;
  /** Absent if this reply does not say. */
  tags?: string[];
  url?: string;
  criteria?: string;
  resolutionSource?: string;
  /** Absent if the venue does not say. */
  exclusive?: boolean;
  volume: number | null;
  expectedEnd: number | null;
  markets: VenueMarket[];
  /** The ids of market records that could not be read, where they had one. */
  setAside: (string | null)[];
  warnings: string[];
  raw: unknown;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
  warnings: string[];
}

export type PricePoint = [at: number, price: number];

/** All that a venue knows of the world. Its caller brings the base URLs, the pace, the retries and the clock. */
export interface Call<Service extends string> {
  get<T>(service: Service, path: string, schema: z.ZodType<T>, query?: Query): Promise<T>;
  post<T>(service: Service, path: string, schema: z.ZodType<T>, body: unknown): Promise<T>;
  now(): number;
}

export type EventSummary = Pick<VenueEvent, 'id' | 'title' | 'category'>;

/** The open events without their markets, which is light enough to read whole. */
export interface Catalog<Service extends string> {
  /** With `endsAfter`, only events that surely end after that time. */
  list(call: Call<Service>, cursor?: string, endsAfter?: number): Promise<Page<EventSummary>>;
  fetchEvents(call: Call<Service>, ids: string[]): Promise<Page<VenueEvent>>;
}

/** A route that answers for many events at once. Whatever it leaves out is then fetched by itself. */
interface Batch<Service extends string, Item> {
  /** The most events that it is asked for. */
  size: number;
  /** `asked` holds, by each event's id, the ids of its markets on record. */
  fetch(call: Call<Service>, asked: Map<string, string[]>): Promise<Item[]>;
}

/** `prices` is by the venue's market id. It says nothing of which markets still trade. */
export type EventPrices = Pick<VenueEvent, 'id' | 'fetchedAt'> & { prices: Map<string, Prices> };

export interface Venue<Service extends string> {
  name: string;
  /** The domain of the links that users paste. Its pages are kept out of the news that forecasters get. */
  site: string;
  /** The APIs that it calls. Each gets a setting, and `RECKONER_<ID>_URL`. */
  services: Record<Service, OutsideService>;
  /** In the plural, as it is printed after a number. */
  volumeUnit: string;
  isPlayMoney?: boolean;
  /** Its users write the text, and often add the result to it after the close. */
  textMayTellResult: boolean;
  /** For a venue whose `list` can neither search nor put the most traded first. Searches and arenas read this instead. */
  catalog?: Catalog<Service>;
  /** For a venue whose lists name no category: those that `list` can be asked for, one at a time. */
  categories?: string[];
  /** The venue's own spelling of an id that a user typed. */
  spellId?(typed: string): string;
  list(call: Call<Service>, query: string, cursor?: string, category?: string): Promise<Page<VenueEvent>>;
  /** The id of the event that a link points to. The link itself is never fetched. */
  locate(call: Call<Service>, link: URL): Promise<string>;
  /** `stored` are market ids on record: any that the event no longer lists is looked up by itself. */
  fetchEvent(call: Call<Service>, id: string, stored: string[]): Promise<VenueEvent>;
  /** Gives what `fetchEvent` would, though it may leave out a category and tags. */
  eventBatch?: Batch<Service, VenueEvent>;
  /** For a venue that has no `eventBatch`. */
  priceBatch?: Batch<Service, EventPrices> & {
    /** The ids of the events that resolved last, which prices do not show. They cover a day at least. */
    fetchResolved(call: Call<Service>): Promise<string[]>;
  };
  /**
   * In any order. It may leave out what lies before `since`. With `until`, it has every price that it can from up to that
   * time, whatever came after, and each is dated by the end of its bar. Some may still be later.
   */
  fetchHistory(call: Call<Service>, market: VenueMarket, since: number | null, until?: number): Promise<PricePoint[]>;
  /** Its history gives the middle of a book, and not the default baseline. */
  hasMidHistory?: boolean;
  /** The whole depth of an open market and what a taker pays there, for an event that `fetchEvent` has just given. */
  fetchBook(call: Call<Service>, event: VenueEvent, market: VenueMarket): Promise<OrderBook>;
}

/** A record that could not be read may be a market that still trades, so it keeps its event open. */
export function statusAtVenue({ markets, setAside }: VenueEvent): 'open' | 'closed' | 'resolved' {
  if (markets.length === 0 || setAside.length > 0 || markets.some(({ state }) => state !== 'closed')) return 'open';
  return markets.every(({ finalResult }) => finalResult) ? 'resolved' : 'closed';
}

/** Once one of an exclusive event's markets has won, the rest are decided, though the venue may close them later. */
export function closedByWinner(markets: VenueMarket[], exclusive: boolean | undefined): VenueMarket[] {
  const winner = exclusive && markets.find(({ finalResult }) => finalResult?.result === 'yes');
  if (!winner) return markets;
  return markets.map((market) => ({
    ...market,
    state: 'closed',
    scheduledClose: null,
    knownAt: earliest(market.knownAt, winner.knownAt),
  }));
}

export function latest(times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length === 0 ? null : Math.max(...known);
}

export function scheduledCloseOf({ markets }: VenueEvent): number | null {
  return latest(markets.map(({ scheduledClose }) => scheduledClose));
}

/** Kalshi's games close days after they are played, unless the result closes them first. */
export function expectedEndOf(event: VenueEvent): number | null {
  const { expectedEnd } = event;
  return expectedEnd !== null && expectedEnd < (scheduledCloseOf(event) ?? Infinity) ? expectedEnd : null;
}

/**
 * Both sides of a book from its YES side. A bid of 0 or an ask of 1 means that nobody is there: with both, the book
 * is empty and has no price. With one, that side still costs the full $1. A missing figure stays missing.
 */
export function bookPrices(bid: number | undefined, ask: number | undefined): Prices {
  const hasBid = bid !== undefined && bid > 0 && bid < 1;
  const hasAsk = ask !== undefined && ask > 0 && ask < 1;
  if (!(hasBid || hasAsk) || (hasBid && hasAsk && bid > ask)) return {};
  return {
    ...(hasBid && { yesBid: bid }),
    ...((hasAsk || ask === 1) && { yesAsk: ask }),
    ...(hasAsk && { noBid: complement(ask) }),
    ...((hasBid || bid === 0) && { noAsk: complement(bid) }),
  };
}

/** The default baseline, so that a list, a chart and a score agree. */
export function priceOf(prices: Prices): number | null {
  const asks = asksOf({ market: '', ...prices });
  if (!asks) return null;
  return prices.probability ?? marketProbability(asks.yes, asks.no, 'normalized');
}
