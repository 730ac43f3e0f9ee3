import type { PriceAge } from '../../../shared/contract/events.ts';
import { type OrderBook, orderBook } from '../../../shared/model/position.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { VenueEvent, VenueMarket } from '../../../shared/venues/venue.ts';
import { contractsLeft, readHoldings, readTraders } from '../../ledger/queries/holdings.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { currentVersion } from './record.ts';
import { joinMarkets } from './terms.ts';
import { asSyncError, readHealth } from './tracked.ts';
import { keyOf, type VenueCall, venueOf } from './venues.ts';

/** By event, the markets of which paper positions still hold contracts. */
export type Held = Map<string, Set<string>>;

export function heldMarkets(db: Reader): Held {
  const held: Held = new Map();
  for (const holding of [undefined, ...readTraders(db)].flatMap((agent) => readHoldings(db, agent))) {
    const { event, body } = holding;
    if (contractsLeft(holding) > 0) held.set(event, (held.get(event) ?? new Set<string>()).add(body.market));
  }
  return held;
}

export function lastBook(db: Reader, key: string, market: string): (OrderBook & PriceAge) | undefined {
  const sql = 'SELECT taken_at AS takenAt, book, failing FROM order_books WHERE event = ? AND market = ?';
  const row = db.get<{ takenAt: number; book: string; failing: number }>(sql, key, market);
  if (!row) return undefined;
  const isFailing = row.failing === 1 || readHealth(db, key).failing;
  return { ...orderBook.parse(JSON.parse(row.book)), takenAt: toInstant(row.takenAt), isFailing };
}

export function keepBook(db: Writer, key: string, market: string, takenAt: number, book: OrderBook): void {
  db.run('INSERT OR REPLACE INTO order_books VALUES (?, ?, ?, ?, 0)', key, market, takenAt, JSON.stringify(book));
}

function tradingMarket(db: Reader, event: VenueEvent, id: string): VenueMarket | undefined {
  const market = joinMarkets(event, currentVersion(db, keyOf(event))?.body.markets ?? []).get(id);
  return market?.state === 'open' ? market : undefined;
}

/** Fetches a market's order book and keeps it as the last. Null if the market is not trading. */
export async function updateBook(call: VenueCall, event: VenueEvent, id: string): Promise<OrderBook | null> {
  const { ledger } = call.deps;
  const key = keyOf(event);
  const market = tradingMarket(ledger.db, event, id);
  if (!market) {
    await ledger.write((tx) => tx.run('DELETE FROM order_books WHERE event = ? AND market = ?', key, id));
    return null;
  }
  try {
    const book = await venueOf(event).fetchBook(call, event, market);
    const takenAt = call.now();
    await ledger.write((tx) => keepBook(tx, key, id, takenAt, book));
    return book;
  } catch (error) {
    if (!call.signal?.aborted)
      await ledger.write((tx) => tx.run('UPDATE order_books SET failing = 1 WHERE event = ? AND market = ?', key, id));
    throw error;
  }
}

/** Returns warnings: the event is recorded whether or not its positions can be marked. */
export async function updateBooks(call: VenueCall, event: VenueEvent, held: Held): Promise<string[]> {
  const warnings: string[] = [];
  for (const id of held.get(keyOf(event)) ?? []) {
    try {
      await updateBook(call, event, id);
    } catch (error) {
      warnings.push(`The order book behind a paper position is not up to date: ${asSyncError(error).message}`);
    }
  }
  return warnings;
}
