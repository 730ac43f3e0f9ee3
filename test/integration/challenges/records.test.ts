import { expect, test } from 'vitest';
import type { Rule } from '../../../shared/shapes/index.ts';
import { BULLISH, challengeBench, MANUAL, SETTLES } from './setup.ts';

const near = (mean: number) => ({ mean: expect.closeTo(mean, 6) });

test('each shape has a record of its own, with the scores that its rule froze', async () => {
  const { publish, enter, closeAt, clock, api } = await challengeBench();
  const cuts = { values: ['3', '4'], boundary: 'upper' as const };
  const rules: Rule[] = [
    { shape: 'direction', reference: { value: '3' }, bandPercent: '1', boundary: 'neutral' },
    { shape: 'number', scale: 0.1 },
    { shape: 'binary', threshold: { value: '3', boundary: 'no' } },
    { shape: 'category', categories: ['low', 'mid', 'high'], ordered: true, cuts },
  ];
  const [direction, number, binary, category] = await Promise.all(rules.map((rule) => publish({ rule })));
  await enter('ada', direction!, BULLISH);
  await enter('bo', direction!, { probabilities: { bearish: 0.6, neutral: 0.1, bullish: 0.3 } });
  await enter('ada', number!, { mean: 3.4, deviation: 0.15 });
  await enter('bo', number!, { samples: [3.1, 3.4, 3.4, 2.9, 4] });
  await enter('ada', binary!, { probability: 0.8 });
  await enter('bo', binary!, { probability: 0.5 });
  await enter('ada', category!, { probabilities: { high: 0.3, low: 0.2, mid: 0.5 } });
  expect((await api.records()).records[0]).toMatchObject({ open: 1, settled: 0, points: null, calibration: [] });
  closeAt(3.2);
  clock.set(SETTLES);
  expect(await api.settleDue()).toHaveLength(4);

  const { records, notice } = await api.records();
  expect(notice).toContain('not investment advice');
  expect(records).toMatchObject([
    { shape: 'direction', points: near(90), brier: near(0.06 / 3), accuracy: 1, rank: null, provisional: true },
    { shape: 'direction', points: near(20), brier: near(0.86 / 3), accuracy: 0 },
    { shape: 'number', forecaster: { name: 'bo' }, scaledCrps: near(1.2), accuracy: null, brier: null },
    {
      shape: 'number',
      scaledCrps: near(1.280901),
      points: { mean: expect.closeTo(41.1538, 3) },
      coverage: [{ share: 0 }, { share: 0 }, { share: 1 }],
    },
    {
      shape: 'binary',
      brier: near(0.04),
      accuracy: 1,
      ece: expect.closeTo(0.2),
      calibration: [{ bin: 8, count: 1, frequency: 1 }],
    },
    { shape: 'binary', brier: near(0.25), accuracy: 0 },
    { shape: 'category', brier: near(0.38 / 3), rankedProbability: near(0.065), accuracy: 1 },
  ]);
  const behind = (bin: number) => api.results({ forecaster: records[0]!.forecaster.id, shape: 'direction', bin });
  expect([await behind(8), await behind(5)]).toMatchObject([[{ challenge: direction, result: 'bullish' }], []]);
});

test('a rank takes 30 settled challenges, and only those after joining count as skipped', async () => {
  const { publish, enter, clock, api } = await challengeBench();
  const ids: string[] = [];
  for (let index = 0; index < 30; index++) {
    const id = await publish({
      ...MANUAL,
      title: `Question ${index}`,
      rule: { shape: 'binary' },
      ...(index === 0 && { deadline: '2026-03-01T13:00:00Z' }),
    });
    ids.push(id);
    await enter('ada', id, { probability: 0.7 });
    await enter('bo', id, { probability: 0.9 });
    if (index !== 5) await enter('cy', id, { probability: 1 });
  }
  clock.set('2026-03-01T14:00:00Z');
  await enter('newcomer', ids[1]!, { probability: 0.1 });
  clock.set(SETTLES);
  for (const id of ids) await api.settleByHand({ id, outcome: 'yes', evidence: 'Seen' });
  const { records } = await api.records();
  expect(records.map(({ forecaster, rank, settled, skipped }) => [forecaster.name, rank, settled, skipped])).toEqual([
    ['bo', 1, 30, 0],
    ['ada', 2, 30, 0],
    ['cy', null, 29, 1],
    ['newcomer', null, 1, 28],
  ]);
});
