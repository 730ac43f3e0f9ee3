import { z } from 'zod';
import type { Market } from '../../model/question.ts';
import { ServiceError } from '../../model/service-error.ts';
import { SECOND } from '../../model/time.ts';
import {
  bookPrices,
  closedByWinner,
  type EventSummary,
  latest,
  priceOf,
  type PricePoint,
  type VenueEvent,
  type VenueMarket,
  type FinalResult,
} from '../venue.ts';
import {
  amount,
  flag,
  maybe,
  numeric,
  pageOf,
  paragraphs,
  price,
  readEach,
  readRecord,
  records,
  requireFields,
  text,
  time,
  words,
} from '../wire.ts';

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
  open_time: time,
  close_time: time,
  expected_expiration_time: time,
  settlement_ts: time,
  result: text,
  settlement_value_dollars: maybe(price),
});
type MarketRecord = z.infer<typeof marketRecord>;
type ReadMarket = MarketRecord & { finalResult: FinalResult | null };

export const seriesRecord = z.object({
  category: text,
  settlement_sources: maybe(z.array(z.object({ name: text, url: text }))),
  tags: maybe(z.array(z.string())).catch(undefined),
});
export type Series = Partial<z.infer<typeof seriesRecord>>;

export const eventRecord = z.object({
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

function finalResultOf({ status, result, settlement_value_dollars: payout }: MarketRecord): FinalResult | null {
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

function stateOf({ status, result, close_time: close = Infinity }: MarketRecord, now: number): VenueMarket['state'] {
  if (close <= now || CLOSED.includes(status) || result) return 'closed';
  return status === 'active' ? 'open' : 'paused';
}

function marketOf(record: ReadMarket, series: string, sharedRule: string | undefined, now: number): VenueMarket {
  const { ticker, close_time: close } = record;
  const state = stateOf(record, now);
  return {
    terms: {
      id: ticker,
      label: record.yes_sub_title ?? record.title ?? ticker,
      criteria: paragraphs(record.rules_primary, sharedRule ? undefined : record.rules_secondary),
      strike: strikeOf(record),
    },
    state,
    prices: { ...bookPrices(record.yes_bid_dollars, record.yes_ask_dollars), volume: record.volume_fp },
    scheduledClose: state === 'closed' ? null : (close ?? null),
    closedAt: close !== undefined && close <= now ? close : null,
    openedAt: record.open_time ?? null,
    plannedEnd: record.expected_expiration_time ?? null,
    finalResult: record.finalResult,
    knownAt: record.settlement_ts ?? null,
    historyId: `${encodeURIComponent(series)}/markets/${encodeURIComponent(ticker)}`,
  };
}

function readMarketRecord(raw: unknown, now: number): ReadMarket {
  const record = readRecord(marketRecord, raw, "Kalshi's market");
  if (![...CLOSED, ...NOT_CLOSED].includes(record.status)) {
    throw new ServiceError('unreadable', `Kalshi gives it the unknown status "${record.status}".`);
  }
  if (stateOf(record, now) === 'open') {
    requireFields(record, ['yes_bid_dollars', 'yes_ask_dollars', 'volume_fp', 'close_time'], "Kalshi's market");
  }
  return { ...record, finalResult: finalResultOf(record) };
}

export function sourcesOf({ settlement_sources: sources }: Series): string | undefined {
  const names = sources?.map(({ name, url }) => (name && url ? `${name} (${url})` : (name ?? url)));
  return names?.filter(Boolean).join('; ') || undefined;
}

/** Titles recur ("Denver vs Kansas City"), and the subtitle holds the date. */
export function summaryOf({
  event_ticker: id,
  title,
  sub_title: subtitle,
  category,
}: z.infer<typeof eventRecord>): EventSummary {
  return { id, title: subtitle && !title.includes(subtitle) ? `${title} · ${subtitle}` : title, category };
}

export function readKalshiEvent(raw: unknown, fetchedAt: number, series: Series = {}): VenueEvent {
  const event = readRecord(eventRecord, raw, "Kalshi's event");
  const { id, title, category } = summaryOf(event);
  if (id.startsWith('KXMVE')) {
    throw new ServiceError('unreadable', 'This is a Kalshi combination of other markets, with no rule of its own.');
  }
  const { items, setAside, warnings } = readEach(event.markets ?? [], (market) => readMarketRecord(market, fetchedAt));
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
    title,
    category: series.category ?? category,
    tags: series.tags,
    url: `https://kalshi.com/markets/${encodeURIComponent(seriesId)}/event/${encodeURIComponent(id)}`.toLowerCase(),
    criteria,
    resolutionSource: sourcesOf(event) ?? sourcesOf(series),
    exclusive: event.mutually_exclusive,
    volume: volumes.length > 0 ? volumes.reduce((sum, volume) => sum + volume) : null,
    expectedEnd: expected,
    markets: closedByWinner(markets, event.mutually_exclusive),
    setAside,
    warnings,
    raw,
  };
}

/** A bare `close` is dollars where it is a string. In the retired shape it was a number of cents. */
const side = z.union([
  z.object({ close_dollars: price }).transform(({ close_dollars }) => close_dollars),
  z.object({ close: z.string().pipe(z.coerce.number<string>().min(0).max(1)) }).transform(({ close }) => close),
]);
export const candle = z.object({ end_period_ts: z.int().nonnegative().max(1e11), yes_bid: side, yes_ask: side });

export function readCandles(candles: unknown[]): PricePoint[] {
  const { items } = pageOf(candles, (raw) => readRecord(candle, raw, "Kalshi's candle"));
  return items.flatMap(({ end_period_ts: end, yes_bid: bid, yes_ask: ask }): PricePoint[] => {
    const value = priceOf(bookPrices(bid, ask));
    return value === null ? [] : [[end * SECOND, value]];
  });
}
