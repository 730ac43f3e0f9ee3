import { describe, expect, test } from 'vitest';
import { venueCall } from '../../../electron/questions/venues/venues.ts';
import { readKalshiEvent } from '../../../shared/venues/kalshi/read.ts';
import { readManifoldEvent } from '../../../shared/venues/manifold/venue.ts';
import { readPolymarketEvent } from '../../../shared/venues/polymarket/read.ts';
import { polymarket } from '../../../shared/venues/polymarket/venue.ts';
import { bookPrices, priceOf } from '../../../shared/venues/venue.ts';
import { replaying } from './canned.ts';

const NOW = Date.parse('2026-08-18T12:00:00Z');

test.each([
  [0, 1, null],
  [0, 0, null],
  [undefined, undefined, null],
  [undefined, 0.4, null],
  [0.6, 0.4, null],
  [0, 0.01, 0.01 / 1.01],
  [0.99, 1, 1 / 1.01],
  [0.56, 0.6, 0.6 / 1.04],
])('a bid of %s and an ask of %s give the price %s', (bid, ask, price) => {
  expect(priceOf(bookPrices(bid, ask))).toBe(price);
});

describe('made-up Kalshi records, of kinds that have no recorded response', () => {
  const read = (fields: object) =>
    readKalshiEvent(
      { event_ticker: 'E', title: 'T', markets: [{ ticker: 'E-A', close_time: '2026-09-01T00:00:00Z', ...fields }] },
      NOW,
    );

  test.each([
    [{ status: 'determined', result: 'yes' }, 'closed', null],
    [{ status: 'disputed', result: 'yes' }, 'closed', null],
    [{ status: 'amended', result: 'no' }, 'closed', null],
    [{ status: 'active', result: 'yes' }, 'closed', null],
    [{ status: 'inactive' }, 'paused', null],
    [{ status: 'active', close_time: '2026-08-18T11:00:00Z' }, 'closed', null],
    [
      { status: 'finalized', result: 'scalar', settlement_value_dollars: '0.2400' },
      'closed',
      { result: 'void', payout: 0.24 },
    ],
    [
      { status: 'finalized', result: '', settlement_value_dollars: '0.5000' },
      'closed',
      { result: 'void', payout: 0.5 },
    ],
  ])('%j is %s with the result %j', (fields, state, finalResult) => {
    expect(read(fields).markets).toMatchObject([{ state, finalResult }]);
  });

  test.each([
    { status: 'novel' },
    { status: 'finalized', result: 'novel' },
    { status: 'active', yes_ask_dollars: '45' },
  ])('%j is set aside', (fields) => expect(read(fields)).toMatchObject({ markets: [], setAside: ['E-A'] }));
});

