import { expect, test } from 'vitest';
import { JOB_KINDS } from '../../../electron/api/job-kinds.ts';
import { drainRuns } from '../../../electron/forecasting/jobs/queue.ts';
import { scoreSettings } from '../../../shared/contract/scores.ts';
import { DAY, toInstant } from '../../../shared/model/time.ts';
import { fieldsOf } from '../../../shared/presentation/experiment-files/edit.ts';
import { readyMade } from '../../../shared/presentation/experiment-files/ready-made.ts';
import { addEvent, bodiesOf } from '../../support/forecasting.ts';
import { startModelServer } from '../../support/model-server.ts';
import { matchOf } from '../../support/studies.ts';
import { testWorkspace } from '../../support/workspace.ts';
import { sharing } from '../bundles/setup.ts';
import { challengeBench, SETTLES } from '../challenges/setup.ts';
import { AGENT, fileBench, LOCAL, promptOpening } from './setup.ts';

const GRID = `name: trial
forecasters:
  plain: { ${LOCAL}, price: { input: 1, output: 2 } }
  warm: { extends: plain, temperature: 1 }
prompts: [built-in, prompts/short.md]
contexts: [both, none]
maxCost: 20
compare: [[warm, plain], [short, built-in], [plain/short/both, market]]
gate: { candidate: warm/none, baseline: plain }
`;

async function gridBench() {
  const bench = await fileBench();
  bench.write('prompts/short.md', promptOpening('How likely?'));
  return bench;
}

test('a plan writes nothing and calls nobody, and the run seals and asks just what it showed', async () => {
  const { client, deps, ledger, server, open, designs } = await gridBench();
  const [file, before] = [await open(GRID), ledger.revision()];
  const { estimate, mistakes, approvals } = await client.experiments.plan(file);
  expect([mistakes, approvals, ledger.revision(), server.calls]).toEqual([[], [], before, []]);
  expect(estimate).toMatchObject({ calls: 32, sampled: 4, maxCostUsd: 20 });
  const pairs = (all: { candidate: string; baseline: string }[]) =>
    all.map((one) => `${one.candidate} ${one.baseline}`);
  expect(pairs(estimate!.gate)).toEqual(['warm/built-in/none plain/built-in/none', 'warm/short/none plain/short/none']);
  expect(pairs(estimate!.comparisons)).toHaveLength(4 + 4 + 1);
  expect(pairs(estimate!.comparisons)).toContain('warm/short/none warm/built-in/none');

  await expect(client.experiments.start({ ...file, plan: 'another' })).rejects.toThrow(
    'has changed since it was shown',
  );
  expect(ledger.revision()).toBe(before);
  const { run } = await client.experiments.start({ ...file, plan: estimate!.plan });
  expect(designs()).toMatchObject([{ name: 'trial', comparisons: estimate!.comparisons, gate: estimate!.gate }]);
  expect([designs()[0]!.rounds.length, run!.total, server.calls.length]).toEqual([4, 32, 0]);
  const saved = (await client.experiments.plan(file)).estimate!;
  expect(saved.costUsd).toEqual(estimate!.costUsd);
  await drainRuns(deps, { kinds: JOB_KINDS });
  expect(server.calls.filter(({ prompt }) => prompt.startsWith('How likely?'))).toHaveLength(16);
  const { grid } = (await client.studies.results({ name: 'trial' })) as any;
  const losses = grid.slice(0, 4).map(({ arm, loss }: any) => [arm, Number(loss.mean.toFixed(4))]);
  expect(losses).toEqual([
    ['plain/built-in/both', 0.04],
    ['plain/built-in/none', 0.25],
    ['plain/short/both', 0.16],
    ['plain/short/none', 0.16],
  ]);
  expect(await client.experiments.list()).toMatchObject([{ name: 'trial', study: null, events: 4, maxCostUsd: 20 }]);
  expect(await client.studies.list()).toEqual([]);
});

test('an answer is bought once, serves every experiment and run, and is on the leaderboard; a repeat is not', async () => {
  const { client, server, run, write, designs } = await gridBench();
  await run(GRID);
  expect(await run(`# A comment is no new design.\n${GRID.replace('20', '30')}`)).toBeNull();
  expect(designs()).toHaveLength(1);
  write('other/same.txt', `\uFEFF${promptOpening('How likely?').replaceAll('\n', '\r\n')}`);
  const other = 'name: other\nforecasters: [plain]\nprompts: other/same.txt\nmaxCost: 1\n';
  expect(await run(other)).toBeNull();
  expect((await client.runs.estimate({ forecasters: ['warm'], prompts: ['short.md'] })).calls).toBe(0);
  expect(server.calls).toHaveLength(32);

  expect(await run(`${other}repeats: 3`)).toMatchObject({ total: 8, state: 'finished' });
  expect(await run(`${other.replace('other', 'third')}repeats: 2`)).toBeNull();
  expect(server.calls).toHaveLength(40);
  const { rows } = await client.scores.leaderboard(scoreSettings.parse({}));
  expect(rows.filter(({ forecaster }) => forecaster !== 'market')).toHaveLength(8);
  expect((await client.prompts.list()).versions.find(({ active }) => active)!.builtIn).toBe(true);
});

