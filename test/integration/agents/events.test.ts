import { expect, test } from 'vitest';
import { wasSeen } from '../../../electron/ledger/seen.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { HOUR, MINUTE, toInstant } from '../../../shared/model/time.ts';
import { addEvent, bodiesOf } from '../../support/forecasting.ts';
import { agentBench, mcpAgent, withTrackedEvent } from './setup.ts';

test('an agent lists, reads and forecasts an event beside fresh quotes, and stands on the leaderboard', async () => {
  const { agent, client, clock, event, path, ledger } = await withTrackedEvent();
  const [ada, bo] = [await agent('ada'), await agent('bo')];
  expect(await ada.get('/events?venue=kalshi&limit=5')).toMatchObject({ total: 1, events: [{ key: event.key }] });
  const read = await ada.get(path);
  expect(read).toMatchObject({
    criteria: 'The official result decides.',
    quotedAt: bodiesOf(ledger, 'round')[0]!.takenAt,
  });
  expect(read.markets[0]).toMatchObject({ label: 'Alpha', quote: { bid: 0.59, ask: 0.61 } });

  clock.advance(HOUR);
  const notes = {
    sources: [{ url: 'https://example.org/form' }],
    baseRate: { probability: 0.5, referenceClass: 'Finals' },
    assumptions: ['No injury'],
  };
  const probabilities = { Alpha: 0.9137, [read.markets[1].id]: 0.1 };
  const sent = { event: event.key, version: read.version, probabilities, rationale: 'In form', ...notes };
  const now = toInstant(clock.now());
  const { status, body } = await ada.send('/forecasts', sent);
  expect(body.quotedAt >= now).toBe(true);
  expect({ status, ...body }).toMatchObject({ status: 201, at: now, late: false, revises: null });
  expect(bodiesOf(ledger, 'forecast')).toMatchObject([{ probabilities: [0.9137, 0.1], ...notes }]);
  expect((await ada.get(path)).forecasts).toEqual([{ ...body, signed: undefined, recorded: undefined }]);
  expect(JSON.stringify(await bo.get(path))).not.toMatch(/9137|In form/);
  expect((await bo.get(path)).forecasts).toEqual([]);
  expect(wasSeen(ledger.db, event.key)).toBe(false);

  clock.advance(48 * HOUR);
  expect((await bo.send('/forecasts', { event: event.key, probabilities })).body).toMatchObject({ late: true });
  expect(await ada.get('/events')).toEqual({ total: 0, events: [] });
  event.settle('Alpha');
  await follow(client.markets.sync({}));
  const { rows } = await client.scores.leaderboard({});
  expect(rows.find(({ forecaster }) => forecaster === 'ada')).toMatchObject({
    provenance: 'live',
    brier: expect.closeTo((0.0863 ** 2 + 0.1 ** 2) / 2, 6),
    pairedEvents: 1,
  });
  expect(rows.find(({ forecaster }) => forecaster === 'bo')?.brier ?? null).toBeNull();
});

test('a retry replays or is refused, a revision gives a reason, and a misfit is named', async () => {
  const { agent, ledger, publish } = await agentBench();
  const { key: event, question } = await addEvent(ledger, '1', { labels: ['Reds', 'Blues', 'Draw', 'Draw'] });
  const ada = await agent('ada');
  const send = (probabilities: object, more: object = {}) => ada.send('/forecasts', { event, probabilities, ...more });
  const first = await send({ Reds: 0.6, Blues: 0.3 }, { idempotencyKey: 'one', version: question });
  expect((await send({ Blues: 0.3, Reds: 0.6 }, { idempotencyKey: 'one', version: question })).body).toEqual(
    first.body,
  );
  expect((await send({ Reds: 0.7 }, { idempotencyKey: 'one' })).body.code).toBe('CONFLICT');
  expect((await send({ Reds: 0.7 })).body.code).toBe('DUPLICATE');
  expect((await send({ Reds: 0.7 }, { reason: 'News' })).body.revises).toBe(first.body.id);
  for (const [probabilities, status, message] of [
    [{ Greens: 0.5 }, 422, 'no market "Greens"'],
    [{ Draw: 0.5 }, 422, 'Name it by its id'],
    [{ Reds: 0.5, m0: 0.4 }, 422, 'two probabilities'],
    [{ Reds: 60 }, 400, 'probabilities'],
    [{}, 400, 'at least one market'],
  ] as const)
    expect(await send(probabilities)).toMatchObject({ status, body: { message: expect.stringContaining(message) } });
  expect((await send({ yes: 0.5 }, { event: `challenge:${await publish()}` })).status).toBe(404);
  expect(bodiesOf(ledger, 'forecast')).toHaveLength(2);
});

test('over MCP too, an agent pages through events and forecasts one, and a private question does not exist', async () => {
  const { agent, ledger, directory, publish } = await agentBench();
  for (const id of ['1', '2', '3']) await addEvent(ledger, id);
  const secret = await addEvent(ledger, 'secret', { policy: { private: true } });
  await publish();
  const { use, call } = await mcpAgent(directory, (await agent('ada')).token);
  expect(await use('list_events', { offset: 1, limit: 1 })).toMatchObject({ total: 3, events: [{ key: 'league:2' }] });
  expect((await use('list_events', { search: 'secret' })).total).toBe(0);
  expect((await use('get_event', { key: 'league:2' })).sources).toMatchObject([
    { text: 'The Reds won their last five.' },
  ]);
  expect(await use('submit_forecast', { event: 'league:2', probabilities: { Reds: 0.6 } })).toMatchObject({
    late: false,
  });
  for (const refused of [
    await call('get_event', { key: secret.key }),
    await call('submit_forecast', { event: secret.key, probabilities: { Reds: 0.6 } }),
  ])
    expect(refused).toMatchObject({
      isError: true,
      content: [{ text: `NOT_FOUND: There is no market event ${secret.key}.` }],
    });
}, 30_000);

test('many forecasts cost a venue what one does, in an outage too, and reading costs it nothing', async () => {
  const { agent, clock, event, path, venues } = await withTrackedEvent();
  const ada = await agent('ada');
  async function requestsFor(count: number) {
    const before = venues.requests.length;
    const forecast = () => ada.send('/forecasts', { event: event.key, probabilities: { Alpha: 0.6 }, reason: 'Again' });
    const replies = [...(await Promise.all(Array.from({ length: count }, forecast))), await forecast()];
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([201]));
    return venues.requests.length - before;
  }
  clock.advance(HOUR);
  const tracked = venues.requests.length;
  await Promise.all([ada.get(path), ada.get('/events')]);
  expect(venues.requests).toHaveLength(tracked);
  const one = await requestsFor(0);
  expect(one).toBeGreaterThan(0);
  clock.advance(HOUR);
  expect(await requestsFor(20)).toBe(one);

  venues.fail({ status: 404 });
  clock.advance(HOUR);
  const failing = await requestsFor(0);
  expect(await requestsFor(20)).toBe(0);
  clock.advance(2 * MINUTE);
  expect(await requestsFor(20)).toBe(failing);
});
