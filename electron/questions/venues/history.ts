import { z } from 'zod';
import type { PriceHistory } from '../../../shared/contract/markets.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import {
  type PricePoint,
  priceOf,
  statusAtVenue,
  type VenueEvent,
  type VenueMarket,
} from '../../../shared/venues/venue.ts';
import { eventNamed, slotsById } from '../../ledger/queries/events.ts';
import { priceAt, recentQuotes } from '../../ledger/queries/quotes.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { noteDayBefore } from './quotes.ts';
import { currentVersion } from './record.ts';
import { type Joined, joinMarkets } from './terms.ts';
import { asSyncError } from './tracked.ts';
import { addressOf, keyOf, type VenueCall, venueCall, venueOf } from './venues.ts';

/** Each market costs a request, so a sync fetches only the leading ones of a large event. */
const MARKETS_PER_SYNC = 12;
/** For the same reason, a sync of many events takes them in turn. */
const EVENTS_PER_SYNC = 25;
const MOST_POINTS = 2000;

const storedPoints = z.array(z.tuple([z.number(), z.number()]));

type Cached = { fetchedAt: number; points: PricePoint[] };

function readCache(db: Reader, key: string): Map<string, Cached> {
  const sql = 'SELECT market, fetched_at AS fetchedAt, points FROM price_histories WHERE event = ? ORDER BY rowid';
  const rows = db.all<{ market: string; fetchedAt: number; points: string }>(sql, key);
  return new Map(rows.map((row) => [row.market, { ...row, points: storedPoints.parse(JSON.parse(row.points)) }]));
}

/** Stored points stay, as venues coarsen old history. Past the limit, the last point of each equal span is kept. */
function merged(stored: PricePoint[], fresh: PricePoint[]): PricePoint[] {
  const points = [...new Map([...stored, ...fresh])].sort(([a], [b]) => a - b);
  if (points.length <= MOST_POINTS) return points;
  const start = points[0]?.[0] ?? 0;
  const span = ((points.at(-1)?.[0] ?? 0) - start) / (MOST_POINTS - 1);
  return [...new Map(points.map((point) => [Math.ceil((point[0] - start) / span), point])).values()];
}

/** A market that won, then the dearest, then the most traded. */
function leading(joined: Joined): string[] {
  const rank = ({ finalResult, prices }: VenueMarket): number =>
    finalResult ? Number(finalResult.result === 'yes') : (priceOf(prices) ?? 0);
  return [...joined]
    .sort(([, a], [, b]) => rank(b) - rank(a) || (b.prices.volume ?? 0) - (a.prices.volume ?? 0))
    .slice(0, MARKETS_PER_SYNC)
    .map(([id]) => id);
}

/** Those of one venue's events whose history has waited longest. One that was fetched after its close is complete. */
export function dueForHistory(db: Reader, keys: string[]): Set<string> {
  const sql = `SELECT key FROM events LEFT JOIN price_histories ON event = key
    WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key
    ORDER BY coalesce(max(fetched_at) > ended_at, 0), max(fetched_at) LIMIT ${EVENTS_PER_SYNC}`;
  return new Set(db.column<string>(sql, JSON.stringify(keys)));
}

/** Returns warnings: history is an extra, whose failure never fails a sync. */
export async function updateHistory(call: VenueCall, event: VenueEvent, only?: string[]): Promise<string[]> {
  const { ledger } = call.deps;
  const key = keyOf(event);
  const joined = joinMarkets(event, currentVersion(ledger.db, key)?.body.markets ?? []);
  const cache = readCache(ledger.db, key);
  const warnings: string[] = [];
  const fetched = new Map<string, PricePoint[]>();
  for (const id of only ?? leading(joined)) {
    const market = joined.get(id);
    if (!market) throw new UserError(`${venueOf(event).name} lists no market "${id}" in this event.`);
    const { fetchedAt = 0, points = [] } = cache.get(id) ?? {};
    if (market.closedAt !== null && fetchedAt > market.closedAt) continue;
    try {
      const fresh = await venueOf(event).fetchHistory(call, market, points.at(-1)?.[0] ?? null);
      fetched.set(id, merged(points, fresh));
      const json = JSON.stringify(fetched.get(id));
      await ledger.write((tx) =>
        tx.run('INSERT OR REPLACE INTO price_histories VALUES (?, ?, ?, ?)', key, id, ledger.now(), json),
      );
    } catch (error) {
      const { failure, message } = asSyncError(error);
      warnings.push(`The price history of "${market.terms.label}" is not up to date: ${message}`);
      if (failure === 'outage') break;
    }
  }
  if (!only && fetched.size > 0 && statusAtVenue(event) === 'open') {
    await ledger.write((tx) => noteDayBefore(tx, event, joined, fetched));
  }
  return warnings;
}

export async function fetchHistory(
  deps: Dependencies,
  name: string,
  markets: string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const { key } = eventNamed(deps.ledger.db, name);
  const address = addressOf(key);
  if (!address) throw new UserError(`${key} comes from no venue, so it has no price history to fetch.`);
  const call = venueCall(deps, signal);
  return updateHistory(call, await VENUES[address.venue].fetchEvent(call, address.id, markets), markets);
}

export function readHistory({ ledger }: Dependencies, name: string): Disclosed<PriceHistory> {
  const event = eventNamed(ledger.db, name);
  if (isHiddenAt(ledger.db, event, ledger.now())) return { result: { hidden: true, markets: [] }, events: [] };
  const [slots, quotes] = [slotsById(ledger.db, event.seq), recentQuotes(ledger.db, event.key)];
  const markets = [...readCache(ledger.db, event.key)].map(([market, { fetchedAt, points }]) => {
    const since = quotes.flatMap((one): PricePoint[] => {
      const price = priceAt(one, slots.get(market) ?? -1);
      return price !== null && one.takenAt > fetchedAt ? [[one.takenAt, price]] : [];
    });
    return {
      market,
      fetchedAt: toInstant(fetchedAt),
      points: [...points, ...since].map(([at, price]) => ({ at: toInstant(at), price })),
    };
  });
  return { result: { hidden: false, markets }, events: markets.length > 0 ? [event.key] : [] };
}
