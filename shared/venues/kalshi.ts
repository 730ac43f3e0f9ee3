import { z } from 'zod';
import { UserError } from '../model/errors.ts';
import type { Market } from '../model/question.ts';
import type { Query } from '../model/service.ts';
import { ServiceError, unlessMissing } from '../model/service-error.ts';
import { DAY, SECOND } from '../model/time.ts';
import {
  bookPrices,
  type Call,
  latest,
  type Page,
  priceOf,
  type PricePoint,
  type Venue,
  type VenueEvent,
  type VenueMarket,
  type Verdict,
} from './venue.ts';
import {
  amount,
  flag,
  followPages,
  lookUpMissing,
  maybe,
  missingFrom,
  numeric,
  pageOf,
  paragraphs,
  price,
  readEach,
  readRecord,
  records,
  segmentsOf,
  text,
  time,
  words,
} from './wire.ts';

const marketRecord = z.object({
  ticker: words,
  status: words,
  yes_sub_title: text,
  title: text,
  rules_primary: text,
  rules_secondary: text,
  strike_type: text,
  floor_strike: maybe(numeric),
  cap_strike: maybe(numeric),
  yes_bid_dollars: maybe(price),
  yes_ask_dollars: maybe(price),
  volume_fp: amount,
  close_time: time,
  expected_expiration_time: time,
  settlement_ts: time,
  result: text,
  settlement_value_dollars: maybe(price),
});
type MarketRecord = z.infer<typeof marketRecord>;
type ReadMarket = MarketRecord & { verdict: Verdict | null };

const seriesRecord = z.object({
  category: text,
  settlement_sources: maybe(z.array(z.object({ name: text, url: text }))),
});
type Series = Partial<z.infer<typeof seriesRecord>>;

const eventRecord = z.object({
  event_ticker: words,
  series_ticker: text,
  title: words,
  sub_title: text,
  mutually_exclusive: flag,
  markets: maybe(records),
  ...seriesRecord.shape,
});

const CLOSED = ['closed', 'determined', 'disputed', 'amended', 'finalized'];
const NOT_CLOSED = ['initialized', 'active', 'inactive'];

function verdictOf({ status, result, settlement_value_dollars: payout }: MarketRecord): Verdict | null {
  if (status !== 'finalized') return null;
  if (result === 'yes' || result === 'no') return { result };
  // Before 2026 a partial result had no name, only its payout.
  if (result === 'scalar' || (!result && payout !== undefined)) return { result: 'void', payout };
  throw new ServiceError('unreadable', `Kalshi calls it final with the unknown result "${result ?? ''}".`);
}

type Struck = { strike_type?: string | null; floor_strike?: number | null; cap_strike?: number | null };

export function strikeOf({ strike_type: type, floor_strike, cap_strike }: Struck): Market['strike'] {
  const [floor, cap] = [floor_strike ?? undefined, cap_strike ?? undefined];
  return type && (floor ?? cap) !== undefined ? { type, floor, cap } : undefined;
}

function marketOf(record: ReadMarket, series: string, sharedRule: string | undefined, now: number): VenueMarket {
  const { ticker, status, close_time: close } = record;
  const isPastClose = close !== undefined && close <= now;
  const isClosed = isPastClose || CLOSED.includes(status);
  return {
    terms: {
      id: ticker,
      label: record.yes_sub_title ?? record.title ?? ticker,
      criteria: paragraphs(record.rules_primary, sharedRule ? undefined : record.rules_secondary),
      strike: strikeOf(record),
    },
    state: isClosed ? 'closed' : status === 'active' ? 'open' : 'paused',
    prices: { ...bookPrices(record.yes_bid_dollars, record.yes_ask_dollars), volume: record.volume_fp },
    scheduledClose: isClosed ? null : (close ?? null),
    closedAt: isPastClose ? close : null,
    verdict: record.verdict,
    knownAt: record.settlement_ts ?? null,
    historyId: `${encodeURIComponent(series)}/markets/${encodeURIComponent(ticker)}`,
  };
}

function readMarketRecord(raw: unknown): ReadMarket {
  const record = readRecord(marketRecord, raw, "Kalshi's market");
  if (![...CLOSED, ...NOT_CLOSED].includes(record.status)) {
    throw new ServiceError('unreadable', `Kalshi gives it the unknown status "${record.status}".`);
  }
  return { ...record, verdict: verdictOf(record) };
}

