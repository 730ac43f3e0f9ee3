import type { ClaimBook, ExitOrder, PositionView } from '../../../shared/contract/positions.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { planSale } from '../../../shared/presentation/order-words.ts';
import { midOf } from '../../../shared/scoring/order-book.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import { readMarketClaim, tradable } from '../market-claim.ts';
import { bookLeft, checkTrading, fetchBook, type Trader } from './book.ts';
import { contractsLeft, holdingOf, readHoldings } from '../../ledger/queries/holdings.ts';
import { viewPosition } from './view.ts';

type Order = ExitOrder & Pick<Trader, 'agent'>;

function isDone(db: Reader, { nonce, position, contracts, agent }: Order): boolean {
  const earlier = readHoldings(db, agent)
    .flatMap(({ exits }) => exits)
    .find(({ body }) => body.written.nonce === nonce)?.body;
  if (earlier && (earlier.position !== position || earlier.orderContracts !== contracts)) {
    throw new QuestionError(
      'conflict',
      `This ${agent ? 'idempotency key' : 'nonce'} has already been used for another exit.`,
    );
  }
  return earlier !== undefined;
}

/** A changed rule is no obstacle: it may be the reason to sell. */
function record(tx: Transaction, order: Order, book: ClaimBook, stamp: Stamp): void {
  const holding = holdingOf(tx, order.position, order.agent);
  const { side } = holding.body;
  const claim = readMarketClaim(tx, holding.body);
  checkTrading(tx, claim, toMillis(stamp.at));
  const { fills, feeUsd } = planSale(
    bookLeft(tx, claim, book, order.agent),
    { side, held: contractsLeft(holding) },
    order,
  );
  tx.append('exit', {
    position: holding.id,
    orderContracts: order.contracts,
    mid: midOf(book, side),
    execution: { quotedAt: book.quotedAt, fills, fees: book.fees, feeUsd },
    agent: order.agent,
    written: { ...stamp, nonce: order.nonce },
  });
}

export function exitPosition(
  deps: Dependencies,
  asked: ExitOrder,
  signal?: AbortSignal,
  { agent, beforeFetching }: Trader = {},
): Disclosed<PositionView> {
  const { ledger } = deps;
  const order = { ...asked, agent };
  const claim = tradable(ledger.db, readMarketClaim(ledger.db, holdingOf(ledger.db, order.position, agent).body));
  async function exit(): Promise<PositionView> {
    if (!isDone(ledger.db, order)) {
      checkTrading(ledger.db, claim, ledger.now());
      beforeFetching?.();
      const book = await fetchBook(deps, claim, signal);
      const stamp = ledger.stamp();
      await ledger.write((tx) => isDone(tx, order) || record(tx, order, book, stamp));
    }
    return viewPosition(ledger.db, holdingOf(ledger.db, order.position, agent), ledger.now());
  }
  return { result: exit, events: [claim.event.key] };
}
