import { describe, expect, test } from 'vitest';
import { atHour, story } from '../../support/ledger-story.ts';

const near = (value: number) => expect.closeTo(value, 10);
const settings = {};

describe('breakdowns', () => {
  test('horizons keep the last three hours, start on their boundary, and pair with the market on the same markets', async () => {
    const { event, client } = story();
    const one = await event('one', 2);
    await (await one.round(4, [0.5, null])).imported('Ada', [0.8, 0.4]);
    await (await one.round(97, [0.6, 0.4])).imported('Bob', [0.5, 0.5]);
    await (await one.round(99, [0.9, 0.1])).imported('Ada', [0.7, 0.3]);
    await (await one.round(null)).imported('Ada', [1, 0]);
    await one.resolve({ a: 'yes', b: 'no' });
    const grouping = { by: 'horizon' } as const;
    const { rows, groups } = await client.analysis.breakdown({ settings, grouping });
    expect(groups).toEqual(['Over 4 d', '2–4 d', '1–2 d', '12–24 h', '6–12 h', '3–6 h', '0–3 h', null]);
    expect(rows[0]!.groups).toMatchObject([
      { group: 'Over 4 d', brier: { mean: near(0.1) }, paired: { brier: near(0.04), marketBrier: 0.25 } },
      { group: '0–3 h', paired: { gap: { mean: near(0.08), interval: null } } },
      { group: null, brier: { mean: 0 }, paired: null },
    ]);
    expect(rows[1]!.groups).toMatchObject([{ group: '3–6 h' }]);
    const behind = await client.analysis.behind({
      settings,
      row: rows[0]!.row,
      part: { kind: 'group', grouping, group: '0–3 h' },
    });
    expect(behind.items.map(({ probability }) => probability).sort((a, b) => a - b)).toEqual([0.3, 0.7]);
  });

  test('calendar periods follow the close in UTC and skip none, and a missing category is its own group', async () => {
    const { event, client } = story();
    const [march, june] = [await event('march', 1, { category: 'Sports' }), await event('june')];
    for (const one of [march, june]) await (await one.round(0)).imported('Ada', [0.8]);
    await march.resolve({ a: 'yes' }, 30 * 24 + 11.99);
    await june.resolve({ a: 'no' }, 91 * 24 + 12);
    const byTime = await client.analysis.breakdown({ settings, grouping: { by: 'time', period: 'month' } });
    expect(byTime.groups).toEqual(['2026-03', '2026-04', '2026-05', '2026-06']);
    expect(byTime.rows[0]!.groups.map(({ group, brier }) => [group, brier.mean])).toEqual([
      ['2026-03', near(0.04)],
      ['2026-06', near(0.64)],
    ]);
    expect((await client.analysis.breakdown({ settings, grouping: { by: 'category' } })).groups).toEqual([
      'Sports',
      null,
    ]);
  });
});

test('no analysis pools provenances, or sets a forecast against a stale price', async () => {
  const { event, client, moveTo } = story();
  const one = await event('one');
  const [first, second] = [await one.round(0, [0.5]), await one.round(3, [0.5])];
  moveTo(2);
  await first.asked('model', [0.9]);
  await one.resolve({ a: 'yes' });
  await second.asked('model', [0.6]);
  const own = <Row extends { forecaster: string }>({ rows }: { rows: Row[] }) =>
    rows.filter(({ forecaster }) => forecaster === 'model');

  expect(own(await client.analysis.breakdown({ settings, grouping: { by: 'category' } }))).toMatchObject([
    { provenance: 'live', groups: [{ brier: { mean: near(0.01) }, paired: null }] },
    { provenance: 'backtest', flags: { cutoffUnknown: 1 }, groups: [{ paired: { brier: near(0.16) } }] },
  ]);
  expect(own(await client.analysis.skill({ settings }))).toMatchObject([
    { skill: null, adjusted: null },
    { skill: { mean: near(0.36) }, adjusted: null },
  ]);
  expect(own(await client.analysis.returns({ settings }))).toMatchObject([{ provenance: 'backtest' }]);
  expect(own(await client.analysis.conservatism({ settings }))).toMatchObject([{ provenance: 'backtest' }]);
  expect(own(await client.analysis.reliability({ settings }))).toMatchObject([
    { probabilities: 1 },
    { probabilities: 1 },
  ]);
});

