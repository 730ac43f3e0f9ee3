import type { Stamp } from '../../shared/model/common.ts';
import { required } from '../../shared/model/errors.ts';
import type { Level, OrderBook, Side } from '../../shared/model/position.ts';
import { buy, midOf } from '../../shared/scoring/order-book.ts';
import type { Transaction } from '../ledger/ledger.ts';

/** Three levels on each side of a price, the first a cent from it. */
export function bookAround(cents: number): OrderBook {
  const above = (mid: number): Level[] => [1, 2, 4].map((gap) => ({ price: (mid + gap) / 100, contracts: 150 * gap }));
  return { asks: { yes: above(cents), no: above(100 - cents) }, fees: { rate: 0.05, exponent: 1, roundTo: 0.01 } };
}

export interface Order {
  side: Side;
  orderUsd: number;
}

/** Fills a paper order on a claim from a simulated book. */
export function trade(
  tx: Transaction,
  written: Stamp,
  claim: { forecast: string; market: string },
  { side, orderUsd }: Order,
  book: OrderBook,
): void {
  const { fills, feeUsd, price, totalUsd: stakeUsd } = required(buy(book, side, orderUsd), 'trade');
  const execution = { quotedAt: written.at, fills, fees: book.fees, feeUsd };
  tx.append('position', { ...claim, side, stakeUsd, orderUsd, price, mid: midOf(book, side), execution, written });
}
