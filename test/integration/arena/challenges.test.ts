import { expect, onTestFinished, test } from 'vitest';
import { tendChallenges } from '../../../electron/questions/challenges/service.ts';
import { submit } from '../../../electron/questions/challenges/submit.ts';
import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { startFeedServer } from '../../support/feed-server.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { answerFor, type Script } from '../../support/model-server.ts';
import { startSearchServer } from '../../support/search-server.ts';
import { BULLISH, DRAFT } from '../challenges/setup.ts';
import { arenaBench, DOLLAR_A_CALL, hour, hoursAt } from './setup.ts';

const ANSWER = '{"rationale": "Up.", "probabilities": {"bullish": 0.617, "neutral": 0.2, "bearish": 0.183}}';
const BITCOIN = { venues: [], templates: ['btc'] };

/** Hour 0 is the start of 1 March, and a deadline falls at every 24. */
async function bench(script: Script = () => ANSWER) {
  const feeds = await startFeedServer();
  const news = await startSearchServer({ stories: [{ title: 'Miners sell', date: '2026-03-01T14:00:00Z' }] });
  onTestFinished(feeds.close);
  onTestFinished(news.close);
  const days = [1, 2, 3, 4, 5, 6].map((day) => [`2026-03-0${day}`, 1300 + 100 * day]);
  feeds.setCloses('coinbase', 'BTC-USD', { '2026-02-28': 1282, ...Object.fromEntries(days) });
  const arena = await arenaBench({ script, env: { ...feeds.env, ...news.env } });
  return {
    ...arena,
    feeds,
    news,
    publish: (own: Partial<ChallengeDraft> = {}) => arena.client.challenges.publish({ draft: { ...DRAFT, ...own } }),
    askedAt: () => arena.forecasts().map(({ written }) => hoursAt(written!.at)),
    said: async () => (await arena.show()).activity.map(({ message }) => message).reverse(),
  };
}

test('over five days, each challenge of a template is published, answered once, settled and scored', async () => {
  const { add, runAt, deps, options, askedAt, models, show, said, client, venues } = await bench();
  await add({ ...BITCOIN, gatherNews: true });
  for (let hour = 0; hour < 120; hour++) {
    await runAt(hour);
    await tendChallenges(deps, { ...options, signal: new AbortController().signal });
    if (hour === 22) expect(JSON.stringify(await show())).not.toMatch(/0\.617|61\.7|bullish/);
  }
  expect(askedAt()).toEqual([21, 45, 69, 93, 117]);
  expect(models.calls).toHaveLength(5);
  expect(models.calls[0]!.prompt).toMatch(/Today is 2026-03-01 21:00 UTC[^]*2026-02-28: 1282[^]*Miners sell/);
  expect(models.calls[0]!.prompt).not.toContain('1400');
  expect(venues.requests).toEqual([]);
  const { arena, events } = await show();
  expect(arena).toMatchObject({ events: 6, rounds: 5, forecasts: 5, spentTodayUsd: 1 });
  expect(hoursAt(events[0]!.nextRoundAt)).toBe(141);
  expect((await said()).filter((line) => !/^(Added|Took)/.test(line))).toEqual(Array(3).fill('Settled.'));
  expect((await client.challenges.records()).records).toMatchObject([{ settled: 3 }]);
}, 120_000);

test('an arena from before challenges spends nothing on them until it is told to, and stops when told', async () => {
  const { add, runAt, publish, ledger, models, show, client, settings, news } = await bench();
  await add();
  await ledger.write((tx) =>
    tx.run("UPDATE arenas SET settings = json_remove(settings, '$.templates', '$.challenges')"),
  );
  await publish();
  await publish({
    deadline: '2026-03-02T06:00:00Z',
    source: { kind: 'manual', name: 'Clerk' },
    period: undefined,
    rule: { shape: 'binary' },
  });
  await runAt(21);
  expect([models.calls, (await show()).events]).toEqual([[], []]);
  await client.arenas.edit({ name: 'Main', settings: settings({ challenges: true }) });
  await runAt(22);
  await client.arenas.edit({ name: 'Main', settings: settings() });
  await runAt(28);
  expect(models.calls.map(({ prompt }) => prompt.includes('1282'))).toEqual([true]);
  expect(news.calls).toEqual([]);
});

test("markets leave the share of the budget that the day's challenges need", async () => {
  const { add, runAt, venues, models, said, show } = await bench((request) =>
    request.prompt.includes('Bitcoin') ? ANSWER : answerFor(request),
  );
  for (const day of [20, 21]) venues.addEvent('kalshi', { close: Date.parse(`2026-03-${day}`) });
  await add({ templates: ['btc'], dailyBudgetUsd: 2 });
  await runAt(0);
  expect((await show()).arena).toMatchObject({ spentTodayUsd: 1, keptForChallengesUsd: 1 });
  expect((await said()).at(-1)).toContain('$1.00 that is kept for challenges');
  await runAt(2, 21, 22);
  expect(models.calls.map(({ prompt }) => prompt.includes('Bitcoin'))).toEqual([false, true]);
});

test('challenges whose worst case passes the budget keep half of it, and give back what they do not spend', async () => {
  const { add, client, runAt, venues, models, show } = await bench((request) => ({
    text: request.prompt.includes('Bitcoin') ? ANSWER : answerFor(request),
    usage: { input: 500, output: 2500 },
  }));
  // A call costs 25 cents, and could cost about 85.
  const price = { inputPerMillion: 0, outputPerMillion: 100 };
  await client.forecasters.save({ name: 'model', settings: models.settings(undefined, { samples: 3 }), price });
  await add({ templates: ['btc'], dailyBudgetUsd: 2.5 });
  await runAt(0);
  expect((await show()).arena.keptForChallengesUsd).toBe(1.25);
  for (const day of [20, 21]) venues.addEvent('kalshi', { close: Date.parse(`2026-03-${day}`) });
  await runAt(4, 4.25, 6);
  const asked = () => models.calls.map(({ prompt }) => (prompt.includes('Bitcoin') ? 'challenge' : 'market'));
  expect(asked()).toEqual(['market', 'market']);
  await runAt(21, 21.25, 21.5);
  expect(asked().slice(2)).toEqual([...Array(3).fill('challenge'), 'market', 'market']);
});

