import { expect, test } from 'vitest';
import { JOB_KINDS } from '../../../electron/api/job-kinds.ts';
import { drainRuns } from '../../../electron/forecasting/jobs/queue.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { modelBench } from '../../support/forecasting.ts';
import type { Script } from '../../support/model-server.ts';
import { DEADLINE, DRAFT, MANUAL } from './setup.ts';

async function asking(script: Script, rule: Rule) {
  const bench = await modelBench(script, { events: 0 });
  const api = bench.client.challenges;
  const { id } = await api.publish({ draft: { ...DRAFT, ...MANUAL, rule } });
  const run = async () => {
    const started = await api.ask({ forecasters: ['model'] });
    await drainRuns(bench.deps, { kinds: JOB_KINDS });
    await api.unseal({ id });
    return { jobs: (await bench.client.runs.get({ id: started.run!.id })).jobs, ...(await api.get({ id })) };
  };
  return { ...bench, api, id, run };
}

const STATED = { bullish: 0.5, neutral: 0.2, bearish: 0.3 };
const NOTES = {
  rationale: 'Because',
  assumptions: ['Calm'],
  base_rate: { probability: 0.4, reference_class: 'Weeks' },
};

test.each<[Rule, object]>([
  [DRAFT.rule, { probabilities: STATED }],
  [
    { shape: 'number', scale: 1 },
    { mean: -12.5, deviation: 3 },
  ],
  [{ shape: 'binary' }, { probability: 0.35 }],
  [{ shape: 'category', categories: ['红', 'blue'], ordered: false }, { probabilities: { 红: 0.25, blue: 0.75 } }],
])('a model answers %j through the run queue, once, without seeing another answer', async (rule, answer: any) => {
  const { run, api, id, server } = await asking(
    () => `\`\`\`json\n${JSON.stringify({ ...NOTES, ...answer })}\n\`\`\``,
    rule,
  );
  await api.submit({ challenge: id, name: 'Me', answer, rationale: 'My secret' });
  expect((await run()).submissions[1]).toMatchObject({
    forecaster: { name: 'model', type: 'model' },
    answer,
    rationale: 'Because',
    assumptions: ['Calm'],
    baseRate: { probability: 0.4, referenceClass: 'Weeks' },
    attempts: [expect.any(String)],
  });
  expect(await api.ask({ forecasters: ['model'] })).toMatchObject({ run: null, estimate: { alreadyAnswered: 1 } });
  expect(server.requests.map(({ body }) => [body.includes('Which way?'), body.includes('My secret')])).toEqual([
    [true, false],
  ]);
});

test.each<[Rule, string, string]>([
  [DRAFT.rule, '{"probabilities": {"bullish": 0.9, "neutral": 0.5, "bearish": 0.1}}', 'add up to 1'],
  [{ shape: 'number', scale: 1 }, '{"mean": "150k", "deviation": 3}', 'not one plain number'],
  [{ shape: 'number', scale: 1 }, '{"mean": 150,000, "deviation": 3}', 'no whole JSON object'],
  [{ shape: 'number', scale: 1 }, '{"mean": 4, "deviation": 0}', 'above 0'],
])('a doubtful reply gets one repair and is then a failure, never a guess: %j %s', async (rule, reply, error) => {
  const { run, server } = await asking(() => reply, rule);
  expect(await run()).toMatchObject({
    submissions: [],
    jobs: [{ state: 'failed', error: expect.stringContaining(error) }],
  });
  expect(server.requests).toHaveLength(2);
});

test('a reply that arrives after the deadline is late', async () => {
  const bench = await asking(
    () => {
      bench.clock.set(DEADLINE);
      return '{"probability": 0.5}';
    },
    { shape: 'binary' },
  );
  expect((await bench.run()).submissions).toMatchObject([{ status: 'late' }]);
});
