import { asksOf, marketProbability } from '../scoring/price.ts';
import type { Prices } from './venue.ts';

/** Venues quote to six places at most, and 1 − 0.93 is not 0.07 in floating point. */
function complement(price: number): number {
  return Math.round((1 - price) * 1e6) / 1e6;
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
