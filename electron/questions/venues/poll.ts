import type { VenueId } from '../../../shared/contract/markets.ts';
import { DAY } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { type EventPrices, type Prices, priceOf } from '../../../shared/venues/venue.ts';
import { batches } from '../../../shared/venues/wire.ts';
import { getEvent, slotsById } from '../../ledger/queries/events.ts';
import { currentQuotes, priceAt } from '../../ledger/queries/quotes.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { noteQuotes } from './quotes.ts';
import { storedMarkets } from './record.ts';
import { asSyncError, noteSuccess, readHealth } from './tracked.ts';
import { type Address, keyOf, type VenueCall } from './venues.ts';

/** So many of a venue's open events are read in full at each check, at a request each. */
const READ_IN_FULL = 100;
/** A price that jumps this far suggests a result, or a new rule. */
const JUMP = 0.1;

/** The open events that synced well, less those that have waited longest to be read in full. */
function routine(db: Reader, addresses: Address[], now: number): Address[] {
  return addresses
    .map((address) => ({ address, ...readHealth(db, keyOf(address)) }))
    .filter(({ address, failing }) => !failing && isOpenAt(getEvent(db, keyOf(address)), now))
    .sort((a, b) => (a.lastSuccessAt ?? '').localeCompare(b.lastSuccessAt ?? ''))
    .slice(READ_IN_FULL)
    .map(({ address }) => address);
}

/** False, with nothing noted, where the prices hint that more than they have changed. */
function notePrices(db: Writer, key: string, { fetchedAt, prices }: EventPrices): boolean {
  const { seq } = getEvent(db, key);
  const slots = slotsById(db, seq);
  const last = currentQuotes(db, [seq], fetchedAt).get(seq);
  if (!last || [...prices.keys()].some((market) => !slots.has(market))) return false;
  if ((last.takenAt ?? 0) > fetchedAt) return true;
  // The venue's latest results may not reach back so far.
  if ((last.takenAt ?? 0) < fetchedAt - DAY) return false;
  const trading = new Map<string, Prices>();
  for (const [market, slot] of slots) {
    const [before, quote = {}] = [priceAt(last, slot), prices.get(market)];
    if (before === null) continue;
    if (Math.abs((priceOf(quote) ?? Infinity) - before) >= JUMP) return false;
    trading.set(market, quote);
  }
  noteQuotes(db, key, fetchedAt, trading);
  return true;
}

/**
 * Takes the prices of most of the events from a route that gives nothing else, and returns their keys. The rest need a
 * full sync, those that have just resolved among them. So do all that are left once the route fails, and that sync reports the failure.
 */
export async function pollPrices(call: VenueCall, venue: VenueId, addresses: Address[]): Promise<string[]> {
  const { ledger } = call.deps;
  const { priceBatch } = VENUES[venue];
  if (!priceBatch) return [];
  const waiting = routine(ledger.db, addresses, ledger.now());
  if (waiting.length === 0) return [];
  const latest = await priceBatch.fetchResolved(call).catch(asSyncError);
  if (!Array.isArray(latest)) return [];
  const resolved = new Set(latest);
  const open = waiting.filter(({ id }) => !resolved.has(id));
  const polled: string[] = [];
  // Manifold would read a lone id as text, and not as a list.
  const full = batches(open, priceBatch.size).filter(({ length }) => length > 1);
  for (const batch of full) {
    const asked = new Map(batch.map((address) => [address.id, storedMarkets(ledger.db, address)]));
    const found = await priceBatch.fetch(call, asked).catch(asSyncError);
    if (!Array.isArray(found)) break;
    await ledger.write((tx) => {
      for (const one of found) {
        const key = keyOf({ venue, id: one.id });
        if (notePrices(tx, key, one)) polled.push(key);
      }
      noteSuccess(tx, venue, ledger.now());
    });
  }
  return polled;
}
