import { afterAll, beforeAll, expect, test } from 'vitest';
import { drainRuns } from '../../electron/forecasting/jobs/queue.ts';
import { follow } from '../../shared/contract/progress.ts';
import { bodiesOf } from '../support/forecasting.ts';
import { hasRealData, realData } from '../support/real-data.ts';
import { testWorkspace } from '../support/workspace.ts';
import { startLlama } from './server.ts';

let llama: Awaited<ReturnType<typeof startLlama>> | undefined;

beforeAll(async () => {
  if (!hasRealData) throw new Error('Set RECKONER_TEST_DATA to the folder with the subset and random-weights.gguf.');
  llama = await startLlama(realData('random-weights.gguf'), 4096);
});
afterAll(() => llama?.stop());

async function forecast(structuredOutput: boolean, pick: (markets: number) => boolean, count: number) {
  const { client, deps, ledger } = testWorkspace();
  await follow(client.imports.run({ path: realData('prophet-arena/subset_data_100.csv') }));
  const settings = {
    provider: 'openai-compatible',
    baseUrl: `${llama!.url}/v1`,
    model: 'random',
    structuredOutput,
  } as const;
  const maxOutputTokens = structuredOutput ? undefined : 100;
  await client.forecasters.save({ name: 'llama', settings: { ...settings, maxOutputTokens }, concurrency: 1 });
  const questions = bodiesOf(ledger, 'question').filter(({ markets }) => pick(markets.length));
  const events = questions.slice(0, count).map(({ event }) => event);
  const { run } = await client.runs.start({ forecasters: ['llama'], events });
  await drainRuns(deps);
  const result = await client.runs.get({ id: run!.id });
  const attempts = bodiesOf(ledger, 'attempt');
  console.table(
    attempts.map(({ purpose, inputTokens, outputTokens, error }) => ({
      purpose,
      inputTokens,
      outputTokens,
      error: error?.slice(0, 70),
    })),
  );
  expect((await follow(client.workspace.verify())).ok).toBe(true);
  return { ...result, attempts, forecasts: bodiesOf(ledger, 'forecast') };
}

test('real subset events are forecast through llama-server, with sources cut to its window', async () => {
  const { run, forecasts } = await forecast(true, (markets) => markets <= 5, 5);
  expect(run.counts).toMatchObject({ done: 5, failed: 0 });
  expect(forecasts.flatMap(({ probabilities }) => probabilities)).not.toContain(null);
  expect(forecasts.some(({ shown }) => shown)).toBe(true);
});

test('without a schema the random model talks nonsense, which is a failure and never a forecast', async () => {
  const { run, forecasts, attempts } = await forecast(false, (markets) => markets <= 5, 1);
  expect(run.counts.failed).toBe(1);
  expect(attempts.at(-1)).toMatchObject({ purpose: 'repair', reply: expect.any(String) });
  expect(forecasts).toEqual([]);
});

test('a real event whose 156 markets pass the window fails and says so', async () => {
  const { jobs } = await forecast(true, (markets) => markets === 156, 1);
  expect(jobs).toMatchObject([{ state: 'failed', error: expect.stringMatching(/does not fit.*4,096/) }]);
});