test('an edited design is sealed beside the earlier one, keeps its sample, and counts as a try', async () => {
  const { client, ledger, run, plan, designs } = await fileBench(6);
  const file = (temperature: number, seed = 1) =>
    `name: trial\nevents: { limit: 4, seed: ${seed} }\nforecasters:\n  model:\n  new: { extends: model, temperature: ${temperature} }\n`;
  const tries = async () => (await client.studies.results({ name: 'trial' })).differences[0]!.tries;
  await run(file(0));
  const first = await tries();
  for (let id = 7; id < 30; id++) await addEvent(ledger, String(id));
  expect((await plan(file(1))).estimate!.warnings.join()).toContain('new design');
  expect(await run(file(1))).toMatchObject({ total: 4 });
  const [one, two] = designs();
  expect([two!.rounds, two!.replaces?.reason]).toEqual([one!.rounds, 'Its design was edited']);
  const second = await tries();
  expect(second).toBeGreaterThan(first);
  await run(file(1, 2));
  expect(designs()[2]!.rounds).not.toEqual(one!.rounds);
  expect(await tries()).toBeGreaterThan(second);
  expect(await run(file(0))).toBeNull();
});

test('another comparison of the same answers is another try, and a bundle shows every design', async () => {
  const { client, clock, run, write } = await fileBench(2);
  write('short.md', promptOpening('How likely?'));
  const tries = [];
  for (const pair of ['short, market', 'built-in, market', 'short, built-in', 'short, market']) {
    await run(`name: trial\nforecasters: model\nprompts: [built-in, short.md]\ncompare: [[${pair}]]`);
    tries.push((await client.studies.results({ name: 'trial' })).differences[0]!.tries);
  }
  // The leaderboard is one more look at each.
  expect(tries).toEqual([2 * 2, 2 * 2, 3 * 2, 3 * 2]);
  const other = testWorkspace({ clock });
  await sharing(other.client).merge(await sharing(client).send());
  expect(bodiesOf(other.ledger, 'experiment')).toHaveLength(4);
});

test('live answers are not bought again once their events have resolved', async () => {
  const { ledger, clock, run } = await fileBench(0);
  const { question } = await addEvent(ledger, '1');
  const file = 'name: trial\nforecasters: model\nevents: { status: open }';
  expect(await run(file)).toMatchObject({ counts: { done: 1 } });
  clock.advance(60_000);
  const outcomes = (['yes', 'no'] as const).map((result, at) => ({ market: `m${at}`, result }));
  await ledger.write((tx) => tx.append('resolution', { question, outcomes }));
  expect(await run(file)).toBeNull();
});

test("an arm's live and backtest answers are compared under names of their own", async () => {
  const { client, ledger, clock, run } = await fileBench(0);
  const { question } = await addEvent(ledger, '1', { takenAt: toInstant(clock.now()) });
  await run('name: early\nforecasters: model\nevents: { status: open }');
  clock.advance(400 * DAY);
  const outcomes = (['yes', 'no'] as const).map((result, at) => ({ market: `m${at}`, result }));
  await ledger.write((tx) => tx.append('resolution', { question, outcomes }));
  await run('name: trial\nforecasters: model');

  const { differences } = await client.studies.results({ name: 'trial' });
  const overall = differences.filter(({ category }) => category === null);
  expect(overall.map(({ first }) => first).sort()).toEqual(['model (backtest)', 'model (live)']);
  const query = { name: 'trial', label: 'model', provenance: null, category: null, arms: ['model (live)'] };
  expect(await client.studies.answers(query)).toHaveLength(1);
});

test('a backtest draws no event that resolved early until it was due', async () => {
  const { ledger, clock, plan } = await fileBench(1);
  const { question } = await addEvent(ledger, 'early', { scheduledClose: '2026-04-01T00:00:00.000Z' });
  const outcomes = (['yes', 'no'] as const).map((result, at) => ({ market: `m${at}`, result }));
  await ledger.write((tx) => tx.append('resolution', { question, outcomes, closedAt: '2026-02-25T00:00:00.000Z' }));
  const sampled = async () => (await plan('name: trial\nforecasters: model')).estimate!.sampled;
  expect(await sampled()).toBe(1);
  clock.set('2026-04-02T00:00:00Z');
  expect(await sampled()).toBe(2);
});