function sourcesOf({ settlement_sources: sources }: Series): string | undefined {
  const names = sources?.map(({ name, url }) => (name && url ? `${name} (${url})` : (name ?? url)));
  return names?.filter(Boolean).join('; ') || undefined;
}

export function readKalshiEvent(raw: unknown, fetchedAt: number, series: Series = {}): VenueEvent {
  const event = readRecord(eventRecord, raw, "Kalshi's event");
  const { event_ticker: id, title, sub_title: subtitle } = event;
  if (id.startsWith('KXMVE')) {
    throw new ServiceError('unreadable', 'This is a Kalshi combination of other markets, with no rule of its own.');
  }
  const { items, setAside, warnings } = readEach(event.markets ?? [], readMarketRecord);
  const rules = new Set(items.map((record) => record.rules_secondary));
  const criteria = rules.size === 1 ? items[0]?.rules_secondary : undefined;
  const seriesId = event.series_ticker ?? id.replace(/-.*/, '');
  const markets = items.map((record) => marketOf(record, seriesId, criteria, fetchedAt));
  const trading = items.filter((_, index) => markets[index]?.state === 'open');
  const expected = latest(trading.map((record) => record.expected_expiration_time ?? record.close_time ?? null));
  const volumes = items.flatMap((record) => record.volume_fp ?? []);
  return {
    venue: 'kalshi',
    id,
    fetchedAt,
    // Titles recur ("Denver vs Kansas City"), and the subtitle holds the date.
    title: subtitle && !title.includes(subtitle) ? `${title} · ${subtitle}` : title,
    category: series.category ?? event.category,
    url: `https://kalshi.com/markets/${encodeURIComponent(seriesId)}/event/${encodeURIComponent(id)}`.toLowerCase(),
    criteria,
    resolutionSource: sourcesOf(event) ?? sourcesOf(series),
    exclusive: event.mutually_exclusive,
    volume: volumes.length > 0 ? volumes.reduce((sum, volume) => sum + volume) : null,
    expectedEnd: expected,
    markets,
    setAside,
    warnings,
    raw,
  };
}

/** A bare `close` is dollars where it is a string. In the retired shape it was a number of cents. */
const side = z
  .object({ close_dollars: maybe(price), close: z.unknown().optional() })
  .transform(
    ({ close_dollars, close }) =>
      close_dollars ?? (typeof close === 'string' ? price.safeParse(close).data : undefined),
  );
const candle = z.object({ end_period_ts: z.int().nonnegative().max(1e11), yes_bid: side, yes_ask: side });

export function readCandles(candles: unknown[]): PricePoint[] {
  return candles.flatMap((raw): PricePoint[] => {
    const record = candle.safeParse(raw).data;
    const value = record ? priceOf(bookPrices(record.yes_bid, record.yes_ask)) : null;
    return record && value !== null ? [[record.end_period_ts * 1000, value]] : [];
  });
}

const PAGE_SIZE = 50;
const SEARCH_PAGE_SIZE = 200;
const HISTORY_SPAN = 90 * DAY;

type KalshiCall = Call<'kalshi'>;

async function openEvents(call: KalshiCall, query: Query): Promise<Page<VenueEvent>> {
  const schema = z.object({ events: records, cursor: text });
  const page = await call.get('kalshi', '/events', schema, { status: 'open', with_nested_markets: true, ...query });
  const now = call.now();
  const read = pageOf(page.events, (raw) => readKalshiEvent(raw, now), page.cursor ?? null);
  return { ...read, items: read.items.filter(({ markets, setAside }) => markets.length + setAside.length > 0) };
}

/** Markets that settled long ago move to the historical tier. */
async function findMarket(call: KalshiCall, ticker: string): Promise<unknown> {
  const schema = z.object({ market: z.unknown() });
  const path = `/markets/${encodeURIComponent(ticker)}`;
  const found =
    (await unlessMissing(call.get('kalshi', path, schema))) ??
    (await unlessMissing(call.get('kalshi', `/historical${path}`, schema)));
  return found?.market;
}

