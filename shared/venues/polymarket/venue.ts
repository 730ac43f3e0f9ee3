import { z } from 'zod';
import { required, UserError } from '../../model/errors.ts';
import type { Result } from '../../model/resolution.ts';
import { isFailure, ServiceError, shapeChanged, unlessMissing } from '../../model/service-error.ts';
import type { Call, Page, PricePoint, Venue, VenueEvent, VenueMarket } from '../venue.ts';
import {
  batches,
  completeEvents,
  flag,
  followPages,
  lookUpMissing,
  maybe,
  numeric,
  pageOf,
  pageOfEvents,
  price,
  readRecord,
  records,
  segmentsOf,
  text,
  time,
} from '../wire.ts';
import { fetchBook, withBookPrices } from './books.ts';
import {
  hasProposal,
  type MarketRecord,
  marketRecord,
  oracleStatusOf,
  readPolymarketEvent,
  recordId,
  resultInPrices,
} from './read.ts';

const SERVICES = {
  polymarket: { name: 'Polymarket', defaultUrl: 'https://gamma-api.polymarket.com', gapMs: 50 },
  polymarket_clob: { name: "Polymarket's order book", defaultUrl: 'https://clob.polymarket.com', gapMs: 25 },
  polymarket_data: { name: "Polymarket's data service", defaultUrl: 'https://data-api.polymarket.com', gapMs: 60 },
};
export type PolymarketService = keyof typeof SERVICES;
type PolymarketCall = Call<PolymarketService>;

const PAGE_SIZE = 50;

const bookRecord = z.looseObject({
  is_50_50_outcome: flag,
  tokens: z.array(z.object({ token_id: z.string(), winner: flag })),
});

function resultInBook(book: z.infer<typeof bookRecord>, { clobTokenIds }: MarketRecord): Result | null {
  if (book.is_50_50_outcome) return 'void';
  const winner = book.tokens.find((token) => token.winner)?.token_id;
  if (winner === undefined) return null;
  return winner === clobTokenIds?.[0] ? 'yes' : winner === clobTokenIds?.[1] ? 'no' : null;
}

export const resolutionRecord = z.looseObject({
  condition_id: text,
  status: text,
  payouts: maybe(z.array(numeric)),
  last_update_timestamp: z
    .union([numeric.transform((at) => at * 1000), time])
    .optional()
    .catch(undefined),
});
const resolutions = z.object({ data: z.array(resolutionRecord) });

/** Only `resolved` is final: a proposed or disputed price can still change. */
export function resultInResolution({ status, payouts }: z.infer<typeof resolutionRecord>): Result | null {
  const [first, second] = payouts ?? [];
  if (status !== 'resolved' || first === undefined || second === undefined || first + second === 0) return null;
  return second === 0 ? 'yes' : first === 0 ? 'no' : 'void';
}

const seconds = z.int().nonnegative().max(1e11);
const point = z.union([
  z.object({ t: seconds, p: price }).transform(({ t, p }): PricePoint => [t * 1000, p]),
  z.object({ timestamp: seconds, price }).transform((row): PricePoint => [row.timestamp * 1000, row.price]),
]);
const bar = z.object({ resolution_seconds: seconds });

/** Polymarket does not say which end of its bar a price is from. With the bars' usual width, each gets the later one. */
export function readPoints(rows: unknown[], width?: number): PricePoint[] {
  return pageOf(rows, (row): PricePoint => {
    const [at, value] = readRecord(point, row, 'A price');
    if (width === undefined) return [at, value];
    const own = bar.safeParse(row).data?.resolution_seconds;
    return [at + (own === undefined ? width : own * 1000), value];
  }).items;
}

const quotedEvent = z.object({
  markets: z.array(z.looseObject({})).refine((all) => all.some((one) => 'bestAsk' in one)),
});

