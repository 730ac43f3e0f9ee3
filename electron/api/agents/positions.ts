import { hash, randomUUID } from 'node:crypto';
import { type AgentPurchase, type AgentSale, CLAIM_LIMITS } from '../../../shared/contract/agent-claims.ts';
import type { PositionView } from '../../../shared/contract/positions.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { exitPosition } from '../../claims/positions/exit.ts';
import { takePosition } from '../../claims/positions/take.ts';
import type { Trader } from '../../claims/positions/book.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { countTrades } from '../../ledger/queries/holdings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import type { Caller } from './tokens.ts';

const orders = new WeakMap<Ledger, { agent: string; at: number }[]>();

/** Each order asks the venue for its book, whether or not it is then filled. */
function traderOf({ ledger }: Dependencies, { name }: Caller, isClosing: boolean): Trader {
  const { ordersAMinute, everyonesOrdersAMinute, trades } = CLAIM_LIMITS;
  const over = (limit: string): Error => new QuestionError('limit', `Over the limit of ${limit}.`);
  function beforeFetching(): void {
    const now = ledger.now();
    const recent = (orders.get(ledger) ?? []).filter(({ at }) => Math.abs(now - at) < MINUTE);
    if (!isClosing && countTrades(ledger.db, name) >= trades)
      throw over(`${trades} trades. A position can still be sold whole`);
    const own = recent.filter(({ agent }) => agent === name).length;
    if (own >= ordersAMinute) throw over(`${ordersAMinute} orders a minute`);
    // Half is kept for first orders, so that a few busy agents cannot shut out the rest.
    if (recent.length >= everyonesOrdersAMinute / 2 && own > 0)
      throw over('one order a minute while many agents trade');
    if (recent.length >= everyonesOrdersAMinute)
      throw over(`${everyonesOrdersAMinute} orders a minute, from all agents`);
    orders.set(ledger, [...recent, { agent: name, at: now }]);
  }
  return { agent: name, beforeFetching };
}

function nonceOf({ id }: Caller, key: string = randomUUID()): string {
  return hash('sha256', `${id} ${key}`, 'hex').slice(0, 32);
}

/** An agent's trade ends no one's blindness, so what it discloses is not noted. */
async function traded({ result }: Disclosed<PositionView>): Promise<PositionView> {
  return typeof result === 'function' ? result() : result;
}

export function buy(
  deps: Dependencies,
  agent: Caller,
  { idempotencyKey, ...order }: AgentPurchase,
): Promise<PositionView> {
  const nonce = nonceOf(agent, idempotencyKey);
  const { db } = deps.ledger;
  const sql = "SELECT 1 FROM entries WHERE id = ? AND kind = 'forecast' AND body ->> 'forecaster' = ?";
  // Another's claim is refused in the same words as none, since a position shows its claim's probability.
  if (!db.get(sql, order.claim.split(':')[0] ?? '', agent.id))
    throw new QuestionError('unknown', `You have no claim with the id "${order.claim}".`);
  return traded(takePosition(deps, { ...order, nonce }, undefined, traderOf(deps, agent, false)));
}

export function sell(
  deps: Dependencies,
  agent: Caller,
  { idempotencyKey, ...order }: AgentSale,
): Promise<PositionView> {
  const trader = traderOf(deps, agent, order.contracts === undefined);
  return traded(exitPosition(deps, { ...order, nonce: nonceOf(agent, idempotencyKey) }, undefined, trader));
}