test('an experiment on settled challenges scores its arms, and enters none of them', async () => {
  const { api, client, clock, closeAt, deps, publish } = await challengeBench();
  await using server = await startModelServer(() =>
    JSON.stringify({ probabilities: { bullish: 0.8, neutral: 0.2, bearish: 0 } }),
  );
  await client.forecasters.save({ name: 'heron', settings: server.settings() });
  closeAt(1400);
  const id = await publish({ title: 'One' });
  clock.set(SETTLES);
  await api.settle({ id });
  const text = 'name: trial\nforecasters: heron\nevents: { shape: direction }\ncontexts: [both, none]';
  await client.experiments.start({ path: null, text });
  await drainRuns(deps);
  const { grid } = (await client.studies.results({ name: 'trial' })) as any;
  expect(grid.map(({ loss }: any) => loss.mean.toFixed(4))).toEqual(['0.0267', '0.0267']);
  expect((await api.records({})).records).toEqual([]);
});

test('the cap holds for all runs of an experiment, and a higher one goes on', async () => {
  const { run, server } = await fileBench();
  const file = (cap: number) =>
    `name: trial\nforecasters:\n  paid: { ${LOCAL}, callPrice: 1, concurrency: 1 }\nmaxCost: ${cap}\n`;
  expect(await run(file(2))).toMatchObject({ state: 'capped', spentUsd: 2 });
  expect(await run(file(4))).toMatchObject({ id: 1, state: 'finished', spentUsd: 4 });
  expect(await run(`${file(4)}contexts: none`)).toMatchObject({ id: 2, state: 'capped' });
  expect(server.calls).toHaveLength(4);
});

test('a run and an experiment draw the same events from the same choice', async () => {
  const { ask, client, run, server } = await fileBench(12);
  const only = { categories: ['Sports'], limit: 3, seed: 7 };
  await ask({ only });
  expect(server.calls.map(matchOf).filter((match) => match % 3 !== 0)).toHaveLength(3);
  expect(await run('name: trial\nforecasters: model\nevents: { category: Sports, limit: 3, seed: 7 }')).toBeNull();
  const calls = async (choice: object) => (await client.runs.estimate({ forecasters: ['model'], only: choice })).calls;
  expect([await calls(only), await calls({ ...only, limit: 5 }), await calls({ horizons: ['4d+'] })]).toEqual([
    0, 2, 9,
  ]);
  for (const none of [{ horizons: ['1-2d'] }, { from: '2025-06-02T00:00:00.000Z' }, { status: 'open' }])
    await expect(calls(none)).rejects.toThrow('passes these filters');
});

test('each ready-made study runs for a model and for agents, off the leaderboard, and is the study of the commands', async () => {
  const { client, run, write, save, ask } = await fileBench(2);
  write('agent.js', AGENT);
  const cast = `
  scout: { extends: model, agent: true, maxSteps: 1 }
  mine: { provider: command, command: node agent.js, uses: model, allowOpen: true }`;
  const file = (kind: any, who: string) => readyMade(kind, kind).replace(/^forecasters:.*/m, `forecasters: ${who}`);
  expect(await run(file('context', cast), { approve: true })).toMatchObject({ counts: { done: 16 } });
  expect(await run(file('elicitation', '[scout]').replace('votes: 5', 'votes: 2'))).toMatchObject({
    counts: { done: 10 },
  });
  expect(await run(file('recall', '[scout, mine]'))).toMatchObject({ counts: { done: 4 } });
  expect(
    (await client.scores.leaderboard(scoreSettings.parse({}))).rows.map(({ forecaster }) => forecaster),
  ).not.toContain('scout');
  expect((await save({ kind: 'context', forecasters: ['scout', 'mine'] })).name).toBe('context');
  await ask({ forecasters: ['scout', 'mine'] });
  const judged = fieldsOf(file('judge', '[scout, mine]'))!.with([[['judge'], 'model']]);
  expect(await run(judged)).toMatchObject({ counts: { done: 4 } });
  expect((await client.studies.list()).map(({ name }) => name)).toEqual(['judge', 'recall', 'elicitation', 'context']);
});

test.each([
  { kind: 'context', events: 3, seed: 5, categories: ['Sports'] },
  { kind: 'elicitation', mode: 'none', votes: 0, rewordings: false },
  { kind: 'recall', to: '2025-06-30T00:00:00.000Z' },
])('a study that the commands defined goes on from its file: $kind', async (definition) => {
  const { client, save, designs } = await fileBench();
  const { name } = await save(definition, { maxCostUsd: 3 });
  const { calls } = await client.studies.remaining({ name });
  const { estimate } = await client.experiments.start(await client.experiments.file({ name }));
  expect([estimate.calls, estimate.maxCostUsd, designs().length]).toEqual([calls, 3, 1]);
});

test('a file is not saved over one that has changed since it was opened', async () => {
  const { client, open, write } = await fileBench(0);
  const { path, text: was } = await open('name: a\r\n');
  await client.experiments.write({ path: path!, text: 'name: b\n', was });
  expect((await client.experiments.open({ path: path! })).text).toBe('name: b\r\n');
  await expect(client.experiments.write({ path: path!, text: 'name: c\n', was })).rejects.toThrow('has changed');
  await expect(client.experiments.open({ path: write('.env', 'KEY=1') })).rejects.toThrow('ends in .yaml');
});
