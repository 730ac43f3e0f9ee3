import { expect, test } from 'vitest';
import { seededRandom, simulateBelief, simulateEvent } from '../../electron/demo/world.ts';
import type { ScoreFilter } from '../../shared/contract/scores.ts';
import { runCli } from '../support/cli.ts';
import { atHour, story } from '../support/ledger-story.ts';

type World = ReturnType<typeof story>;
const FITTED = ['platt', 'isotonic', 'blend'] as const;

/** Event i is forecast at hour 10i by an overconfident forecaster, and resolves 25 hours later. */
async function season(events: number, { flipFrom = events, knownAfter = 25 } = {}) {
  const world = story();
  const random = seededRandom(1);
  world.moveTo(events * 10 + 1000);
  await world.ledger.write((tx) => {
    const forecaster = tx.append('forecaster', { name: 'bold', type: 'imported' }).id;
    for (let index = 0; index < events; index++) {
      const { truths, outcomes } = simulateEvent(random, 'nested', 1, 1);
      const [price, said] = [1, 3].map((boldness) =>
        simulateBelief(random, 'nested', truths[0]!, { noise: 0.2, boldness }),
      );
      const terms = { title: 'Rain?', category: index % 2 ? 'odd' : 'even', markets: [{ id: 'a', label: 'A' }] };
      const question = tx.append('question', { event: `made-up:${index}`, ...terms }).id;
      const takenAt = atHour(index * 10);
      const round = tx.append('round', { question, takenAt, quotes: [{ market: 'a', probability: price![0] }] }).id;
      tx.append('forecast', { forecaster, round, probabilities: said!, statedAt: takenAt });
      tx.append('resolution', {
        question,
        outcomes: [{ market: 'a', result: outcomes[0] === index < flipFrom ? 'yes' : 'no' }],
        closedAt: atHour(index * 10 + 25),
        knownAt: atHour(index * 10 + knownAfter),
      });
    }
  });
  for (const method of FITTED) await world.client.derived.add({ name: method, method, members: ['bold'] });
  return world;
}

/** What a row said, by the event's id. */
async function saidBy({ client, row }: World, name: string, filter: ScoreFilter = {}) {
  const query = { settings: { filter }, row: (await row(name)).row, limit: 5000 };
  const { items } = await client.analysis.behind({ ...query, part: { kind: 'all' } });
  return Object.fromEntries(items.map(({ event, probability }) => [event.split(':')[1]!, probability]));
}

const upTo = (said: Record<string, number>, last: number) => Object.entries(said).filter(([id]) => Number(id) <= last);

test('changing a later outcome changes no earlier derived forecast', async () => {
  const [asItWas, flipped] = [await season(90), await season(90, { flipFrom: 60 })];
  for (const name of FITTED) {
    const [before, after] = [await saidBy(asItWas, name), await saidBy(flipped, name)];
    // Event 60 resolves at hour 625, after the forecast on event 62.
    expect(upTo(before, 62)).toHaveLength(31);
    expect(upTo(after, 62)).toEqual(upTo(before, 62));
    expect(after).not.toEqual(before);
  }
});

test('a fit waits for 30 outcomes to be known, not merely for their markets to close', async () => {
  expect(await (await season(50)).row('platt')).toMatchObject({ events: 18, excluded: { tooEarlyToFit: 32 } });
  expect((await (await season(50, { knownAfter: 100 })).row('platt')).excluded).toEqual({ tooEarlyToFit: 40 });
});

test('a result that was overturned teaches nothing until the correction', async () => {
  const world = await season(40);
  const match = await world.event('disputed');
  await (await match.round(-100, [0.5])).imported('bold', [0.9]);
  const id = await match.resolve({ a: 'yes' }, -50);
  expect((await world.row('platt')).events).toBe(9);
  await match.resolve({ a: 'no' }, -50, { replaces: { id, reason: 'On appeal' } });
  expect((await world.row('platt')).events).toBe(8);
});

test('no filter changes a fit', async () => {
  const world = await season(80);
  for (const name of FITTED) {
    const all = await saidBy(world, name);
    const some = await saidBy(world, name, { forecasters: [name], categories: ['odd'], from: atHour(600) });
    expect(Object.keys(some)).toHaveLength(10);
    expect(all).toMatchObject(some);
  }
});

test('recalibration mends an overconfident forecaster on later events', async () => {
  const { client, row } = await season(1500);
  const settings = { filter: { from: atHour(3000) } };
  const bold = await row('bold', settings);
  for (const name of FITTED) {
    expect((await client.compare.pair({ settings, first: name, second: 'bold' })).evidence.finding).toBe('better');
    expect((await row(name, settings)).ece).toBeLessThan(bold.ece! / 2);
  }
});

