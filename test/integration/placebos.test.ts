import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import { testGap } from '../../shared/scoring/verdict.ts';
import {
  countBeats,
  drawForecast,
  FILE,
  gapOf,
  LIVE,
  measurePower,
  PER_DAY,
  PLACEBOS,
  TARGETS,
} from '../bench/placebo-trials.ts';
import { believe, drawQuestion, NOISE, openRecord } from '../bench/placebo-world.ts';

test.each(Object.keys(PLACEBOS))('no skill, no verdict: %s', async (name) => {
  expect(await countBeats(name, 5)).toBe(0);
});

test('real skill is found, live and in a file', () => {
  const { medianLive, foundInFile } = measurePower(60);
  expect(medianLive).toBeLessThanOrEqual(TARGETS.medianLive);
  expect(foundInFile).toBeGreaterThanOrEqual(TARGETS.foundInFile);
});

test.each([
  ['live', LIVE, null],
  ['file', FILE, "if the file's times are true"],
] as const)(
  'a %s ledger gives a skilled record the verdict that the long trials give it',
  async (kind, rule, basis) => {
    using record = openRecord(kind);
    const random = seededRandom(1);
    const forecasts = Array.from({ length: 1500 }, () => drawForecast(random, NOISE.skilled));
    for (const [index, { price, said, happened }] of forecasts.entries()) {
      const event = await record.event(kind === 'live' ? 1 + Math.floor(index / PER_DAY) : 1);
      event.round(0, price, { skilled: said });
      event.resolve(happened);
    }
    const { row } = await record.look();
    const { interval } = testGap(forecasts.map(gapOf), rule);
    expect(row('skilled')).toMatchObject({ verdict: 'better', basis, ranks: { brier: 1 }, tiedAt: 1 });
    expect(row('skilled').evidence!.interval).toEqual(interval!.map((end) => expect.closeTo(end, 9)));
    expect(row('market')).toMatchObject({ ranks: { brier: 2 }, tiedAt: 2 });
    const sliced = await record.look(Infinity, { minLeadHours: 1 });
    expect(sliced.row('skilled').verdict).toBe('exploratory');
  },
);

test('repeats on the last day do not outrank a steady forecast, unless weights are equal', async () => {
  using record = openRecord('file');
  for (let index = 0; index < 30; index++) {
    const event = await record.event(100);
    event.round(0, null, { late: 0.1, steady: 0.55 });
    for (const day of [99, 99.25, 99.5, 99.75]) event.round(day, null, { late: 0.99 });
    event.resolve(true);
  }
  const { row } = await record.look();
  expect(row('late').brier).toBeCloseTo(0.99 * 0.81 + 0.01 * 0.0001, 12);
  expect([row('steady').ranks.brier, row('late').ranks.brier]).toEqual([1, 2]);
  expect((await record.look(Infinity, { weights: 'equal' })).row('late').brier).toBeCloseTo(0.16208, 12);
});

test('an early YES shows in its own score at once, and in the gap from its expected end', async () => {
  using record = openRecord('live');
  for (let index = 0; index < 200; index++) {
    const event = await record.event(300);
    event.round(0, 0.2, { halfway: 0.5 });
    event.resolve(index < 40, index < 40 ? 100 : 300);
  }
  const early = (await record.look(100)).row('halfway');
  expect(early).toMatchObject({ events: 40, brier: 0.25, pairedEvents: 0, verdict: 'tooFew', ranks: { brier: null } });
  expect(early.evidence).toMatchObject({ waiting: 40 });
  expect((await record.look()).row('halfway')).toMatchObject({ pairedEvents: 200, verdict: 'worse' });
});

test('without prices, rows are tied unless Compare would tell them apart', async () => {
  using record = openRecord('file');
  const random = seededRandom(1);
  for (let index = 0; index < 200; index++) {
    const [event, { chance, happened }] = [await record.event(1), drawQuestion(random)];
    const equals = Array.from({ length: 12 }, (_, one) => [`equal ${one}`, believe(random, chance, NOISE.market)]);
    event.round(0, null, { ...Object.fromEntries(equals), contrary: 1 - chance });
    event.resolve(happened);
  }
  const { rows } = await record.look();
  expect(rows.map(({ tiedAt }) => tiedAt)).toEqual([...Array(12).fill(1), 13]);
});
