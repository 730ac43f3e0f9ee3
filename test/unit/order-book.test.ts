import { describe, expect, test } from 'vitest';
import type { FeeSchedule, OrderBook } from '../../shared/model/position.ts';
import { afterBuying, buy, isCrossed, sell } from '../../shared/scoring/order-book.ts';
import { VENUES } from '../../shared/venues/index.ts';
import type { Call, VenueEvent, VenueMarket } from '../../shared/venues/venue.ts';

const KALSHI = { rate: 0.07, exponent: 1, roundTo: 0.01 };
const NOW = Date.UTC(2026, 2);

const bookOf = (fees: FeeSchedule, ...levels: [number, number][]): OrderBook => {
  const asks = levels.map(([price, contracts]) => ({ price, contracts }));
  return { asks: { yes: asks, no: asks }, fees };
};

/** Asks a venue for a book, with these replies by the end of their paths. */
function fetched(venue: keyof typeof VENUES, raw: unknown, replies: Record<string, unknown>, market = 'M') {
  const get: Call<string>['get'] = async (_service, path, schema) =>
    schema.parse(Object.entries(replies).find(([end]) => path.endsWith(end))?.[1]);
  const call: Call<string> = { get, post: (service, path, schema) => get(service, path, schema), now: () => NOW };
  const own = { terms: { id: market }, historyId: 'token' } as VenueMarket;
  return VENUES[venue].fetchBook(call, { id: 'M', raw } as VenueEvent, own);
}

describe('a fill', () => {
  const book = bookOf(KALSHI, [0.6, 100], [0.7, 50]);

  test('takes the cheapest levels first, and no more than there is', () => {
    expect(buy(book, 'yes', 1e6)).toMatchObject({ contracts: 150, totalUsd: 97.42, feeUsd: 2.42, isPartial: true });
    expect(buy(book, 'yes', 97.42)).toMatchObject({ contracts: 150, isPartial: false });
    // $61.68 buys the first level, and $18.32 / (0.70 + 0.0147) is 25.63 more.
    expect(buy(book, 'yes', 80)).toMatchObject({
      fills: [{ contracts: 100 }, { price: 0.7, contracts: 25.63, offered: 50 }],
      totalUsd: 80,
      isPartial: false,
    });
  });

  test('never costs more than its stake, and leaves at most two cents of it', () => {
    for (let stake = 0.013; stake < 97; stake += 0.371) {
      const unspent = stake - buy(book, 'yes', stake)!.totalUsd;
      expect(unspent >= -1e-9 && unspent <= 0.02).toBe(true);
    }
  });

  test('sells to the highest bids first', () => {
    // $40 + $6, less 1.68 + 0.294 in fees, is rounded down to the cent.
    expect(sell(book, 'yes', 120)).toMatchObject({ totalUsd: 44.02, feeUsd: 1.98, isPartial: false });
    expect(sell(book, 'yes', 200)).toMatchObject({ contracts: 150, isPartial: true });
    expect(sell(bookOf(KALSHI), 'yes', 1)).toBeNull();
  });

  test.each([
    [KALSHI, 0.5, 100, 1.75],
    [KALSHI, 0.5, 1, 0.02],
    [KALSHI, 0.25, 100, 1.32],
    [KALSHI, 0.1, 100, 0.63],
    [KALSHI, 0.95, 100, 0.34],
    [{ rate: 0.03, exponent: 1, roundTo: 0.00001 }, 0.65, 100, 0.6825],
    [{ rate: 0.25, exponent: 2, roundTo: 0.00001 }, 0.5, 100, 1.5625],
  ])('under %o at %d for %d contracts has a fee of $%d', (fees, price, contracts, feeUsd) => {
    expect(buy(bookOf(fees, [price, contracts]), 'no', 1000)).toMatchObject({ contracts, feeUsd });
  });
});