test('ensembles and a blend give the numbers worked by hand, where every member answered', async () => {
  const world = story();
  const event = await world.event('1', 2);
  const [round, lonely] = [await event.round(0, [0.5]), await event.round(1)];
  await round.imported('ann', [0.1, 0.3]);
  await round.imported('bob', [0.2, null]);
  await round.imported('cat', [0.9, 0.3]);
  await lonely.imported('bob', [0.5, 0.5]);
  const { add } = world.client.derived;
  for (const method of ['mean', 'median', 'log-odds'] as const)
    await add({ name: method, method, members: ['ann', 'bob', 'cat'] });
  await add({ name: 'blend', method: 'blend', members: ['ann'], marketWeight: 0.25 });
  await event.resolve({ a: 'yes', b: 'no' });
  const expected = { mean: 0.4, median: 0.2, 'log-odds': 1 / (1 + 4 ** (1 / 3)), blend: 0.2 };
  for (const [name, said] of Object.entries(expected)) expect((await saidBy(world, name))[1]).toBeCloseTo(said, 12);
  const mean = await world.row('mean');
  expect(mean).toMatchObject({ label: 'mean (derived)', derived: 'The mean of ann, bob, and cat', probabilities: 1 });
  expect(mean.excluded).toMatchObject({ memberMissing: 1, unanswered: 1 });
  expect(mean.flags).toEqual({});
});

test("it inherits its members' weakest provenance and their flags, and says if it was defined in hindsight", async () => {
  const { event, client, board } = story();
  const match = await event('1');
  const round = await match.round(0, [0.5]);
  await round.asked('prompt', [0.6]);
  await match.resolve({ a: 'yes' });
  await round.asked('tardy', [1]);
  await client.derived.add({ name: 'both', method: 'mean', members: ['prompt', 'tardy'] });
  expect((await board()).rows.filter(({ derived }) => derived)).toMatchObject([
    { provenance: 'backtest', brier: expect.closeTo(0.04, 12), flags: { cutoffUnknown: 1, hindsight: 1 } },
  ]);
  expect((await board({ filter: { provenances: ['live'] } })).rows.map(({ label }) => label)).toEqual([
    'prompt',
    'market',
  ]);
});

test('a forecast of unknown time is not adjusted, and is counted as left out', async () => {
  const world = await season(40);
  const match = await world.event('undated');
  await (await match.round(null, [0.5])).imported('bold', [0.9]);
  await match.resolve({ a: 'yes' });
  expect(await world.row('platt')).toMatchObject({ events: 8, excluded: { untimed: 1 } });
});

test('a definition that makes no sense is refused by name', async () => {
  const { add } = (await season(1)).client.derived;
  const refusals = [
    [{ name: 'Market', method: 'platt', members: ['bold'] }, 'is taken'],
    [{ name: 'platt', method: 'platt', members: ['bold'] }, 'is taken'],
    [{ name: 'x', method: 'mean', members: ['bold'] }, 'two forecasters or more'],
    [{ name: 'x', method: 'mean', members: ['bold', 'bold'] }, 'each member once'],
    [{ name: 'x', method: 'platt', members: ['bald'] }, 'Choose from: "bold"'],
    [{ name: 'x', method: 'platt', members: ['bold'], marketWeight: 0.5 }, 'Only a blend'],
  ] as const;
  for (const [request, why] of refusals)
    await expect(add({ ...request, members: [...request.members] })).rejects.toThrow(why);
});

test('the command line adds, lists and removes one, and the ledger still verifies', async () => {
  const { directory, row } = await season(1);
  const run = (...args: string[]) => runCli(directory, args);
  await run('derive', 'add', 'half', '--method', 'blend', '--market-share', '0.5', '--of', 'bold');
  expect((await row('half')).derived).toBe('bold, blended with the market at a share of 50.0%');
  expect((await run('derive', 'remove', 'half')).stdout).toBe('Removed half.\n');
  expect(await row('half')).toBeUndefined();
  expect((await run('derive', 'list', '--json')).json()).toMatchObject({ derived: { length: 3 }, removed: 1 });
  expect((await run('verify')).code).toBe(0);
});

test('an ensemble whose members share no round is refused', async () => {
  const { client, event } = story();
  const race = await event('race');
  const [first, second] = [await race.round(0, [0.5]), await race.round(1, [0.5])];
  await first.imported('ann', [0.4]);
  await second.imported('bob', [0.6]);
  const add = () => client.derived.add({ name: 'both', method: 'mean', members: ['ann', 'bob'] });
  await expect(add()).rejects.toThrow('never all answered one round');
  await second.imported('ann', [0.4]);
  expect(await add()).toMatchObject({ name: 'both' });
});

test('a fitted blend that is all market says so', async () => {
  const { client, event, row } = story();
  for (let index = 0; index < 33; index++) {
    const race = await event(String(index));
    await (await race.round(index * 10, [0.8])).imported('wrong', [0.2]);
    await race.resolve({ a: 'yes' }, index * 10 + 5);
  }
  await client.derived.add({ name: 'fitted', method: 'blend', members: ['wrong'] });
  expect(await row('fitted')).toMatchObject({ rounds: 3, brierVsMarket: 0, flags: { allMarket: 3 } });
});
