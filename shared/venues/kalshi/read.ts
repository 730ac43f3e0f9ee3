import { type Market } from '../../model/question.ts';
import { z } from 'zod';
import { ServiceError } from '../../model/service-error.ts';
import { bookPrices, priceOf } from '../prices.ts';
import { latest, type PricePoint, type VenueEvent, type VenueMarket, type Verdict } from '../venue.ts';
import {
  amount,
  flag,
  maybe,
  numeric,
  paragraphs,
  price,
  readEach,
  readRecord,
  records,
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
  close_time: time,
  expected_expiration_time: time,
  settlement_ts: time,
  result: text,
  settlement_value_dollars: maybe(price),
});
type MarketRecord = z.infer<typeof marketRecord>;
type ReadMarket = MarketRecord & { verdict: Verdict | null };

const about = { category: text, settlement_sources: maybe(z.array(z.object({ name: text, url: text }))) };
export const seriesRecord = z.object(about);

export const eventRecord = z.object({
  event_ticker: words,
  series_ticker: text,
  title: words,
  sub_title: text,
  mutually_exclusive: flag,
  markets: maybe(records),
  ...about,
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

function sourcesOf({ settlement_sources: sources }: Partial<z.infer<typeof seriesRecord>>): string | undefined {
  const names = sources?.map(({ name, url }) => (name && url ? `${name} (${url})` : (name ?? url)));
  return names?.filter(Boolean).join('; ') || undefined;
}

export function readKalshiEvent(
  raw: unknown,
  fetchedAt: number,
  series: Partial<z.infer<typeof seriesRecord>> = {},
): VenueEvent {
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
