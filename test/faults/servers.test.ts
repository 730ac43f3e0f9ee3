import type { ServerResponse } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { requestUrl } from '../../electron/platform/net/request.ts';
import { follow } from '../../shared/contract/progress.ts';
import { modelBench } from '../support/forecasting.ts';
import { startServer } from '../support/http.ts';
import { manualClock, testWorkspace } from '../support/workspace.ts';
import { flood } from './inputs.ts';

/** Never silent for long, and never finished. */
function drip(response: ServerResponse) {
  response.writeHead(200, { 'content-type': 'application/json' });
  const timer = setInterval(() => response.write(' '), 20);
  response.once('close', () => clearInterval(timer));
  return undefined;
}

test.each([
  ['floods', flood, 120, /limit of 16 MiB/],
  ['drips', drip, 1, /within 1 s/],
])(
  'a model server that %s without end fails its job by name, with the call on record',
  async (_, serve, timeoutSeconds, message) => {
    const { ask, attempts, forecasts, client } = await modelBench((_request, response) => serve(response), {
      timeoutSeconds,
    });
    const { run, jobs } = await ask();
    expect(run.counts).toMatchObject({ failed: 1 });
    expect(jobs[0]!.error).toMatch(message);
    expect(attempts().length).toBeGreaterThan(0);
    expect(forecasts()).toEqual([]);
    expect((await follow(client.workspace.verify())).ok).toBe(true);
  },
);

test.each([
  ['floods', flood, 120_000, /The venue sent more than the limit/],
  ['drips', drip, 300, /The venue did not answer within 0.3 s/],
  ['nests', () => ({ body: '['.repeat(100_000) }), 120_000, /limit of 64 for nesting/],
  ['hangs', () => undefined, 300, /The venue did not answer within 0.3 s/],
])('an outside service that %s without end is given up on by name', async (_, serve, timeoutMs, message) => {
  const server = await startServer((_request, response) => serve(response));
  onTestFinished(server.close);
  const { deps } = testWorkspace({ clock: manualClock() });
  const asked = requestUrl(deps, { name: 'The venue', gapMs: 0 }, server.url, { timeoutMs, attempts: 1 });
  await expect(asked).rejects.toThrow(message);
});
