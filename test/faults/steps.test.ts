import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { follow } from '../../shared/contract/progress.ts';
import { NODE_COMPILE_CACHE } from '../support/cli.ts';
import { addEvent, bodiesOf, modelBench } from '../support/forecasting.ts';
import { startSearchServer } from '../support/search-server.ts';

test('a forecaster that alternates model and tool calls is killed in each kind, and resumes at its last step', async () => {
  const stories = [
    { title: 'Reds fit', date: '2026-02-19T08:30:00Z' },
    { title: 'Reds won', date: '2026-02-21T08:30:00Z' },
  ];
  await using news = await startSearchServer({ stories });
  let hangsAfter = 1;
  const { ledger, client, server, directory, forecasts } = await modelBench(
    ({ prompt }) => {
      const searches = JSON.parse(prompt).length;
      if (searches === hangsAfter) return undefined;
      return JSON.stringify(searches < 2 ? { query: `query ${searches + 1}` } : { probability: 0.7 });
    },
    { events: 0, price: { inputPerMillion: 0, outputPerMillion: 0, perCall: 1 } },
  );
  await client.research.configure({ backEnds: ['tavily'] });
  const { round } = await addEvent(ledger, '1');
  const start = () =>
    spawn(process.execPath, [join(import.meta.dirname, 'tool-loop.ts'), directory, round], {
      env: { ...news.env, ...news.keys, NODE_COMPILE_CACHE },
      stdio: 'inherit',
    });
  const killOnce = async (check: () => void) => {
    const child = start();
    await vi.waitFor(check, { timeout: 60_000 }).finally(() => child.kill('SIGKILL'));
    await once(child, 'exit');
  };

  await killOnce(() => expect(server.calls).toHaveLength(2));
  hangsAfter = -1;
  news.answer('tavily', 'hang');
  await killOnce(() => expect(news.calls).toHaveLength(2));
  news.recover();
  expect(await once(start(), 'exit')).toEqual([0, null]);

  // Only the two calls that were in flight were made again.
  expect(server.calls.map(({ prompt }) => JSON.parse(prompt).length)).toEqual([0, 1, 1, 2]);
  expect(news.calls.map(({ query }) => query)).toEqual(['query 1', 'query 2', 'query 2']);
  expect(server.calls[3]!.prompt).toContain('Reds fit');
  expect(server.calls[3]!.prompt).not.toContain('Reds won');
  const [{ attempts, steps, probabilities }] = forecasts() as [any];
  expect(probabilities).toEqual([0.7, null]);
  expect(bodiesOf(ledger, 'attempt').map(({ follows }) => follows)).toEqual([undefined, ...steps]);
  expect(bodiesOf(ledger, 'step').map(({ follows }) => follows)).toEqual(attempts.slice(0, 2));
  expect(await client.runs.list()).toMatchObject([{ state: 'finished', calls: 4, spentUsd: 4, assumedUsd: 1 }]);
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
}, 120_000);
