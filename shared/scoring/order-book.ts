import {
  type Execution,
  type FeeSchedule,
  type Fill,
  type Level,
  type OrderBook,
  OTHER_SIDE,
  type Side,
} from '../model/position.ts';
import { sumOf } from './mean.ts';
import { complement } from './price.ts';

/** The smallest part of a contract that venues trade. */
export const LOT = 0.01;

/** Drops the noise that floating point adds to decimals. */
export function exact(value: number): number {
  return Number(value.toFixed(8));
}

function roundDown(value: number, step: number): number {
  return exact(Math.floor(Number((value / step).toFixed(5))) * step);
}

export function roundUp(value: number, step: number): number {
  return 0 - roundDown(-value, step);
}

/** Levels in any order become one for each price, in whole lots and cheapest first. Nothing can be bought at $0 or $1. */
export function asAsks(levels: Level[]): Level[] {
  return [...Map.groupBy(levels, ({ price }) => price)]
    .map(([price, same]) => ({ price, contracts: roundDown(contractsIn(same) + LOT / 2, LOT) }))
    .filter(({ price, contracts }) => price > 0 && price < 1 && contracts > 0)
    .sort((a, b) => a.price - b.price);
}

/** The bids for one side as asks for the other, or the reverse. */
export function mirrored(levels: Level[]): Level[] {
  return levels.map(({ price, contracts }) => ({ price: complement(price), contracts }));
}

/** The asks that are left once these have been bought. */
function without(asks: Level[], taken: Level[]): Level[] {
  return asAsks([...asks, ...taken.map(({ price, contracts }) => ({ price, contracts: -contracts }))]);
}

function withoutCheapest(asks: Level[], wanted: number): Level[] {
  let left = wanted;
  return asAsks(
    asks.map(({ price, contracts }) => {
      const gone = Math.min(contracts, left);
      left -= gone;
      return { price, contracts: contracts - gone };
    }),
  );
}

/**
 * A paper order leaves the venue's book as it was, and nothing tells a new order at a price from an old one. So what
 * was bought at a price stays taken, also on a coupled market until its price has passed that level.
 */
export function afterBuying(
  book: OrderBook,
  market: string,
  bought: (market: string, side: Side) => Level[],
): OrderBook['asks'] {
  const asksOf = (side: Side): Level[] => {
    const other = OTHER_SIDE[side];
    const elsewhere = (book.coupled ?? []).map((one) => {
      const lowest = other === 'yes' ? one.price : complement(one.price);
      return one.share * contractsIn(bought(one.market, other).filter(({ price }) => price >= exact(lowest)));
    });
    return withoutCheapest(without(book.asks[side], bought(market, side)), sumOf(elsewhere));
  };
  return { yes: asksOf('yes'), no: asksOf('no') };
}

/** With no bid the mid is half the ask, and with no ask it is halfway from the bid to $1. */
export function midOf({ asks }: OrderBook, side: Side): number {
  return exact(((asks[side][0]?.price ?? 1) + 1 - (asks[OTHER_SIDE[side]][0]?.price ?? 1)) / 2);
}

/** Buying and selling at once would make money. No venue leaves such orders unmatched. */
export function isCrossed({ asks }: OrderBook): boolean {
  return exact((asks.yes[0]?.price ?? 1) + (asks.no[0]?.price ?? 1)) < 1;
}

export function contractsIn(levels: Level[]): number {
  return exact(sumOf(levels.map(({ contracts }) => contracts)));
}

export function valueOf(levels: Level[]): number {
  return exact(sumOf(levels.map(({ price, contracts }) => price * contracts)));
}

function feePerContract({ rate, exponent }: FeeSchedule, price: number): number {
  return rate * (price * (1 - price)) ** exponent;
}

function feeOn(fills: Level[], fees: FeeSchedule): number {
  return sumOf(fills.map(({ price, contracts }) => contracts * feePerContract(fees, price)));
}

export function averagePrice(fills: Level[]): number {
  return exact(valueOf(fills) / contractsIn(fills));
}

/** What an order would do. */
export interface Trade extends Pick<Execution, 'fills' | 'feeUsd'> {
  contracts: number;
  /** On average, before the fee. */
  price: number;
  /** Paid or received, after the fee. */
  totalUsd: number;
  /** The book ran out before the order was filled. */
  isPartial: boolean;
}

function tradeOf(fills: Fill[], totalUsd: number, isPartial: boolean): Trade | null {
  if (fills.length === 0) return null;
  const feeUsd = exact(Math.abs(totalUsd - valueOf(fills)));
  return { fills, feeUsd, contracts: contractsIn(fills), price: averagePrice(fills), totalUsd, isPartial };
}

/**
 * Spends up to `stakeUsd`, fees included, on the cheapest asks. Null if it buys nothing.
 * With 100 on offer at 0.60, 50 at 0.70 and a rate of 0.07, any stake from $97.42 buys all 150 for $95 and a fee of $2.42.
 */
export function buy({ asks, fees }: OrderBook, side: Side, stakeUsd: number): Trade | null {
  const fills: Fill[] = [];
  const budget = roundDown(stakeUsd, fees.roundTo);
  const done = (hasRunOut: boolean): Trade | null => {
    const totalUsd = roundUp(valueOf(fills) + feeOn(fills, fees), fees.roundTo);
    return tradeOf(fills, totalUsd, hasRunOut && exact(budget - totalUsd) >= LOT);
  };
  let left = budget;
  for (const { price, contracts: offered } of asks[side]) {
    const each = price + feePerContract(fees, price);
    const contracts = Math.min(offered, roundDown(left / each, LOT));
    if (contracts > 0) fills.push({ price, contracts, offered });
    if (contracts < offered) return done(false);
    left -= contracts * each;
  }
  return done(true);
}

/** Sells up to this many contracts to the highest bids. Null if it sells nothing. */
export function sell({ asks, fees }: OrderBook, side: Side, wanted: number): Trade | null {
  const fills: Fill[] = [];
  let left = wanted;
  for (const { price, contracts: offered } of mirrored(asks[OTHER_SIDE[side]])) {
    if (left <= 0) break;
    fills.push({ price, contracts: Math.min(offered, left), offered });
    left = exact(left - offered);
  }
  return tradeOf(fills, roundDown(valueOf(fills) - feeOn(fills, fees), fees.roundTo), left > 0);
}
