import { z } from 'zod';
import { required } from '../../model/errors.ts';
import { type Coupling, type Level, type OrderBook, OTHER_SIDE, type Side } from '../../model/position.ts';
import { sumOf } from '../../scoring/mean.ts';
import { asAsks, roundUp } from '../../scoring/order-book.ts';
import type { Call, VenueEvent, VenueMarket } from '../venue.ts';
import { flag, maybe, price, readRecord, text, words } from '../wire.ts';

// Manifold fills an order from a constant-product pool and from users' limit orders, whichever is cheaper. Both are
// laid out here as the levels of an order book.

/** A level is priced at its dearer edge, so a fill is never better than the pool's own. */
const TICK = 0.001;
/** The pool is cut finer than a level, as several answers' prices may be added up. */
const SLICES = 10_000;
/** Manifold stops an order here, unless the answers sum to one. */
const HIGHEST_PRICE = 0.99;
const MOST_ORDERS = 1000;

const reserves = z.object({ YES: z.number().positive(), NO: z.number().positive() });
const binary = z.object({ pool: reserves, p: z.number().gt(0).lt(1) });
const withAnswers = z.object({
  shouldAnswersSumToOne: z.boolean(),
  answers: z.array(z.object({ id: words, pool: reserves, p: binary.shape.p.default(0.5) })),
});
type Pool = z.infer<typeof binary> & { id?: string };
type Answer = Required<Pool>;

const limitOrder = z.object({
  answerId: text,
  outcome: z.enum(['YES', 'NO']),
  limitProb: price.pipe(z.number().gt(0).lt(1)),
  orderAmount: z.number(),
  amount: z.number(),
  isCancelled: flag,
  expiresAt: maybe(z.number()),
});
type LimitOrder = z.infer<typeof limitOrder>;

/** What is left of an order for the other side is on offer at its limit. */
function restingAsks(orders: LimitOrder[], { id }: Pool, side: Side): Level[] {
  return asAsks(
    orders
      .filter(({ answerId, outcome }) => answerId === id && outcome.toLowerCase() !== side)
      .map(({ limitProb, orderAmount, amount }) => {
        const ask = side === 'yes' ? limitProb : 1 - limitProb;
        return { price: ask, contracts: (orderAmount - amount) / (1 - ask) };
      }),
  );
}

function priceOf({ pool, p }: Pool): number {
  return (p * pool.NO) / ((1 - p) * pool.YES + p * pool.NO);
}

/** Cheapest first, and without end: a contract can always be made for $1. A trade keeps YES^p × NO^(1 − p) as it was. */
function* asksFrom(market: Pool, orders: LimitOrder[], side: Side): Generator<Level, never> {
  const { pool, p } = market;
  let [own, other] = side === 'yes' ? [pool.YES, pool.NO] : [pool.NO, pool.YES];
  const weight = side === 'yes' ? p : 1 - p;
  const product = own ** weight * other ** (1 - weight);
  const start = side === 'yes' ? priceOf(market) : 1 - priceOf(market);
  // An order that beats the pool would have been filled by now, had its owner the mana.
  const resting = restingAsks(orders, market, side).filter((one) => one.price >= start - 1 / SLICES);
  for (let slice = Math.floor(start * SLICES) + 1; slice < SLICES; slice++) {
    const edge = slice / SLICES;
    const ratio = (weight * (1 - edge)) / ((1 - weight) * edge);
    const [nextOwn, nextOther] = [product * ratio ** (1 - weight), product * ratio ** -weight];
    yield* resting.splice(0, resting.findLastIndex((one) => one.price < edge) + 1);
    yield { price: edge, contracts: nextOther - other + own - nextOwn };
    [own, other] = [nextOwn, nextOther];
  }
  for (;;) yield { price: 1, contracts: Infinity };
}

/**
 * Where answers sum to one, Manifold also buys through the others: NO on one is YES on each of the rest, and YES on
 * one is NO on each of the rest, less the dollars that those are sure to pay.
 */
function* asksThrough(others: Pool[], orders: LimitOrder[], side: Side): Generator<Level, never> {
  const sure = side === 'yes' ? others.length - 1 : 0;
  const legs = others
    .map((other) => asksFrom(other, orders, OTHER_SIDE[side]))
    .map((asks) => ({ asks, level: { ...asks.next().value } }));
  for (;;) {
    const contracts = Math.min(...legs.map(({ level }) => level.contracts));
    yield { price: legs.reduce((sum, { level }) => sum + level.price, -sure), contracts };
    for (const leg of legs) {
      leg.level.contracts -= contracts;
      if (leg.level.contracts <= 0) leg.level = { ...leg.asks.next().value };
    }
  }
}

/** How far one contract moves a pool's price. */
function slopeOf(market: Pool): number {
  const yes = priceOf(market);
  return yes * (1 - yes) * (yes / market.pool.NO + (1 - yes) / market.pool.YES);
}

/**
 * YES on another answer moves this one's price as NO on it does, by that answer's part of the others' slopes. That is
 * exact for two answers, and for small orders among more.
 */
function couplingsOf(others: Answer[]): Coupling[] {
  const slopes = sumOf(others.map(slopeOf));
  return others.map((other) => ({ market: other.id, price: priceOf(other), share: slopeOf(other) / slopes }));
}

function upTo(highest: number, asks: Iterable<Level>): Level[] {
  const levels: Level[] = [];
  for (const { price: exact, contracts } of asks) {
    const tick = roundUp(exact, TICK);
    if (tick > highest) break;
    levels.push({ price: tick, contracts });
  }
  return levels;
}

/** The market's own pool, and those whose prices sum to one with it. */
function poolsOf({ id, raw }: VenueEvent, market: string): { own: Pool; others: Answer[] } {
  if (market === id) return { own: readRecord(binary, raw, "Manifold's market"), others: [] };
  const { answers, shouldAnswersSumToOne } = readRecord(withAnswers, raw, "Manifold's question");
  const own = required(
    answers.find((answer) => answer.id === market),
    'pool of the answer',
  );
  return { own, others: shouldAnswersSumToOne ? answers.filter((answer) => answer !== own) : [] };
}

export async function fetchBook(call: Call<'manifold'>, event: VenueEvent, { terms }: VenueMarket): Promise<OrderBook> {
  const { own, others } = poolsOf(event, terms.id);
  const answerId = others.length > 0 ? undefined : own.id;
  const query = { contractId: event.id, answerId, kinds: 'open-limit', limit: MOST_ORDERS };
  const listed = await call.get('manifold', '/bets', z.array(limitOrder), query);
  const orders = listed.filter(({ isCancelled, expiresAt = Infinity }) => !isCancelled && expiresAt > call.now());
  const asksOf = (side: Side): Level[] =>
    asAsks(
      others.length === 0
        ? upTo(HIGHEST_PRICE, asksFrom(own, orders, side))
        : [asksFrom(own, orders, side), asksThrough(others, orders, side)].flatMap((asks) => upTo(1 - TICK, asks)),
    );
  // Manifold charges no fee on a trade.
  const fees = { rate: 0, exponent: 1, roundTo: 0.00001 };
  return { asks: { yes: asksOf('yes'), no: asksOf('no') }, fees, coupled: couplingsOf(others) };
}
