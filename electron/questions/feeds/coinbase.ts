import { z } from 'zod';
import { Exact } from '../../../shared/model/exact.ts';
import type { OnlineFeed } from '../../../shared/model/resolver.ts';
import { DAY, dayOf, SECOND, toInstant, toMillis } from '../../../shared/model/time.ts';
import { type FeedCall, fetchFeed, type Page } from './feed.ts';

/** Time, low, high, open, close, volume. */
const candles = z.array(
  z.tuple([z.number(), z.unknown(), z.unknown(), z.unknown(), z.number().nullable()], z.unknown()),
);

/** A day with no trade has no candle, so a few more days are asked for to find a later one. */
const DAYS_AFTER = 7;
/** Coinbase refuses a span of over 300 candles. */
export const FURTHEST_REFERENCE_DAYS = 290;

export async function readCoinbase(call: FeedCall, feed: OnlineFeed): Promise<Page> {
  const now = call.deps.ledger.now();
  const end = Math.min(now, toMillis(call.to) + DAYS_AFTER * DAY);
  const query = { granularity: DAY / SECOND, start: toInstant(toMillis(call.from)), end: toInstant(end) };
  const path = `/products/${encodeURIComponent(feed.series)}/candles`;
  const { raw, data } = await fetchFeed(call, feed, path, candles, { query });
  return {
    raw,
    periods: data.map(([time]) => dayOf(time * SECOND)),
    observe(day) {
      const start = toMillis(day);
      if (now < start + DAY) return { gap: 'early', problem: `The bar of ${day} is not finished.` };
      const close = data.find(([time]) => time * SECOND === start)?.[4];
      if (!close) return { gap: 'absent', problem: `Coinbase has no close of ${feed.series} for ${day}.` };
      // Our clock may be fast, or the response stale: only a later candle proves that this one is closed.
      if (!data.some(([time]) => time * SECOND >= start + DAY)) {
        return { gap: 'fault', problem: `Coinbase's bar of ${day} is its newest, and may still be forming.` };
      }
      return { value: new Exact(close).toFixed(), publicBy: start + DAY };
    },
  };
}
