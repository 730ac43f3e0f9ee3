import { z } from 'zod';
import { UserError } from '../../model/errors.ts';
import type { Query } from '../../model/service.ts';
import { unlessMissing } from '../../model/service-error.ts';
import { DAY, SECOND } from '../../model/time.ts';
import type { Call, Page, PricePoint, Venue, VenueEvent, VenueMarket } from '../venue.ts';
import {
  followPages,
  lookUpMissing,
  maybe,
  missingFrom,
  pageOf,
  readRecord,
  records,
  segmentsOf,
  text,
  words,
} from '../wire.ts';
import { eventRecord, readCandles, readKalshiEvent, seriesRecord } from './read.ts';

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

function list(call: KalshiCall, query: string, cursor: string | null): Promise<Page<VenueEvent>> {
  return openEvents(call, { limit: query ? SEARCH_PAGE_SIZE : PAGE_SIZE, cursor: cursor ?? undefined });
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
  const fetchPage = async (cursor: string | null): Promise<Page<unknown>> => {
    const query = { event_ticker: id, limit: 1000, cursor: cursor ?? undefined };
    const page = await unlessMissing(call.get('kalshi', '/historical/markets', schema, query));
    return { items: page?.markets ?? [], next: page?.cursor ?? null, warnings: [] };
  };
  return (await followPages(fetchPage, { maxPages: 5 })).items;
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
  const seriesPath = event.series_ticker && `/series/${encodeURIComponent(event.series_ticker)}`;
  const series = seriesPath
    ? await unlessMissing(call.get('kalshi', seriesPath, z.object({ series: seriesRecord })))
    : null;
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
  const reply =
    (await unlessMissing(call.get('kalshi', `/series/${market.historyId}/candlesticks`, schema, query))) ??
    (await call.get(
      'kalshi',
      `/historical/markets/${encodeURIComponent(market.terms.id)}/candlesticks`,
      schema,
      query,
    ));
  return readCandles(reply.candlesticks);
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
  list,
  locate,
  fetchEvent,
  fetchHistory,
};