describe('Kalshi', () => {
  const orderbook_fp = {
    yes_dollars: [
      ['0.8800', '114.46'],
      ['0.8900', '343.49'],
    ],
    no_dollars: null,
  };
  const quadratic = { fee_type: 'quadratic_with_maker_fees', fee_multiplier: 0.5 };
  const kalshi = (series: object, event = {}, market = {}) =>
    fetched(
      'kalshi',
      { series_ticker: 'S', ...event, markets: [{ ticker: 'M', ...market }] },
      { orderbook: { orderbook_fp }, '/series/S': { series } },
    );

  test("one side's bids are the other's asks", async () => {
    expect((await kalshi(quadratic)).asks).toEqual({
      yes: [],
      no: [
        { price: 0.11, contracts: 343.49 },
        { price: 0.12, contracts: 114.46 },
      ],
    });
  });

  test("the fee is the series', unless the event overrides it or the market waives it", async () => {
    const rate = async (...given: Parameters<typeof kalshi>) => (await kalshi(...given)).fees.rate;
    expect(await rate(quadratic)).toBe(0.035);
    expect(await rate(quadratic, { fee_type_override: 'quadratic', fee_multiplier_override: 0 })).toBe(0);
    expect(await rate(quadratic, {}, { fee_waiver_expiration_time: '2026-04-01T00:00:00Z' })).toBe(0);
    expect(await rate(quadratic, {}, { fee_waiver_expiration_time: '2026-02-01T00:00:00Z' })).toBe(0.035);
    await expect(rate({ ...quadratic, fee_type: 'flat' })).rejects.toThrow('of the type "flat"');
    await expect(rate({ fee_type: 'quadratic' })).rejects.toThrow('does not state');
  });
});

test("Polymarket's fee is the market's own, and one that is not stated is not taken for none", async () => {
  const books = [{ asset_id: 'token', bids: [{ price: '0.52', size: '7.5' }], asks: [] }];
  const polymarket = (market: object) => fetched('polymarket', { markets: [{ id: 'M', ...market }] }, { books });
  expect(await polymarket({ feesEnabled: true, feeSchedule: { rate: 0.25, exponent: 2 } })).toMatchObject({
    asks: { yes: [], no: [{ price: 0.48, contracts: 7.5 }] },
    fees: { rate: 0.25, exponent: 2 },
  });
  expect((await polymarket({ feesEnabled: false })).fees.rate).toBe(0);
  await expect(polymarket({ feesEnabled: true })).rejects.toThrow('does not state');
});