async function list(call: PolymarketCall, q: string, cursor?: string): Promise<Page<VenueEvent>> {
  const read = (raw: unknown): VenueEvent => readPolymarketEvent(raw, call.now());
  if (!q) {
    const query = { closed: false, limit: PAGE_SIZE, order: 'volume24hr', ascending: false, after_cursor: cursor };
    const schema = z.object({ events: records, next_cursor: text });
    const page = await call.get('polymarket', '/events/keyset', schema, query);
    const found = pageOfEvents(page.events, read, page.next_cursor ?? null);
    // One market may lack a quote, but not all of the most traded.
    if (found.items.length > 0 && !page.events.some((raw) => quotedEvent.safeParse(raw).success)) {
      throw shapeChanged("Polymarket's markets have no bestAsk.");
    }
    return found;
  }
  const query = { q, page: cursor ?? 1, limit_per_type: PAGE_SIZE, events_status: 'active' };
  const schema = z.object({ events: maybe(records), pagination: z.object({ hasMore: flag }) });
  const page = await call.get('polymarket', '/public-search', schema, query);
  return pageOfEvents(page.events ?? [], read, page.pagination.hasMore ? String(Number(query.page) + 1) : null);
}

type Opinion = { result: Result | null; raw: unknown };

/** The order book's record of the winner, or else the oracle's. */
async function secondOpinion(call: PolymarketCall, record: MarketRecord): Promise<Opinion | null> {
  const { conditionId: condition } = record;
  if (!condition) return null;
  const path = `/markets/${encodeURIComponent(condition)}`;
  const book = await unlessMissing(call.get('polymarket_clob', path, bookRecord));
  if (book) return { result: resultInBook(book, record), raw: book };
  const rows = await unlessMissing(call.get('polymarket_data', '/v2/resolutions', resolutions, { condition }));
  const row = rows?.data.find(({ condition_id }) => condition_id === condition);
  return row ? { result: resultInResolution(row), raw: row } : null;
}

/** Some markets close at 1 and 0 with no status. Prices alone never settle one. */
async function confirmations(call: PolymarketCall, markets: unknown[]): Promise<Map<string, unknown>> {
  const confirmed = new Map<string, unknown>();
  for (const raw of markets) {
    const record = marketRecord.safeParse(raw).data;
    const finalResult = record && !oracleStatusOf(record) && resultInPrices(record);
    const opinion = finalResult && (await secondOpinion(call, record));
    if (opinion && opinion.result === finalResult.result) confirmed.set(record.id, opinion.raw);
  }
  return confirmed;
}

const CONDITIONS_PER_REQUEST = 20;

/** The oracle knows of a proposal before Gamma does, and when it was made. Gamma's record is enough where it fails. */
async function proposalTimes(call: PolymarketCall, markets: unknown[]): Promise<Map<string, number>> {
  const conditions = markets.flatMap((raw) => {
    const record = marketRecord.safeParse(raw).data;
    return (record && !record.closed && record.conditionId) || [];
  });
  const times = new Map<string, number>();
  try {
    for (const batch of batches(conditions, CONDITIONS_PER_REQUEST)) {
      const { data } = await call.get('polymarket_data', '/v2/resolutions', resolutions, {
        condition: batch.join(','),
      });
      for (const { condition_id: id, status, last_update_timestamp: at } of data) {
        if (id && at && hasProposal(status)) times.set(id, Math.min(at, call.now()));
      }
    }
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
  }
  return times;
}

interface GammaEvent {
  record: { markets: unknown[] };
  stored: string[];
}

/** Adds to Gamma's records what the oracle and the order books say. */
async function readEvents(call: PolymarketCall, events: GammaEvent[], fetchedAt: number): Promise<VenueEvent[]> {
  const markets = events.flatMap(({ record }) => record.markets);
  const proposedAt = await proposalTimes(call, markets);
  const read: VenueEvent[] = [];
  for (const { record, stored } of events) {
    const confirmed = await confirmations(call, record.markets);
    const raw = { ...record, ...(confirmed.size > 0 && { confirmations: [...confirmed.values()] }) };
    read.push(readPolymarketEvent(raw, fetchedAt, { stored, confirmed: new Set(confirmed.keys()), proposedAt }));
  }
  return withBookPrices(call, read);
}