describe('made-up Polymarket records, of kinds that have no recorded response', () => {
  const event = (fields: object) => ({
    id: 1,
    title: 'T',
    markets: [{ id: '2', question: 'Q', outcomes: ['Yes', 'No'], ...fields }],
  });
  const half = '["0.5", "0.5"]';

  test.each([
    [
      { closed: true, umaResolutionStatus: 'resolved', outcomePrices: half },
      { result: 'void', payout: 0.5 },
    ],
    [{ closed: false, outcomePrices: half }, null],
    [{ closed: true, umaResolutionStatus: 'disputed', outcomePrices: '["1", "0"]' }, null],
    [{ closed: true, version: 'v2', resolutionStatus: 'resolved', outcomePrices: ['0', '1'] }, { result: 'no' }],
  ])('%j has the result %j', (fields, finalResult) => {
    expect(readPolymarketEvent(event(fields), NOW).markets[0]!.finalResult).toEqual(finalResult);
  });

  test.each([
    [{ umaResolutionStatus: 'requested' }, {}, 'open'],
    [{ umaResolutionStatus: 'proposed' }, {}, 'closed'],
    [{ umaResolutionStatus: 'disputed' }, {}, 'closed'],
    [{ resolutionStatus: 'resolved' }, {}, 'closed'],
    [{}, { finishedTimestamp: '2026-08-18T11:00:00Z' }, 'closed'],
  ])('a market that still trades with %j, in an event with %j, is %s', (fields, own, state) => {
    expect(readPolymarketEvent({ ...event(fields), ...own }, NOW).markets).toMatchObject([
      { state, finalResult: null },
    ]);
  });

  test('a market whose order book is gone gets no round, whatever Gamma still says', async () => {
    const stale = event({ clobTokenIds: ['8', '9'], bestBid: 0.4, bestAsk: 0.5 });
    const { client } = await replaying({
      '/events/1': stale,
      '/clob/books': [],
      '/clob/prices-history': { history: [] },
    });
    expect(await client.markets.track({ link: 'polymarket:1' })).toMatchObject({
      round: null,
      warnings: expect.arrayContaining([expect.stringContaining('no readable order book')]),
    });
  });

  test('a confirmed result stands when its confirmation is no longer served', async () => {
    const bodies: Record<string, unknown> = {
      '/events/1': event({ closed: true, conditionId: '0xa', outcomePrices: half }),
      '/clob/markets/0xa': { is_50_50_outcome: true, tokens: [] },
    };
    const { client } = await replaying(bodies);
    expect((await client.markets.track({ link: 'polymarket:1' })).status).toBe('resolved');
    delete bodies['/clob/markets/0xa'];
    expect(await client.markets.track({ link: 'polymarket:1' })).toMatchObject({ status: 'resolved', changes: [] });
  });

  test('a v2 market has its history by position id, and a placeholder is left out', () => {
    expect(readPolymarketEvent(event({ version: 'v2', positionIds: ['8', '9'] }), NOW).markets[0]!.historyId).toBe('8');
    expect(readPolymarketEvent(event({ active: false }), NOW).markets).toEqual([]);
  });

  test.each([
    [[1_000_000, 0], { result: 'yes' }],
    [[0, 1_000_000], null],
  ])('closing prices of 1 and 0, with a resolved row that pays %j, give %j', async (payouts, finalResult) => {
    const { deps } = await replaying({
      '/events/1': event({ closed: true, conditionId: '0xa', outcomePrices: '["1", "0"]' }),
      '/v2/resolutions': { data: [{ condition_id: '0xa', status: 'resolved', payouts }] },
    });
    expect((await polymarket.fetchEvent(venueCall(deps), '1', [])).markets[0]!.finalResult).toEqual(finalResult);
  });
});

describe('made-up Manifold records, of kinds that have no recorded response', () => {
  const question = { id: 'q', question: 'Q', isResolved: true, resolutionTime: NOW - 1 };
  const answers = ['a', 'b'].map((id) => ({ id, text: id, probability: 0.5, resolutionProbability: 0.5 }));
  const choice = { outcomeType: 'MULTIPLE_CHOICE', shouldAnswersSumToOne: true, answers };

  test.each([
    [
      { outcomeType: 'BINARY', resolution: 'MKT', probability: 0.1, resolutionProbability: 0.7 },
      [{ result: 'void', payout: 0.7 }],
    ],
    [{ outcomeType: 'BINARY', resolution: 'CANCEL', resolutionProbability: 0.7 }, [{ result: 'void' }]],
    [{ ...choice, resolution: 'CHOOSE_MULTIPLE' }, [{ result: 'void' }, { result: 'void' }]],
    [{ ...choice, resolution: 'b' }, [{ result: 'no' }, { result: 'yes' }]],
    [{ ...choice, resolution: 'unlisted' }, []],
  ])('case %# gives its results', (fields, finalResults) => {
    expect(readManifoldEvent({ ...question, ...fields }, NOW).markets.map(({ finalResult }) => finalResult)).toEqual(
      finalResults,
    );
  });

  test.each(['POLL', 'PSEUDO_NUMERIC', 'PERP'])('a %s is refused by name', (outcomeType) => {
    expect(() => readManifoldEvent({ ...question, outcomeType }, NOW)).toThrow(
      `type ${outcomeType} has no yes/no markets`,
    );
  });
});