describe('Manifold', () => {
  const even = { pool: { YES: 100, NO: 100 }, p: 0.5 };

  /** No better than the exact number, and worse by under a tenth of a cent in price. */
  function expectNear(book: OrderBook, side: 'yes' | 'no', stake: number, contracts: number) {
    const excess = buy(book, side, stake)!.price - stake / contracts;
    expect(excess).toBeGreaterThan(0);
    expect(excess).toBeLessThan(0.001);
  }

  test('a fill follows the pool, up to 99%', async () => {
    const book = await fetched('manifold', even, { bets: [] });
    // 100 more of each make 200 NO, which leaves 100 × 100 / 200 YES in the pool.
    expectNear(book, 'yes', 100, 150);
    expect(buy(book, 'yes', 1e6)).toMatchObject({ isPartial: true, feeUsd: expect.closeTo(0, 4) });
    expect(book.asks.yes.at(-1)?.price).toBe(0.99);
    const weighted = await fetched('manifold', { pool: { YES: 300, NO: 50 }, p: 0.8 }, { bets: [] });
    expectNear(weighted, 'no', 40, 90 - 50 * (300 / 340) ** 4);
    expectNear(weighted, 'yes', 40, 340 - 300 * (50 / 90) ** 0.25);
  });

  test('what is left of a limit order fills at its limit', async () => {
    const order = { outcome: 'NO', limitProb: 0.5, orderAmount: 80, amount: 30 };
    const bets = [order, { ...order, expiresAt: NOW - 1 }, { ...order, outcome: 'YES', limitProb: 0.4 }];
    // Taken at its word, this one would sell for 30¢ what the pool buys for 50¢.
    bets.push({ ...order, limitProb: 0.3 });
    const { asks } = await fetched('manifold', even, { bets });
    expect(asks.yes[0]).toEqual({ price: 0.5, contracts: 100 });
    // 50 / 0.40 from the order, and a tick of the pool.
    expect(asks.no.find(({ price }) => price === 0.6)?.contracts).toBe(125.42);
  });

  test("answers that sum to one are also bought through each other's pools", async () => {
    const answers = ['a', 'b', 'c'].map((id) => ({ id, pool: { YES: 200, NO: 100 } }));
    const manifold = (shouldAnswersSumToOne: boolean) =>
      fetched('manifold', { shouldAnswersSumToOne, answers }, { bets: [] }, 'a');
    expectNear(await manifold(false), 'yes', 100, 200);
    // To take a from 1/3 to 2/3: its own pool gives 200 for 100. The others go to 1/6, where their pools hold √100,000
    // YES and √4,000 NO. NO on both is YES on a, and a sure dollar.
    const paid = Math.sqrt(100_000) - 200;
    const each = paid + 100 - Math.sqrt(4000);
    expectNear(await manifold(true), 'yes', 100 + 2 * paid - each, 200 + each);
    // To take a to 1/5: its pool holds √80,000 YES and √5,000 NO, and the others', at 2/5, √30,000 and √(40,000/3).
    const [own, other] = [Math.sqrt(80_000) - 200, Math.sqrt(40_000 / 3) - 100];
    const contracts = own + 100 - Math.sqrt(5000) + other + 200 - Math.sqrt(30_000);
    expectNear(await manifold(true), 'no', own + 2 * other, contracts);
  });

  test('YES on one of two answers uses up NO on the other, until its price has passed the fill', async () => {
    const bookOf = (id: string, YES = 100) => {
      const answers = [
        { id: 'a', pool: { YES, NO: 100 } },
        { id: 'b', pool: { YES: 100, NO: YES } },
      ];
      return fetched('manifold', { shouldAnswersSumToOne: true, answers }, { bets: [] }, id);
    };
    const { fills } = buy(await bookOf('a'), 'yes', 200)!;
    const left = (book: OrderBook) => ({
      ...book,
      asks: afterBuying(book, 'b', (id, side) => (id === 'a' && side === 'yes' ? fills : [])),
    });
    const b = await bookOf('b');
    // Each pool gave 150 for its first 100, and gives 100 + 50 − 100²/300 for the next.
    expect(buy(left(b), 'no', 200)!.contracts).toBeCloseTo(2 * (150 - 100 / 3), 0);
    expect(left(b).asks.yes).toEqual(b.asks.yes);
    const risen = await bookOf('b', 10);
    expect(left(risen)).toEqual(risen);
  });

  test("among three answers, an order moves the others' prices as the venue's arbitrage does", async () => {
    const pools = { a: { YES: 100, NO: 100 }, b: { YES: 700, NO: 300 }, c: { YES: 200, NO: 50 } };
    const answers = Object.entries(pools).map(([id, pool]) => ({ id, pool }));
    const b = await fetched('manifold', { shouldAnswersSumToOne: true, answers }, { bets: [] }, 'b');
    const priceAfter = ({ YES, NO }: typeof pools.a, bought: number) => {
      const gap = NO - YES + bought;
      return (1 + gap / Math.sqrt(gap ** 2 + 4 * YES * NO)) / 2;
    };
    // The venue buys NO on every answer until the prices sum to one again.
    let no = 0;
    while (priceAfter(pools.a, 60 - no) + priceAfter(pools.b, -no) + priceAfter(pools.c, -no) > 1) no += 0.01;
    const asks = afterBuying(b, 'b', (id, side) =>
      id === 'a' && side === 'yes' ? [{ price: 0.6, contracts: 60 }] : [],
    );
    expect(asks.no[0]!.price - b.asks.no[0]!.price).toBeGreaterThan(0.01);
    expect(asks.no[0]!.price).toBeCloseTo(1 - priceAfter(pools.b, -no), 2);
  });
});

test('a book is crossed only where buying and selling at once would pay', () => {
  const fees = { rate: 0, exponent: 1, roundTo: 0.01 };
  const asking = (no: number) => ({
    fees,
    asks: { yes: [{ price: 0.7, contracts: 1 }], no: [{ price: no, contracts: 1 }] },
  });
  expect([0.29, 0.3, 0.31].map(asking).map(isCrossed)).toEqual([true, false, false]);
});