/** With no `closed`, the list has open and closed events alike. */
async function fetchEvents(call: PolymarketCall, asked: Map<string, string[]>): Promise<VenueEvent[]> {
  const query = { id: [...asked.keys()], limit: PAGE_SIZE };
  const page = await call.get('polymarket', '/events/keyset', z.object({ events: records }), query);
  const events = completeEvents(page.events, asked).map((record) => ({
    record,
    stored: asked.get(String(record.id)) ?? [],
  }));
  return readEvents(call, events, call.now());
}

async function fetchEvent(call: PolymarketCall, id: string, stored: string[]): Promise<VenueEvent> {
  const schema = z.looseObject({ markets: maybe(records) });
  const event = await call.get('polymarket', `/events/${encodeURIComponent(id)}`, schema);
  const fetchedAt = call.now();
  const listed = event.markets ?? [];
  const unlisted = await lookUpMissing(
    stored.filter((market) => /^\d+$/.test(market)),
    listed,
    (market) => unlessMissing(call.get('polymarket', `/markets/${market}`, z.unknown())),
  );
  const record = { ...event, markets: [...listed, ...unlisted] };
  const [read] = await readEvents(call, [{ record, stored }], fetchedAt);
  return required(read, 'event');
}

/** Pages are at /event/SLUG[/MARKET], /market/MARKET and /sports/…/SLUG, perhaps after a language. */
async function locate(call: PolymarketCall, link: URL): Promise<string> {
  const segments = segmentsOf(link);
  const slug = segments.includes('event') ? segments[segments.indexOf('event') + 1] : segments.slice(1).at(-1);
  if (!slug) throw new UserError("That Polymarket link is not to an event. Copy the address of the event's own page.");
  const withId = z.object({ id: recordId });
  const event = await unlessMissing(call.get('polymarket', `/events/slug/${slug}`, withId));
  if (event) return event.id;
  const schema = z.object({ markets: z.array(z.object({ events: maybe(z.array(withId)) })) });
  for (const closed of [false, true]) {
    const page = await call.get('polymarket', '/markets/keyset', schema, { slug, closed });
    const id = page.markets[0]?.events?.[0]?.id;
    if (id) return id;
  }
  throw new UserError(`Polymarket has no event or market called "${slug}".`);
}

async function historyFromDataService(call: PolymarketCall, token: string, width?: number): Promise<PricePoint[]> {
  const schema = z.object({ data: records, pagination: z.object({ next_cursor: text }) });
  const { items } = await followPages({ maxPages: 10 }, async (cursor) => {
    const query = { token_id: token, interval: 'max', cursor };
    const page = await call.get('polymarket_data', '/v2/prices-history', schema, query);
    return { items: readPoints(page.data, width), next: page.pagination.next_cursor };
  });
  return items;
}

async function fetchHistory(
  call: PolymarketCall,
  { historyId, state }: VenueMarket,
  _since: number | null,
  until?: number,
): Promise<PricePoint[]> {
  if (historyId === null) return [];
  // A closed market's history comes back empty at any step below 12 hours.
  const query = { market: historyId, interval: 'max', fidelity: state === 'closed' ? 720 : 60 };
  const width = until === undefined ? undefined : query.fidelity * 60_000;
  try {
    const schema = z.object({ history: records });
    return readPoints((await call.get('polymarket_clob', '/prices-history', schema, query)).history, width);
  } catch (error) {
    // Polymarket calls this route legacy, and it may not know newer markets.
    if (isFailure(error, 'miss') || isFailure(error, 'refusal')) return historyFromDataService(call, historyId, width);
    throw error;
  }
}

export const polymarket: Venue<PolymarketService> = {
  name: 'Polymarket',
  site: 'polymarket.com',
  services: SERVICES,
  volumeUnit: 'dollars',
  textMayTellResult: false,
  list,
  locate,
  fetchEvent,
  eventBatch: { size: PAGE_SIZE, fetch: fetchEvents },
  fetchHistory,
  hasMidHistory: true,
  fetchBook,
};
