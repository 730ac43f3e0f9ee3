import type { ExitView, Portfolio, PositionView } from '../contract/positions.ts';
import { countOf, formatSigned, formatUsd, NO_VALUE } from '../model/format.ts';
import { LOT } from '../scoring/order-book.ts';

/** "+$4.20", "−$0.35". */
export function formatGain(usd: number | undefined): string {
  if (usd === undefined) return NO_VALUE;
  const cents = Math.round(usd * 100);
  const size = (Math.abs(cents) / 100).toLocaleString('en-US', { minimumFractionDigits: 2 });
  return `${cents > 0 ? '+' : cents < 0 ? '−' : ''}$${size}`;
}

/** "61¢", "63.33¢". */
export function formatPrice(price: number): string {
  return `${Number((price * 100).toFixed(2))}¢`;
}

export function formatEdge(edge: number | null): string {
  return edge === null ? NO_VALUE : `${formatSigned(edge * 100, 1)}¢`;
}

export function formatContracts(contracts: number): string {
  return contracts.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

export const NO_BOOK = 'Taken in version 0.1.0, at the best ask whatever its size, and with no fee.';

export const STATUSES: Record<PositionView['status'], { title: string; meaning: string }> = {
  open: { title: 'Open', meaning: 'Its market has no outcome yet.' },
  sold: { title: 'Sold', meaning: 'All of it was sold before the outcome.' },
  settled: { title: 'Settled', meaning: 'Its market has paid out.' },
  refunded: { title: 'Refunded', meaning: 'Its market was void with no stated payout, so its trades are undone.' },
  late: { title: 'Late', meaning: 'It was taken after the outcome was known, so it is left out.' },
};

/** A stake goes unspent by up to two cents where it is not a whole number of lots. */
export function isPartlyFilled({ stakeUsd, orderUsd }: PositionView): boolean {
  return orderUsd - stakeUsd > 0.02;
}

function describeTrade(contracts: number, side: string, price: number, totalUsd: number, feeUsd: number): string {
  const what = `${formatContracts(contracts)} ${side.toUpperCase()} at ${formatPrice(price)}`;
  return `${what}, for ${formatUsd(totalUsd)} after ${formatUsd(feeUsd)} in fees.`;
}

export function describePurchase(position: PositionView): string {
  const { contracts, side, price, stakeUsd, orderUsd, feeUsd } = position;
  const short = isPartlyFilled(position)
    ? ` That is all that the order book could fill of ${formatUsd(orderUsd)}.`
    : '';
  return `Bought ${describeTrade(contracts, side, price, stakeUsd, feeUsd)}${short}`;
}

export function describeExit({ side }: PositionView, exit: ExitView): string {
  const late = exit.isLate ? ' The outcome was already known, so it does not count.' : '';
  return `Sold ${describeTrade(exit.contracts, side, exit.price, exit.proceedsUsd, exit.feeUsd)}${late}`;
}

export function describeLastExit(position: PositionView): string {
  const sold = position.exits.slice(-1).map((exit) => describeExit(position, exit));
  return [...sold, position.held > 0 ? `Still held: ${formatContracts(position.held)}.` : 'None are left.'].join(' ');
}

export function describeResult({ beliefUsd, priceUsd, feesUsd }: NonNullable<PositionView['result']>): string {
  return `${formatGain(beliefUsd)} from belief, ${formatGain(priceUsd)} from price and ${formatGain(feesUsd)} from fees`;
}

/** Where the best bid alone does not give the mark. */
export function describeDepth({ mark, held }: PositionView): string | undefined {
  if (!mark || mark.sellable === 0) return undefined;
  if (held - mark.sellable >= LOT) return `${formatContracts(mark.sellable)} at ${formatPrice(mark.price)}`;
  return formatPrice(mark.price) === formatPrice(mark.bid) ? undefined : `all at ${formatPrice(mark.price)}`;
}

/** What the totals leave out, or take in that is not like the rest. */
export function portfolioNotes({ positions }: Portfolio): string[] {
  const unmarked = positions.filter(({ status, mark }) => status === 'open' && !mark).length;
  const bookless = positions.filter(({ fills }) => fills === null).length;
  const stuck = positions.filter(({ mark, held }) => mark && held - mark.sellable >= LOT).length;
  return [
    stuck > 0 && `The bids would not take all of ${countOf(stuck, 'position')}. The gain counts the rest at $0.`,
    unmarked > 0 && `The gain at the bid leaves out ${countOf(unmarked, 'open position')} with no order book to go by.`,
    bookless > 0 && `The totals include ${countOf(bookless, 'position')} that met no order book and paid no fee.`,
  ].filter((note) => note !== false);
}

export function describeHiddenPositions(count: number): string {
  return `Blind mode leaves out ${countOf(count, 'position')}.`;
}
