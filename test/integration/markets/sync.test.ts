import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readBlob } from '../../../electron/ledger/blobs.ts';
import { getEvent } from '../../../electron/ledger/queries/events.ts';
import { isOpenAt } from '../../../electron/ledger/standing.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { VENUE_IDS, withVenues } from './setup.ts';

const CLOSE = '2026-03-11T12:00:00.000Z';

describe.each(VENUE_IDS)('%s, with made-up events', (venue) => {
  async function tracked(exclusive = true) {
    const world = await withVenues();
    const event = world.venues.addEvent(venue, { close: CLOSE, exclusive });
    const first = await world.track(event);
    return { ...world, event, first, alpha: event.market('Alpha').id, beta: event.market('Beta').id };
  }

  test('a pasted link gives the rule, the prices and their history', async () => {
    const { first, event, last, kinds, client, alpha, beta } = await tracked();
    expect(first).toMatchObject({ event: event.key, status: 'open', changes: ['added'], warnings: [], error: null });
    expect(kinds()).toEqual(['question', 'round', 'context']);
    expect(last('question').body).toMatchObject({
      markets: [
        { id: alpha, label: 'Alpha' },
        { id: beta, label: 'Beta' },
      ],
      structure: 'exclusive',
      category: 'Sports',
      criteria: 'The official result decides.',
      scheduledClose: CLOSE,
      resolutionSource: {
        kalshi: 'Made-up Bureau (https://example.org/data)',
        polymarket: 'Polymarket',
        manifold: 'Manifold',
      }[venue],
      written: expect.anything(),
    });
    const prices =
      venue === 'manifold' ? { probability: 0.6 } : { yesBid: 0.59, yesAsk: 0.61, noBid: 0.39, noAsk: 0.41 };
    expect(last('round').body.quotes[0]).toEqual({ market: alpha, volume: 5000, ...prices });
    const { markets } = await client.markets.history({ event: event.key });
    expect(markets.map(({ market, points }) => [market, points.length])).toEqual([
      [alpha, 3],
      [beta, 3],
    ]);
    expect(markets[0]!.points[0]).toEqual({
      at: '2026-02-27T12:00:00.000Z',
      price: venue === 'kalshi' ? 0.61 / 1.02 : 0.6,
    });
    expect((await client.markets.lookUp({ link: last('question').body.url! })).key).toBe(event.key);
  });

  test('an unchanged event adds only its round, timed when it was fetched', async () => {
    const { sync, kinds, at, last, event, client } = await tracked();
    at(13);
    event.setPrice('Alpha', 0.7);
    const now = at(14);
    expect((await sync()).changes).toEqual([]);
    expect(last('round').body.takenAt).toBe(now);
    await sync(false);
    expect(kinds().slice(3)).toEqual(['round', 'context']);
    expect((await client.markets.history({ event: event.key })).markets[0]!.points).toHaveLength(4);
  });

  test('an edited rule, an added market and a moved close are an amendment, shown as differences', async () => {
    const { sync, event, last, at } = await tracked();
    at(13);
    event.editRule('A recount decides.');
    event.addMarket({ label: 'Gamma', price: 0.1 });
    event.moveClose('2026-03-20T00:00:00Z');
    expect(await sync()).toMatchObject({
      changes: ['amended'],
      differences: [
        { part: 'criteria', before: 'The official result decides.', after: 'A recount decides.' },
        { part: 'scheduledClose', before: CLOSE, after: '2026-03-20T00:00:00.000Z' },
        { part: 'market', before: null, after: 'Gamma' },
      ],
    });
    expect(last('amendment').body.amends).toBe(last('question').id);
    expect(last('round').body.question).toBe(last('amendment').id);
  });

  test('an early close is recorded before the result, and never as the scheduled close', async () => {
    const { sync, event, last, at, kinds, ledger, alpha, beta, client } = await tracked();
    const closedAt = at(13);
    event.close();
    at(14);
    expect(await sync()).toMatchObject({ status: 'closed', changes: ['closed'], round: null });
    const close = last('resolution');
    expect(close.body).toMatchObject({ outcomes: [], closedAt });
    expect(isOpenAt(getEvent(ledger.db, event.key), ledger.now())).toBe(false);
    const knownAt = at(15);
    event.settle('Beta');
    expect(await sync()).toMatchObject({ status: 'resolved', changes: ['resolved'] });
    expect(last('resolution').body).toMatchObject({
      outcomes: [
        { market: alpha, result: 'no', closedAt },
        { market: beta, result: 'yes', closedAt },
      ],
      closedAt,
      knownAt: venue === 'polymarket' ? closedAt : knownAt,
      replaces: { id: close.id, reason: 'Now final: Alpha, Beta.' },
    });
    expect(readBlob(ledger.db, last('resolution').body.evidence!)).toContain(beta);
    at(16);
    expect((await sync()).changes).toEqual([]);
    expect(kinds().slice(3)).toEqual(['resolution', 'resolution']);
    expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
  });

  test('a result can be overturned, and undone', async () => {
    const { sync, event, last, at } = await tracked();
    at(13);
    event.settle('Alpha');
    expect((await sync()).changes).toEqual(['closed', 'resolved']);
    at(14);
    event.settle('Beta');
    expect((await sync()).changes).toEqual(['overturned']);
    expect(last('resolution').body.outcomes.map(({ result }) => result)).toEqual(['no', 'yes']);
    expect(last('resolution').body.replaces?.reason).toBe('The venue overturned the result of Alpha, Beta.');
    at(15);
    event.reopen();
    expect(await sync()).toMatchObject({ status: 'open', changes: ['undone', 'reopened'], round: expect.any(Number) });
    expect(last('resolution').body).not.toHaveProperty('closedAt');
  });

  test('a void is final, and neither yes nor no', async () => {
    const { sync, event, last, at } = await tracked();
    at(13);
    event.void();
    expect((await sync()).status).toBe('resolved');
    const paid = ['void', venue === 'manifold' ? undefined : 0.5];
    expect(last('resolution').body.outcomes.map(({ result, payout }) => [result, payout])).toEqual([paid, paid]);
  });

  test('one market settles while the others trade on', async () => {
    const { sync, event, last, at, alpha, beta } = await tracked(false);
    const closedAt = at(13);
    event.settleMarket('Alpha', 'yes');
    at(14);
    expect(await sync()).toMatchObject({ status: 'open', changes: ['partly-resolved'] });
    expect(last('resolution').body.outcomes).toEqual([{ market: alpha, result: 'yes', closedAt }]);
    expect(last('resolution').body).not.toHaveProperty('closedAt');
    expect(last('round').body).toMatchObject({ closed: [alpha], quotes: [{ market: beta }] });
  });

  test('an event that is over when first tracked has no round and no scheduled close', async () => {
    const { venues, track, kinds, last } = await withVenues();
    const event = venues.addEvent(venue);
    event.settle('Alpha');
    expect((await track(event)).status).toBe('resolved');
    expect(kinds()).toEqual(['question', 'resolution']);
    expect(last('question').body).not.toHaveProperty('scheduledClose');
  });

  test('an empty book is no price', async () => {
    const { sync, event, last, at, alpha } = await tracked();
    at(13);
    event.setPrice('Alpha', null);
    await sync();
    expect(last('round').body.quotes[0]).toEqual({ market: alpha, volume: 5000 });
  });

  test("the user's own resolution outlasts every sync, until they take it back", async () => {
    const { sync, event, client, at, kinds, alpha } = await tracked(false);
    const results = async () => (await client.events.get({ event: event.key })).markets.map(({ result }) => result);
    const dispute = (result: 'yes' | 'void') =>
      client.bundles.resolve({ event: event.key, outcomes: [{ market: alpha, result }], reason: 'The replay' });
    at(13);
    event.settleMarket('Alpha', 'yes');
    await sync(false);
    await dispute('void');
    at(14);
    const entries = kinds().length;
    expect(await sync(false)).toMatchObject({
      changes: [],
      warnings: [expect.stringContaining('resolves "Alpha" as yes. Your own resolution, void, stands.')],
    });
    expect(kinds()).toHaveLength(entries);
    event.settleMarket('Beta', 'no');
    for (const hour of [15, 16]) {
      at(hour);
      await sync(false);
      expect(await results()).toEqual(['void', 'no']);
    }
    await dispute('yes');
    at(17);
    event.settleMarket('Alpha', 'no');
    expect(await sync(false)).toMatchObject({ changes: ['overturned'], warnings: [] });
    expect(await results()).toEqual(['no', 'no']);
  });

  test('blind mode hides the price history of a closed event, which may yet reopen', async () => {
    const { sync, event, client, at } = await tracked();
    await client.workspace.setBlindMode({ on: true });
    at(13);
    event.close();
    expect((await sync()).status).toBe('closed');
    expect(await client.markets.history({ event: event.key })).toEqual({ hidden: true, markets: [] });
  });

  test('a market that vanishes stays on record', async () => {
    const { sync, event, last, at, beta } = await tracked();
    at(13);
    event.market('Beta').listing = 'deleted';
    expect(await sync()).toMatchObject({ changes: [], warnings: [expect.stringContaining('no longer lists "Beta"')] });
    expect(last('round').body.closed).toEqual([beta]);
  });

  test('one bad record is set aside, and can neither close an event nor undo a result', async () => {
    const { sync, event, last, at, alpha, beta } = await tracked(false);
    at(13);
    event.settleMarket('Alpha', 'no');
    event.market('Beta').listing = 'garbled';
    expect(await sync(false)).toMatchObject({
      status: 'open',
      changes: ['partly-resolved'],
      warnings: [expect.stringContaining(`Set aside ${beta}`)],
    });
    event.market('Beta').listing = undefined;
    event.market('Alpha').listing = 'garbled';
    at(14);
    expect((await sync()).changes).toEqual([]);
    expect(last('round').body).toMatchObject({ closed: [alpha], quotes: [{ market: beta }] });
  });

  test.each([500, 429, 'drop'] as const)('a lasting %s is shown as an outage, and records nothing', async (status) => {
    const { sync, venues, kinds, at, client } = await tracked();
    at(13);
    venues.fail({ status });
    expect(await sync()).toMatchObject({ error: { failure: 'outage' }, round: null });
    await expect(client.markets.browse({ venue })).rejects.toThrow(new RegExp(venue, 'i'));
    expect(kinds()).toHaveLength(3);
    const health = async () => [
      (await client.markets.tracked())[0],
      (await client.markets.venues()).find((one) => one.venue === venue),
    ];
    const out = { failing: true, lastError: { failure: 'outage' }, lastSuccessAt: expect.stringContaining('T12:00') };
    expect(await health()).toMatchObject([out, out]);
    venues.recover();
    venues.fail({ status, times: 2 });
    expect((await sync()).error).toBeNull();
    expect(await health()).toMatchObject([{ failing: false }, { failing: false }]);
  });
});

