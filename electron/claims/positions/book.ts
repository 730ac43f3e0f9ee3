import type { ClaimBook } from '../../../shared/contract/positions.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { isSimulated, SIMULATOR } from '../../../shared/model/event-key.ts';
import { type Level, type OrderBook, type Side } from '../../../shared/model/position.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { afterBuying, isCrossed, mirrored } from '../../../shared/scoring/order-book.ts';
import { everyVenue } from '../../../shared/venues/index.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { causeFor } from '../../ledger/teammates.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { lastBook, updateBook } from '../../questions/venues/books.ts';
import { refetchEvent } from '../../questions/venues/sync.ts';
import { isTracked } from '../../questions/venues/tracked.ts';
import { addressOf, venueCall, venueOf } from '../../questions/venues/venues.ts';
import { claimNamed, type MarketClaim } from '../market-claim.ts';
import { type Holding, onEvent, readHoldings } from '../../ledger/queries/holdings.ts';

/** Who places an order. With no agent, it is the workspace's own. */
export interface Trader {
  agent?: string;
  /** Throws if the venue is not to be asked for this order. It is not called for a replay. */
  beforeFetching?: () => void;
}

export function checkTrading(db: Reader, { event, market, slot, text }: MarketClaim, now: number): void {
  if (!isOpenAt(event, now) || valueAt(unpackVector(event.outcomes), slot) !== null) {
    throw new UserError(`"${text}" has closed.`);
  }
  if (isSimulated(event.key) && lastBook(db, event.key, market.id)) return;
  if (!addressOf(event.key)) {
    throw new UserError(`"${text}" has no order book, as it is not a market at ${everyVenue('disjunction')}.`);
  }
  if (!isTracked(db, event.key)) throw new UserError(`Track ${event.key} first: a trade needs its order book.`);
}

/** It syncs the event first, so that a changed rule, a close and the mark are as fresh as the book. */
export async function fetchBook(deps: Dependencies, claim: MarketClaim, signal?: AbortSignal): Promise<ClaimBook> {
  const { event, market, text, probability } = claim;
  if (isSimulated(event.key)) {
    const { asks, fees } = required(lastBook(deps.ledger.db, event.key, market.id), 'simulated book');
    return { asks, fees, venue: SIMULATOR, isPlayMoney: false, quotedAt: toInstant(deps.ledger.now()), probability };
  }
  const call = venueCall(deps, signal);
  try {
    const stated = await refetchEvent(call, required(addressOf(event.key), `venue of ${event.key}`));
    const book = await updateBook(call, stated, market.id);
    if (!book) throw new UserError(`"${text}" is not trading.`);
    const venue = venueOf(stated);
    if (isCrossed(book))
      throw new UserError(
        `${venue.name}'s order book for "${text}" has a bid above an ask, so it is out of date. Try again.`,
      );
    const isPlayMoney = venue.isPlayMoney ?? false;
    return { ...book, venue: venue.name, isPlayMoney, quotedAt: toInstant(call.now()), probability };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    throw new UserError(
      `"${text}" cannot be traded without its order book and fee. ${causeFor(deps.ledger.db, error.message)}`,
    );
  }
}

/** The book of a market, less what these positions on its event have taken. A sale buys the other side. */
export function untaken<Book extends OrderBook>(book: Book, market: string, sharers: Holding[]): Book {
  const byMarket = Map.groupBy(sharers, ({ body }) => body.market);
  const bought = (id: string, side: Side): Level[] =>
    (byMarket.get(id) ?? []).flatMap(({ body, exits }) =>
      body.side === side ? (body.execution?.fills ?? []) : exits.flatMap((exit) => mirrored(exit.body.execution.fills)),
    );
  return { ...book, asks: afterBuying(book, market, bought) };
}

/** Nobody's paper orders use up another's book. */
export function bookLeft(db: Reader, { event, market }: MarketClaim, book: ClaimBook, agent?: string): ClaimBook {
  return untaken(book, market.id, onEvent(readHoldings(db, agent), event.key));
}

/** For a preview, which `buy` and `sell` work out from it. */
export function showBook(deps: Dependencies, id: string, signal?: AbortSignal): Disclosed<ClaimBook> {
  const { ledger } = deps;
  const claim = claimNamed(ledger.db, id);
  checkTrading(ledger.db, claim, ledger.now());
  const result = async (): Promise<ClaimBook> => bookLeft(ledger.db, claim, await fetchBook(deps, claim, signal));
  return { result, events: [claim.event.key] };
}
