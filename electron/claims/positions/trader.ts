import type { ClaimBook } from '../../../shared/contract/positions.ts';
import { onEvent, readHoldings } from '../../ledger/queries/holdings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { MarketClaim } from '../market-claim.ts';
import { untaken } from './book.ts';

/** Who places an order. With no agent, it is the workspace's own. */
export interface Trader {
  agent?: string;
  /** Throws if the venue is not to be asked for this order. It is not called for a replay. */
  beforeFetching?: () => void;
}

/** Nobody's paper orders use up another's book. */
export function bookLeftTo(db: Reader, { event, market }: MarketClaim, book: ClaimBook, agent?: string): ClaimBook {
  return untaken(book, market.id, onEvent(readHoldings(db, agent), event.key));
}