async function archivedMarkets(call: KalshiCall, id: string): Promise<unknown[]> {
  const schema = z.object({ markets: records, cursor: text });
  const { items } = await followPages({ maxPages: 5 }, async (cursor) => {
    const query = { event_ticker: id, limit: 1000, cursor };
    const page = await unlessMissing(call.get('kalshi', '/historical/markets', schema, query));
    return { items: page?.markets ?? [], next: page?.cursor };
  });
  return items;
}

async function fetchEvent(call: KalshiCall, id: string, stored: string[]): Promise<VenueEvent> {
  const schema = z.object({ event: z.looseObject({}), markets: maybe(records) });
  const reply = await call.get('kalshi', `/events/${encodeURIComponent(id)}`, schema, { with_nested_markets: true });
  const fetchedAt = call.now();
  const event = readRecord(eventRecord, reply.event, "Kalshi's event");
  const markets = [...(event.markets ?? reply.markets ?? [])];
  if (markets.length === 0 || missingFrom(stored, markets).length > 0) {
    markets.push(...(await archivedMarkets(call, id)));
  }
  // An imported event may have labels for ids, which are no use in a look-up.
  const tickers = stored.filter((ticker) => /^[^\sa-z]+-[^\sa-z]+$/.test(ticker));
  markets.push(...(await lookUpMissing(tickers, markets, (ticker) => findMarket(call, ticker))));
  const path = event.series_ticker && `/series/${encodeURIComponent(event.series_ticker)}`;
  const series = path ? await unlessMissing(call.get('kalshi', path, z.object({ series: seriesRecord }))) : null;
  return readKalshiEvent({ ...reply.event, markets }, fetchedAt, series?.series);
}

async function onlyOpenEvent(call: KalshiCall, series: string): Promise<string> {
  const ids = (await openEvents(call, { series_ticker: series, limit: PAGE_SIZE })).items.map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  throw new UserError(
    ids.length === 0
      ? `Kalshi has no event, market or open series called ${series}.`
      : `That link is to a whole Kalshi series. Name one of its events: ${ids.map((id) => `kalshi:${id}`).join(', ')}`,
  );
}

/** Pages are at /markets/SERIES/words/TICKER, where the ticker is an event's or a market's, or at /events/TICKER. */
async function locate(call: KalshiCall, link: URL): Promise<string> {
  const [section, first, , last] = segmentsOf(link);
  const ticker = (last ?? (link.hash.includes('-') ? link.hash.slice(1) : first))?.toUpperCase();
  if (!ticker || !(section === 'markets' || section === 'events')) {
    throw new UserError("That Kalshi link is not to an event. Copy the address of the event's own page.");
  }
  if (await unlessMissing(call.get('kalshi', `/events/${encodeURIComponent(ticker)}`, z.unknown()))) return ticker;
  const market = z.object({ event_ticker: words }).safeParse(await findMarket(call, ticker));
  return market.data?.event_ticker ?? onlyOpenEvent(call, ticker);
}

/** Hourly candles: the daily ones end at midnight in New York. */
async function fetchHistory(call: KalshiCall, market: VenueMarket, since: number | null): Promise<PricePoint[]> {
  const end = market.closedAt ?? call.now();
  const start = Math.min(end, Math.max(since ?? 0, end - HISTORY_SPAN));
  const query = { start_ts: Math.floor(start / SECOND), end_ts: Math.ceil(end / SECOND), period_interval: 60 };
  const schema = z.object({ candlesticks: records });
  const get = (path: string): Promise<z.infer<typeof schema>> =>
    call.get('kalshi', `${path}/candlesticks`, schema, query);
  const live = await unlessMissing(get(`/series/${market.historyId}`));
  return readCandles((live ?? (await get(`/historical/markets/${encodeURIComponent(market.terms.id)}`))).candlesticks);
}

export const kalshi: Venue<'kalshi'> = {
  name: 'Kalshi',
  site: 'kalshi.com',
  services: { kalshi: { name: 'Kalshi', defaultUrl: 'https://external-api.kalshi.com/trade-api/v2', gapMs: 100 } },
  volumeUnit: 'contracts',
  textMayTellResult: false,
  // Its list cannot be put in order of trading, so more of it is read.
  arenaPages: 60,
  canSearch: false,
  spellId: (ticker) => ticker.toUpperCase(),
  list: (call, query, cursor) => openEvents(call, { limit: query ? SEARCH_PAGE_SIZE : PAGE_SIZE, cursor }),
  locate,
  fetchEvent,
  fetchHistory,
};