test('a Manifold question with no description has its own words as its rule, and can be forecast', async () => {
  const { venues, track, client } = await withVenues();
  const event = venues.addEvent('manifold', { title: 'Who wins?', rule: '' });
  await track(event);
  const { criteria, version, markets } = await client.events.get({ event: event.key });
  expect(criteria).toBe('Who wins?');
  const probabilities = [{ market: markets[0]!.id, probability: 0.5 }];
  const saved = await client.events.forecast({
    event: event.key,
    version,
    name: 'Ada',
    nonce: '0'.repeat(32),
    probabilities,
  });
  expect(saved.standing).toBe('live');
});

test("a ruling for a colleague's resolution outlasts a sync", async () => {
  const { venues, track, client, clock, sync, at } = await withVenues();
  const colleague = testWorkspace({ clock, env: venues.env }).client;
  const event = venues.addEvent('kalshi');
  event.settle('Alpha');
  await track(event);
  await colleague.markets.track({ link: event.link });
  const outcomes = [{ market: event.market('Alpha').id, result: 'void' as const }];
  await colleague.bundles.resolve({ event: event.key, outcomes, reason: 'The race was stopped' });
  const path = join(tempDirectory(), 'theirs.reckoner');
  await follow(colleague.bundles.export({ path }));
  await follow(client.bundles.merge({ path }));
  const [conflict] = await client.bundles.conflicts({ event: event.key });
  const stands = conflict!.resolutions.find(({ isOwn }) => !isOwn)!.id;
  await client.bundles.decide({ event: event.key, stands, reason: 'They were there' });
  at(14);
  expect(await sync()).toMatchObject({ changes: [], warnings: [expect.stringContaining('void, stands')] });
  expect((await client.events.get({ event: event.key })).markets.map(({ result }) => result)).toEqual(['void', 'no']);
});
