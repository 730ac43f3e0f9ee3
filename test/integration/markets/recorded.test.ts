import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { currentVersion } from '../../../electron/questions/venues/record.ts';
import { trackEvent } from '../../../electron/questions/venues/sync.ts';
import { venueCall } from '../../../electron/questions/venues/venues.ts';
import { buy } from '../../../shared/scoring/order-book.ts';
import { readCandles, readKalshiEvent } from '../../../shared/venues/kalshi/read.ts';
import { kalshi } from '../../../shared/venues/kalshi/venue.ts';
import { readBets, readManifoldEvent } from '../../../shared/venues/manifold/venue.ts';
import { readPolymarketEvent } from '../../../shared/venues/polymarket/read.ts';
import {
  polymarket,
  readPoints,
  resolutionRecord,
  resultInResolution,
} from '../../../shared/venues/polymarket/venue.ts';
import { readEach } from '../../../shared/venues/wire.ts';
import { hasRealData, realData } from '../../support/real-data.ts';
import {
  AUGUST,
  closedWithNoStatus,
  combination,
  fromSeries,
  inLedger,
  load,
  ofKalshi,
  ofPolymarket,
  refusal,
  results,
  unusable,
} from './recordings.ts';
import { replaying } from './canned.ts';
import { VENUE_IDS } from './setup.ts';

const SET_ASIDE = {
  'kalshi/SPEC_openapi_3.28.0_read_subset': 'A specification, not a response',
  'kalshi/historical_cutoff': 'A miss is tried again in the historical tier, so the cutoff is never asked for',
};

