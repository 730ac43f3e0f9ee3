import type { ClaimBook, PositionOrder, PositionView } from '../../../shared/contract/positions.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { planPurchase } from '../../../shared/presentation/order-words.ts';
import { midOf } from '../../../shared/scoring/order-book.ts';
import { intentHash, isWithinRetryWindow } from '../../ledger/intent.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { sourcesBehind, sourceSet } from '../../ledger/queries/claims.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import { claimNamed, type MarketClaim, readMarketClaim, tradable } from '../market-claim.ts';
import { bookLeft, checkTrading, fetchBook, type Trader } from './book.ts';
import { holdingOf, readHoldings } from '../../ledger/queries/holdings.ts';
import { viewPosition } from './view.ts';

type Order = PositionOrder & Pick<Trader, 'agent'>;

function intentOf(db: Reader, { forecast: { body }, variant, text, criteria }: MarketClaim): string {
  return `${variant.signer} ${variant.forecaster} ${intentHash(text, criteria, sourceSet(sourcesBehind(db, body)))}`;
}

function refuseRetry(db: Reader, claim: MarketClaim, { side, agent }: Order, now: number): void {
  const intent = intentOf(db, claim);
  const twin = readHoldings(db, agent)
    .map(({ body }) => body)
    .filter((one) => one.side === side && isWithinRetryWindow(db, toMillis(one.written.at), now))
    .find((one) => intentOf(db, readMarketClaim(db, one)) === intent);
  if (twin) {
    throw new QuestionError(
      'duplicate',
      `This would duplicate the position taken at ${twin.written.at}. If you mean to add to it, say so.`,
    );
  }
}

/** The claim, if the order may rest on it now. */
function checkedClaim(db: Reader, order: Order, now: number): MarketClaim {
  const claim = claimNamed(db, order.claim);
  checkTrading(db, claim, now);
  if (claim.standing === 'late') throw new UserError('This claim was written late, so nothing may rest on it.');
  if (claim.changes.length > 0) {
    throw new UserError(`The rule of "${claim.text}" changed after this claim was written. Forecast it anew first.`);
  }
  if (!order.again) refuseRetry(db, claim, order, now);
  return claim;
}

/** The position that the order's nonce has already given, if any. */
function replayOf(db: Reader, order: Order, now: number): PositionView | undefined {
  const holding = readHoldings(db, order.agent).find(({ body }) => body.written.nonce === order.nonce);
  if (holding) tradable(db, readMarketClaim(db, holding.body));
  const view = holding && viewPosition(db, holding, now);
  if (view && (view.claimId !== order.claim || view.side !== order.side || view.orderUsd !== order.stakeUsd)) {
    throw new QuestionError(
      'conflict',
      `This ${order.agent ? 'idempotency key' : 'nonce'} has already been used for another position.`,
    );
  }
  return view;
}

function record(tx: Transaction, order: Order, book: ClaimBook, stamp: Stamp): PositionView {
  const now = toMillis(stamp.at);
  const claim = checkedClaim(tx, order, now);
  const { fills, feeUsd, price, totalUsd } = planPurchase(bookLeft(tx, claim, book, order.agent), order);
  const { id } = tx.append('position', {
    forecast: claim.forecast.id,
    market: claim.market.id,
    side: order.side,
    stakeUsd: totalUsd,
    orderUsd: order.stakeUsd,
    price,
    mid: midOf(book, order.side),
    execution: { quotedAt: book.quotedAt, fills, fees: book.fees, feeUsd },
    agent: order.agent,
    written: { ...stamp, nonce: order.nonce },
  });
  return viewPosition(tx, holdingOf(tx, id, order.agent), now);
}

export function takePosition(
  deps: Dependencies,
  asked: PositionOrder,
  signal?: AbortSignal,
  { agent, beforeFetching }: Trader = {},
): Disclosed<PositionView> {
  const { ledger } = deps;
  const order = { ...asked, agent };
  const replay = replayOf(ledger.db, order, ledger.now());
  if (replay) return { result: replay, events: [replay.event] };
  const claim = checkedClaim(ledger.db, order, ledger.now());
  async function take(): Promise<PositionView> {
    beforeFetching?.();
    const book = await fetchBook(deps, claim, signal);
    // Unlike a forecast it is stamped after the book has come, since that is when its price could be had.
    const stamp = ledger.stamp();
    return ledger.write((tx) => replayOf(tx, order, ledger.now()) ?? record(tx, order, book, stamp));
  }
  // Even a refusal can tell of the price.
  return { result: take, events: [claim.event.key] };
}