test('a wrong certainty makes the log score infinite, and is counted where the slope must leave it out', async () => {
  const { event, client } = story();
  const one = await event('one', 3);
  await (await one.round(0, [0.5, 0.8, 0.2])).imported('Ada', [0, 2 / 3, 1 / 3]);
  await one.resolve({ a: 'yes', b: 'yes', c: 'no' });
  expect((await client.analysis.skill({ settings })).rows[0]).toMatchObject({
    logScore: null,
    certainMisses: 1,
    logScoreOfRest: near(Math.log(1.5)),
  });
  expect((await client.analysis.conservatism({ settings })).rows).toMatchObject([
    {
      certain: 1,
      slope: near(0.5),
      boldness: near(0.5),
      leaning: 'tooFew',
      onYes: { probability: near(1 / 3), price: near(0.65) },
    },
  ]);
});

test('a forecaster who took only easy events loses its lead once difficulty is allowed for', async () => {
  const { event, client } = story();
  for (let index = 0; index < 60; index++) {
    const one = await event(`e${index}`);
    const round = await one.round(0);
    await round.imported('Broad', [index % 2 ? 0.9 : 0.5]);
    if (index % 2) await round.imported('Picky', [0.8]);
    await one.resolve({ a: 'yes' });
  }
  expect((await client.analysis.skill({ settings })).rows).toMatchObject([
    { forecaster: 'Broad', brier: { mean: near(0.13) }, adjusted: { score: near(0.13), rank: 1 } },
    { forecaster: 'Picky', brier: { mean: near(0.04) }, adjusted: { score: near(0.16), rank: 2, sharedEvents: 30 } },
  ]);
});

test('returns run in order of close, take a fee, and show how much a long shot made', async () => {
  const { event, client, row } = story();
  const prices = [0.5, 0.5, 0.5, 0.02, 0.5, 0.5, 0.5, 0.5];
  for (const [index, price] of prices.entries()) {
    const one = await event(`e${9 - index}`);
    for (const hour of [0, 1]) await (await one.round(hour, [price])).imported('Ada', [0.9]);
    await one.resolve({ a: index < 2 ? 'no' : 'yes' }, 100 + index);
  }
  const [ada] = (await client.analysis.returns({ settings })).rows;
  expect(ada!.curve.map(({ profit }) => profit)).toEqual([-1, -2, -1, 48, 49, 50, 51, 52].map(near));
  expect(ada).toMatchObject({
    averageReturn: { mean: 7.5, interval: (await row('Ada')).averageReturnInterval },
    longShots: true,
    bestShare: near(53 / 54),
    returnWithoutBest: near(2 / 3),
  });
  expect(ada!.bestBets[0]).toMatchObject({ event: 'made-up:e6', payout: 50, profit: 49 });
  const hedged = await client.analysis.returns({ settings, betting: { riskAversion: 1, fee: 0.1 } });
  expect(hedged.rows[0]!.averageReturn.mean).toEqual(near((0.9 * (2 * 0.2 + 5 * 1.8 + 45)) / 8));
});

test('calibration can wait for the scheduled close, so that early YESes do not skew it', async () => {
  const { event, client } = story();
  const [early, due] = [await event('early', 1, { scheduledClose: atHour(900) }), await event('due')];
  for (const one of [early, due]) await (await one.round(0)).imported('Ada', [0.2]);
  await early.resolve({ a: 'yes' }, 50);
  await due.resolve({ a: 'no' }, 101);
  expect((await client.analysis.reliability({ settings })).rows).toMatchObject([{ events: 2, ece: near(0.3) }]);
  expect((await client.analysis.reliability({ settings: { afterScheduledClose: true } })).rows).toMatchObject([
    { events: 1, ece: near(0.2) },
  ]);
});

test('thirty forecasts of 99% that all came true are not called underconfident', async () => {
  const { event, client } = story();
  for (let index = 0; index < 30; index++) {
    const one = await event(`e${index}`);
    await (await one.round(0)).imported('Ada', [0.99]);
    await one.resolve({ a: 'yes' });
  }
  expect((await client.analysis.reliability({ settings })).rows).toMatchObject([
    { overconfidence: { mean: near(-0.01) }, leaning: 'unclear' },
  ]);
});