const READ: Record<string, (body: any) => unknown> = {
  'kalshi/orderbook': async (body) => {
    const { market } = load('kalshi/market_open');
    const event = readKalshiEvent({ event_ticker: 'E', series_ticker: 'S', title: 'T', markets: [market] }, AUGUST);
    const replies = { [`/markets/${market.ticker}/orderbook`]: body, '/series/S': load('kalshi/series_half_fee') };
    const book = await kalshi.fetchBook(venueCall((await replaying(replies)).deps), event, event.markets[0]!);
    expect([book.asks.yes[0]?.price, book.asks.no[0]?.price]).toEqual([0.94, 0.11]);
    expect(buy(book, 'yes', 1000)).toMatchObject({
      contracts: 1054.8,
      totalUsd: 1000,
      feeUsd: expect.closeTo(1.87, 1),
    });
  },
  'kalshi/market_open': ({ market }) =>
    expect(ofKalshi([market]).markets).toMatchObject([
      {
        terms: { id: 'KXNCAAFGAME-26SEP19MSUND-ND', label: 'Notre Dame', criteria: market.rules_primary },
        prices: { yesBid: 0.89, yesAsk: 0.94, noBid: 0.06, noAsk: 0.11 },
        scheduledClose: Date.parse('2026-09-21T23:30:00Z'),
      },
    ]),
  'kalshi/markets_fed_decision_open': ({ markets }) =>
    expect(ofKalshi(markets).markets.map(({ prices }) => [prices.yesAsk, prices.noAsk, prices.volume])).toEqual(
      markets.map((market: any) => [market.yes_ask_dollars, market.no_ask_dollars, market.volume_fp].map(Number)),
    ),
  'kalshi/events_open_nested': async (body) => {
    const now = '2026-08-07T12:00:00Z';
    const events = body.events.map((event: unknown) => inLedger(readKalshiEvent(event, Date.parse(now))));
    expect(events.map((event: any) => `${event.labels.length} ${event.structure}`)).toEqual([
      '30 exclusive',
      '2 exclusive',
      '3 exclusive',
      '9 nested',
    ]);
    expect(events[3].labels.at(-1)).toBe('Over 180.5 points scored');
    const { client } = await replaying({ '/events': body }, now);
    expect((await client.markets.browse({ venue: 'kalshi', query: 'denver kansas' })).events).toMatchObject([
      {
        key: 'kalshi:KXNFLGAME-26SEP14DENKC',
        scheduledClose: '2026-09-17T00:15:00.000Z',
        expectedEnd: '2026-09-15T03:15:00.000Z',
      },
    ]);
  },
  'kalshi/markets_settled_and_closed': ({ markets }) => {
    const event = ofKalshi(markets);
    expect(results(event)).toEqual(markets.map(({ result }: any) => result || null));
    expect(event.markets.filter(({ state, prices }) => state !== 'closed' || 'yesAsk' in prices)).toEqual([]);
    expect(inLedger(ofKalshi(markets.slice(0, 2)))).toMatchObject({
      scheduledClose: undefined,
      closedAt: '2026-08-08T22:54:42.000Z',
      knownAt: '2026-08-08T22:57:45.764Z',
    });
  },
  'kalshi/historical_market': ({ market }) =>
    expect(ofKalshi([market]).markets).toMatchObject([
      { terms: { strike: { type: 'greater', floor: 92 } }, finalResult: { result: 'no' } },
    ]),
  'kalshi/EXTRACT_scalar_results': (extracts) => {
    const markets = Object.entries<object>(extracts).map(([ticker, fields]) => ({
      ticker,
      status: 'finalized',
      ...fields,
    }));
    expect(ofKalshi(markets).markets.map(({ finalResult }) => finalResult)).toEqual(Array(8).fill({ result: 'void' }));
  },
  'kalshi/markets_multivariate': ({ markets }) => markets.forEach(combination),
  'kalshi/events_multivariate_2026-01': ({ events }) => events.forEach(combination),
  'kalshi/LEGACY_market_cents_2026-01': ({ market }) => {
    combination(market);
    expect(ofKalshi([market], Date.parse('2026-01-12'))).toMatchObject({
      markets: [],
      warnings: [expect.stringContaining('shape has changed')],
    });
  },
  'kalshi/candlesticks_live_1m': ({ candlesticks }) => {
    expect(readCandles(candlesticks)).toHaveLength(candlesticks.length);
    expect(readCandles(candlesticks)[0]).toEqual([1786138200_000, 0.48 / 1.01]);
  },
  'kalshi/candlesticks_historical_1h': ({ candlesticks }) =>
    expect(readCandles(candlesticks)[0]).toEqual([1780801200_000, 0.01 / 1.01]),
  'kalshi/LEGACY_candlesticks_daily_2026-01': ({ candlesticks }) =>
    expect(readCandles(candlesticks)[0]).toEqual([1760500800_000, 0.11 / 1.03]),
  'kalshi/series_unemployment': async (body) =>
    expect(await fromSeries(body)).toMatchObject({
      category: 'Economics',
      resolutionSource: expect.stringMatching(/^Bureau of Labor Statistics \(https/),
    }),
  'kalshi/series_half_fee': async (body) => expect((await fromSeries(body)).category).toBe('Sports'),
  'kalshi/error_400_status_filter': (body) => refusal(body, 'invalid status filter'),
  'kalshi/error_400_validation': (body) => refusal(body, 'Parameter validation failed'),

  'polymarket/gamma_event_negrisk_open': (body) => {
    const event = readPolymarketEvent(body, Date.parse('2026-06-18'));
    expect(inLedger(event)).toMatchObject({
      structure: 'exclusive',
      category: 'Sports',
      scheduledClose: '2026-06-19T22:00:00.000Z',
      outcomes: [],
    });
    expect(event.markets[0]).toMatchObject({
      terms: { id: '1897121', label: 'Scotland' },
      prices: { yesBid: 0.16, yesAsk: 0.17, noAsk: 0.84 },
    });
  },
  'polymarket/gamma_event_negrisk_resolved': (body) =>
    expect(inLedger(readPolymarketEvent(body, AUGUST))).toMatchObject({
      outcomes: [
        { market: '2092843', result: 'yes', closedAt: '2026-05-11T01:35:45.000Z' },
        { result: 'no' },
        { result: 'no' },
      ],
      closedAt: '2026-05-11T01:37:56.000Z',
      knownAt: '2026-05-10T20:56:13.903Z',
    }),
  'polymarket/gamma_event_mixed_live_and_resolved': async (body) => {
    expect(results(readPolymarketEvent(body, AUGUST))).toEqual(['no', 'no', 'no', 'no', 'no', null, null, null]);
    const books = readPolymarketEvent(body, AUGUST).markets.map(({ historyId }) => ({
      asset_id: historyId,
      bids: [],
      asks: [],
    }));
    const { deps } = await replaying({ '/events/106884': body, '/clob/books': books });
    const result = await trackEvent(deps, 'polymarket:106884', { withHistory: false });
    expect(result).toMatchObject({ status: 'open', round: expect.any(Number), warnings: [] });
    expect(currentVersion(deps.ledger.db, result.event)!.body).not.toHaveProperty('scheduledClose');
  },
  'polymarket/gamma_event_touch_ladder': (body) => {
    const event = inLedger(readPolymarketEvent(body, AUGUST));
    expect(event).toMatchObject({
      structure: 'independent',
      category: 'Finance',
      scheduledClose: '2026-09-01T03:59:59.999Z',
    });
    expect(event.outcomes.map(({ market, result }) => `${market} ${result}`)).toEqual([
      '3096128 yes',
      '3096130 yes',
      '3096132 yes',
    ]);
    expect(event.closedAt).toBeUndefined();
  },
  'polymarket/gamma_event_up_down_binary': (body) =>
    expect(readPolymarketEvent(body, AUGUST).markets).toMatchObject([
      {
        terms: { label: 'Up', criteria: 'YES means "Up", and NO means "Down".' },
        prices: { yesAsk: 0.58, noAsk: 0.48 },
      },
    ]),
  'polymarket/gamma_public_search': async (body) => {
    const { client } = await replaying({ '/public-search': body });
    expect(await client.markets.browse({ venue: 'polymarket', query: 'fed' })).toMatchObject({
      events: [{ key: 'polymarket:106884' }],
      nextCursor: '2',
      warnings: [],
    });
  },
  'polymarket/gamma_markets_keyset': async (body) => {
    const { deps } = await replaying({ '/markets/keyset': body });
    expect(await polymarket.locate(venueCall(deps), new URL('https://polymarket.com/market/any'))).toBe(
      body.markets[0].events[0].id,
    );
    expect(ofPolymarket(body.markets[0]).markets[0]!.prices).toMatchObject({ yesAsk: 0.111, noAsk: 0.89 });
  },
  'polymarket/gamma_market_resolved_no_early': (body) =>
    expect(inLedger(ofPolymarket(body))).toMatchObject({
      outcomes: [{ result: 'no' }],
      closedAt: '2026-03-19T23:20:15.000Z',
    }),
  'polymarket/gamma_market_closed_no_uma_status': async () => expect(await closedWithNoStatus({})).toEqual([null]),
  'polymarket/clob_market_closed_winner': async (body) =>
    expect(await closedWithNoStatus({ [`/clob/markets/${body.condition_id}`]: body })).toEqual(['yes']),
  'polymarket/gamma_market_legacy_fractional': unusable,
  'polymarket/gamma_market_legacy_zero_zero': unusable,
  'polymarket/data_v2_resolutions_disputed': ({ data }) => {
    const rows = data.map((row: unknown) => resolutionRecord.parse(row));
    expect(rows.map(resultInResolution)).toEqual([null, null]);
    // A proposal can be disputed for two hours, so its last update is when it was made.
    expect(rows[1].last_update_timestamp).toBe(Date.parse(data[1].expected_settlement_time) - 2 * 3_600_000);
  },
  'polymarket/clob_prices_history': ({ history }) =>
    expect([readPoints(history).length, readPoints(history)[0]]).toEqual([12, [1779465615_000, 0.9705]]),
  'polymarket/data_v2_prices_history': async (body) => {
    const { deps } = await replaying({ '/v2/prices-history': body });
    const market = ofPolymarket(load('polymarket/gamma_market_resolved_no_early')).markets[0]!;
    expect([...new Map(await polymarket.fetchHistory(venueCall(deps), market, null))]).toEqual([
      [1789295100_000, 0.34],
      [1789295160_000, 0.34],
    ]);
  },

  'manifold/search_binary_open': (rows) =>
    expect(rows.map((row: unknown) => readManifoldEvent(row, AUGUST).markets[0]!.prices.probability)).toEqual(
      rows.map((row: any) => row.probability),
    ),
  'manifold/search_mixed': async (rows) => {
    const { client } = await replaying({ '/search-markets': rows });
    expect((await client.markets.browse({ venue: 'manifold' })).events).toMatchObject([
      { key: 'manifold:sZzIqycRcS', markets: [{ price: expect.closeTo(0.8602, 4) }] },
      { key: 'manifold:E0ONq9czPd', markets: [] },
    ]);
    expect(readManifoldEvent(rows[2], AUGUST).markets).toMatchObject([
      { finalResult: { result: 'yes' }, closedAt: 1775001540000, knownAt: 1775147662759 },
    ]);
  },
  'manifold/market_multi_independent': (body) => {
    const event = readManifoldEvent(body, AUGUST);
    expect(results(event)).toEqual(['yes', 'yes', null, null]);
    expect(inLedger(event)).toMatchObject({
      structure: 'independent',
      category: 'Economics',
      scheduledClose: '2026-12-31T23:59:00.000Z',
    });
  },
  'manifold/market_multi_sum_to_one': (body) => {
    const event = readManifoldEvent(body, AUGUST);
    expect([inLedger(event).structure, event.markets.length]).toEqual(['exclusive', 7]);
    expect(event.markets.reduce((sum, { prices }) => sum + prices.probability!, 0)).toBeCloseTo(1, 6);
  },
  'manifold/LEGACY_markets_resolved_2022': (rows) => {
    const { items, warnings } = readEach(rows, (row) => readManifoldEvent(row, AUGUST));
    const finalResults = items.flatMap(({ markets }) => markets.map(({ finalResult }) => finalResult));
    expect(finalResults).toEqual([
      { result: 'yes' },
      { result: 'no' },
      { result: 'void' },
      { result: 'void' },
      { result: 'void', payout: 0.33 },
    ]);
    expect(warnings).toEqual([expect.stringContaining('PSEUDO_NUMERIC has no yes/no markets')]);
    // A list row of a multiple-choice question carries no answers.
    expect(items.at(-1)!.markets).toEqual([]);
  },
  'manifold/LEGACY_bets_2022': (bets) =>
    expect([readBets(bets).length, readBets(bets).at(-1)]).toEqual([45, [1655298929711, 0.9911535861392651]]),
};

describe.skipIf(!hasRealData)('real recorded responses of the venues', () => {
  test.each(Object.keys(READ))('%s is read to the right values', async (file) => {
    expect.hasAssertions();
    await READ[file]!(load(file));
  });

  test('every one is read, or set aside for a stated reason', () => {
    const files = VENUE_IDS.flatMap((venue) =>
      readdirSync(realData(`captures/${venue}`)).map((name) => `${venue}/${name}`),
    );
    expect(
      Object.keys({ ...READ, ...SET_ASIDE })
        .map((file) => `${file}.json`)
        .sort(),
    ).toEqual(files.sort());
  });
});