test('a deadline that the budget made the arena miss is said', async () => {
  const { add, client, runAt, models, said, settings, show } = await bench();
  await add({ ...BITCOIN, dailyBudgetUsd: 0.5 });
  await runAt(0, 21, 22, 24, 25, 26);
  expect(models.calls).toHaveLength(0);
  expect((await said()).filter((line) => line.includes('before the arena'))).toHaveLength(1);
  expect((await show()).events.filter(({ fault }) => fault)).toMatchObject([
    { title: expect.stringContaining('2 Mar') },
  ]);
  await client.arenas.edit({ name: 'Main', settings: settings({ ...BITCOIN, dailyBudgetUsd: 1 }) });
  await runAt(45);
  expect(models.calls).toHaveLength(1);
});

test.each([503, 402])('an hour of HTTP %i is outlasted, and nobody who replied is asked again', async (status) => {
  let isOut = true;
  const { add, runAt, client, models, askedAt, ledger } = await bench(({ json }) =>
    json.model === 'muddled' ? 'No idea.' : isOut ? { status } : ANSWER,
  );
  await client.forecasters.save({
    name: 'muddled',
    settings: models.settings(undefined, { model: 'muddled' }),
    price: DOLLAR_A_CALL,
  });
  await add({ ...BITCOIN, forecasters: ['model', 'muddled'] });
  await runAt(21, 21.25, 21.5, 21.75, 22);
  isOut = false;
  await runAt(22.25, 22.5, 22.75, 23.9);
  expect(askedAt()).toEqual([22.5]);
  expect(models.calls.filter(({ json }) => json.model === 'muddled')).toHaveLength(2);
  expect(bodiesOf(ledger, 'context')).toHaveLength(1);
});

test('after downtime or a pause it asks while there is time, and never after the deadline', async () => {
  const { add, runAt, passAt, client, askedAt, said } = await bench();
  await add(BITCOIN);
  await passAt(21);
  await client.arenas.setPaused({ name: 'Main', paused: true });
  await runAt(22);
  await client.arenas.setPaused({ name: 'Main', paused: false });
  await runAt(23.5, 48.5);
  expect(askedAt()).toEqual([23.5]);
  expect((await said()).filter((line) => line.includes('before the arena'))).toHaveLength(1);
});

test('a feed that is out is waited for, even where the news came', async () => {
  const { add, passAt, feeds, said, client } = await bench();
  await add({ ...BITCOIN, gatherNews: true });
  feeds.answer('coinbase', { status: 503, body: {} });
  await passAt(21);
  expect((await said()).at(-1)).toMatch(/Coinbase.*tried again/);
  expect(await client.runs.list()).toEqual([]);
});

test('an agent is left out of a number, and the models are still asked', async () => {
  const { add, runAt, publish, client, models, forecasts } = await bench(() => '{"mean": 1400, "deviation": 50}');
  await client.forecasters.save({ name: 'agent', settings: models.settings('prophet-agent'), price: DOLLAR_A_CALL });
  await publish({ rule: { shape: 'number', scale: 1 } });
  await add({ venues: [], challenges: true, forecasters: ['agent', 'model'] });
  await runAt(21);
  expect(forecasts()).toMatchObject([{ answer: { mean: 1400 } }]);
});

test('an unknown template, or nothing to ask about, is refused', async () => {
  const { add } = await bench();
  await expect(add({ templates: ['tulips'] })).rejects.toThrow('no template "tulips"');
  await expect(add({ venues: [] })).rejects.toThrow('at least one venue or template');
});

test('one arena answers markets and challenges unasked, and its standings hold both, with outside entrants', async () => {
  const arena = await bench((call) => (call.prompt.includes('bullish') ? ANSWER : answerFor(call)));
  const { add, runAt, moveTo, deps, options, client, ledger, venues, show, publish } = arena;
  const market = venues.addEvent('kalshi', { close: hour(30) });
  await add({ venues: ['kalshi'], templates: ['btc'] });
  await runAt(0, 21);
  const [own] = (await client.challenges.list({})).challenges;
  const other = await publish();
  for (const { id } of [own!, other])
    await submit(ledger, { name: 'scout', type: 'agent' }, { challenge: id, answer: BULLISH }, ledger.stamp());
  const standings = async () =>
    (await client.arenas.challengeStandings({ name: 'Main' })).map(({ shape, records }) => [
      shape,
      records.map(({ forecaster, settled, open, points }) => [forecaster.name, settled, open, points?.mean]),
    ]);
  expect(await standings()).toEqual([
    [
      'direction',
      [
        ['model', 0, 1, undefined],
        ['scout', 0, 1, undefined],
      ],
    ],
  ]);

  moveTo(49);
  market.settle('Alpha');
  await tendChallenges(deps, { ...options, signal: new AbortController().signal });
  await runAt(49);
  expect(await standings()).toEqual([
    [
      'direction',
      [
        ['scout', 1, 0, 90],
        ['model', 1, 0, expect.any(Number)],
      ],
    ],
  ]);
  expect((await client.arenas.standings({ name: 'Main' }))?.rows).toContainEqual(
    expect.objectContaining({ forecaster: 'model', events: 1 }),
  );
  expect((await show()).arena.problems).toEqual([]);
});
