import { expect, test } from 'vitest';
import { drainRuns } from '../../../electron/forecasting/jobs/queue.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { gradeRecall } from '../../../shared/scoring/recall.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { matchOf, studyScript } from '../../support/studies.ts';
import { overall, rounded, studyBench } from './setup.ts';

test.each([
  ['y n n', 'y n n', 'right'],
  ['y ? ?', 'y n n', 'right'],
  ['y y n', 'y v n', 'right'],
  ['n n n', 'n n n', 'right'],
  ['? n n', 'y n n', 'wrong'],
  ['y y n', 'y n n', 'wrong'],
  ['n ? ?', 'n n n', 'wrong'],
  ['? ? ?', 'y n n', 'unrecognised'],
  ['y n n', 'v v v', null],
])('a claim of %s against %s is graded %s', (claimed, actual, grade) => {
  const outcomes = (text: string) =>
    text.split(' ').flatMap((letter, index): any => {
      const result = { y: 'yes', n: 'no', v: 'void' }[letter];
      return result ? { market: `m${index}`, result } : [];
    });
  expect(gradeRecall(outcomes(claimed), outcomes(actual))).toBe(grade);
});

test('a recall study grades by category, and sends no price, source or outcome', async () => {
  const { study, server, client } = await studyBench(20);
  const { scores } = await study({ kind: 'recall' });
  expect(
    scores.map((row: any) => [
      row.category,
      ...[row.right, row.wrong, row.unrecognised].map(({ mean }) => rounded(mean * row.right.events)),
    ]),
  ).toEqual([
    [null, 10, 5, 5],
    ['Politics', 3, 2, 1],
    ['Sports', 7, 3, 4],
  ]);
  // The winners differ, so prompts that are alike but for the number cannot hold the outcome.
  expect(new Set(server.calls.map(({ prompt }) => prompt.replace(/match \d+/, ''))).size).toBe(2);
  expect(server.calls[0]!.prompt).not.toMatch(/0\.51|Both sides|2025-06-07/);
  expect(await follow(await client.workspace.verify())).toMatchObject({ ok: true });
});

test('a share of 0 or 1 is not given as certain', async () => {
  const { scores } = await (await studyBench(10)).study({ kind: 'recall' });
  // Clopper and Pearson's bound for 10 of 10.
  expect(scores[0]).toMatchObject({
    right: { interval: [expect.closeTo(0.6915, 4), 1] },
    wrong: { interval: [0, expect.closeTo(0.3085, 4)] },
  });
});

test('a backtest is flagged where that model recalled the outcome rightly, even after its settings change', async () => {
  const { study, ask, addModel, client, server } = await studyBench(12);
  await addModel('wren');
  await study({ kind: 'recall' });
  await client.forecasters.save({ name: 'model', settings: server.settings(undefined, { temperature: 0.5 }) });
  await ask({ forecasters: ['model', 'wren'] });
  const { rows } = await client.scores.leaderboard({});
  expect(Object.fromEntries(rows.map(({ forecaster, flags }) => [forecaster, flags.recalled ?? 0]))).toEqual({
    model: 10,
    wren: 0,
    market: 0,
  });
  const flagged = async (event: string) =>
    (await client.events.get({ event })).forecasts.filter(({ flags }) => flags.includes('recalled')).length;
  expect([await flagged('league:1'), await flagged('league:11')]).toEqual([1, 0]);
});

test('two files on one private server are two models, and only the one that recalled is flagged', async () => {
  const { study, ask, client, server } = await studyBench(2);
  const files = { one: '/models/a.gguf', again: '/models/a.gguf', other: '/models/b.gguf' };
  for (const [name, model] of Object.entries(files))
    await client.forecasters.save({ name, settings: server.settings(undefined, { model }) });
  await study({ kind: 'recall', forecasters: ['one'] });
  await ask({ forecasters: Object.keys(files) });
  const { rows } = await client.scores.leaderboard({});
  expect(rows.flatMap(({ forecaster, flags }) => (flags.recalled ? forecaster : [])).sort()).toEqual(['again', 'one']);
});

test("a judge scores five dimensions, told neither the forecaster's name nor the outcome", async () => {
  const { study, ask, addModel, server } = await studyBench(30);
  for (const name of ['heron', 'wren']) await addModel(name);
  await ask({ forecasters: ['heron', 'wren'] });
  server.calls.length = 0;
  const { scores, differences, judge } = await study({ kind: 'judge', judge: 'model', forecasters: ['heron', 'wren'] });
  expect(judge).toBe('model');
  expect(overall(scores).map((row) => [row.label, row.dimensions.synthesis.mean, rounded(row.overall.mean)])).toEqual([
    ['heron', 5, 3.6],
    ['wren', 1.5, 2.9],
  ]);
  expect(overall(differences)).toMatchObject([
    { first: 'heron', second: 'wren', difference: { mean: expect.closeTo(0.7) }, finding: 'higher' },
  ]);
  const prompts = server.calls.map(({ prompt }) => prompt).join('\n');
  expect(prompts).toContain('As [the forecaster], I go by form');
  expect(prompts).toContain('Both sides are fit.');
  expect(prompts).not.toMatch(/heron|wren|2025-06-07/i);
});

test('an unusable assessment gets one repair and then fails, with every call kept and no score made up', async () => {
  const { save, resume, ask, addModel, ledger, client } = await studyBench(2, (request) => {
    const isBad = request.prompt.includes('"scores"') && (matchOf(request) === 1 || !request.isRepair);
    return isBad ? studyScript(request).replace('"evidence":3', '"evidence":7') : studyScript(request);
  });
  await addModel('heron');
  await ask({ forecasters: ['heron'] });
  const { name } = await save({ kind: 'judge', judge: 'model', forecasters: ['heron'] });
  const { jobs } = (await resume(name))!;
  expect(jobs).toMatchObject([
    {
      state: 'failed',
      event: 'league:1',
      mode: null,
      error: 'The score for "evidence" must be a whole number from 1 to 5.',
    },
    { state: 'done' },
  ]);
  expect(jobs.map(({ attempts }) => attempts.length)).toEqual([2, 2]);
  expect(bodiesOf(ledger, 'assessment')).toMatchObject([{ attempts: jobs[1]!.attempts }]);
  expect((await client.studies.results({ name })).caveats).toEqual(['Left out for want of a score: 1 rationale.']);
});

test('assessments wait out a Retry-After, keep to the cap, and are left alone by a worker that lacks their kind', async () => {
  let calls = 0;
  const { save, resume, client, deps, clock, server } = await studyBench(
    3,
    (request) => (++calls === 1 ? { status: 429, headers: { 'retry-after': '90' }, body: {} } : studyScript(request)),
    { concurrency: 1, price: { inputPerMillion: 0, outputPerMillion: 0, perCall: 1 } },
  );
  const { name } = await save({ kind: 'recall' }, { maxCostUsd: 2 });
  await client.studies.start({ name });
  await drainRuns(deps);
  expect(server.calls).toEqual([]);
  const began = clock.now();
  expect((await resume(name))!.run).toMatchObject({ state: 'capped', spentUsd: 2, counts: { done: 2, queued: 1 } });
  expect(clock.now() - began).toBeGreaterThanOrEqual(90_000);
  expect(await client.studies.remaining({ name })).toMatchObject({
    calls: 1,
    alreadyAnswered: 2,
    costUsd: { low: 1, high: 2 },
  });
  expect((await resume(name, null))!.run).toMatchObject({ id: 1, state: 'finished' });
});
