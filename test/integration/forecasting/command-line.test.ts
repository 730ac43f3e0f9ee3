import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'shlex';
import { expect, onTestFinished, test, vi } from 'vitest';
import { follow } from '../../../shared/contract/progress.ts';
import { MAIN, runCli, startCli } from '../../support/cli.ts';
import { modelBench } from '../../support/forecasting.ts';
import { answerFor } from '../../support/model-server.ts';

const FORECAST = ['forecast', '--forecaster', 'model', '--json'];
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000 });

function startForecast(directory: string, ...args: string[]) {
  const child = startCli(directory, [...FORECAST, ...args]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, exit: once(child, 'exit') };
}

test('a run that is killed twice goes on, asks for no stored reply again and carries its spend', async () => {
  const answered: string[] = [];
  let allowance = 0;
  const { client, directory, forecasts, server } = await modelBench(
    (request) => {
      if (allowance-- <= 0) return undefined;
      answered.push(`${/match \d/.exec(request.prompt)?.[0]} ${request.isRepair}`);
      return request.isRepair ? answerFor(request) : 'Hmm';
    },
    {
      events: 2,
      concurrency: 1,
      price: { inputPerMillion: 0, outputPerMillion: 1000 },
      settings: { maxOutputTokens: 1000, samples: 2 },
    },
  );
  // The first kill falls between a reply and its repair, and the second between two samples.
  for (const calls of [2, 4]) {
    allowance = 1;
    const { child, exit } = startForecast(directory, '--max-cost', '9');
    await until(() => expect(server.calls).toHaveLength(calls));
    child.kill('SIGKILL');
    await exit;
  }
  allowance = Infinity;
  const last = await runCli(directory, [...FORECAST, '--max-cost', '9']);
  expect(last.code).toBe(0);
  expect(last.json().run).toMatchObject({
    id: 1,
    state: 'finished',
    calls: 10,
    assumedUsd: 2,
    spentUsd: expect.closeTo(2.8),
  });
  expect(answered).toEqual([1, 1, 2, 2].flatMap((match) => [`match ${match} false`, `match ${match} true`]));
  expect(forecasts().filter(({ members }) => members)).toHaveLength(2);
  expect((await follow(client.workspace.verify())).ok).toBe(true);
});

test('two processes share a run without sharing a job, and one takes over when the other dies', async () => {
  let isOpen = false;
  const { client, directory, forecasts, ledger, server } = await modelBench(
    (request) => (isOpen ? answerFor(request) : undefined),
    {
      events: 12,
      concurrency: 2,
    },
  );
  const first = startForecast(directory);
  await until(() => expect(server.calls).toHaveLength(2));
  const second = startForecast(directory);
  await once(second.child.stderr, 'data');
  // Stopped, the first can take no new job, but it is alive and so keeps the two that it has.
  await ledger.write(() => first.child.kill('SIGSTOP'));
  isOpen = true;
  await client.forecasters.save({ name: 'model', settings: server.settings(), concurrency: 4 });
  await until(() => expect(forecasts()).toHaveLength(10));
  expect(new Set(server.calls.map(({ prompt }) => prompt)).size).toBe(12);
  expect(server.calls).toHaveLength(12);
  first.child.kill('SIGKILL');
  expect(await second.exit).toEqual([0, null]);
  expect(new Set(forecasts().map(({ round }) => round)).size).toBe(12);
  expect(server.calls).toHaveLength(14);
});

test.each(['SIGINT', 'SIGHUP'] as const)('%s pauses the run', async (signal) => {
  const { client, directory, server } = await modelBench(() => undefined);
  const { child, exit } = startForecast(directory);
  await until(() => expect(server.calls).toHaveLength(1));
  child.kill(signal);
  expect(await exit).toEqual([1, null]);
  expect(await client.runs.list()).toMatchObject([{ state: 'paused', counts: { queued: 1 } }]);
});

test('a suspended command holds up no other, and loses none of its calls', async () => {
  const first = Promise.withResolvers<void>();
  const { client, directory, forecasts, server } = await modelBench(
    async (request) => {
      if (server.calls.length === 1) await first.promise;
      return answerFor(request);
    },
    { events: 3, concurrency: 1 },
  );
  const { child, exit } = startForecast(directory);
  await until(() => expect(server.calls).toHaveLength(1));
  child.kill('SIGTSTP');
  await until(async () => expect((await client.runs.list())[0]!.note).toContain('suspended'));
  const other = await runCli(directory, [...FORECAST, '--event', '1', '2', '3']);
  expect(other.stderr).toContain('3 calls');
  expect(other.json().run).toMatchObject({
    counts: { done: 2, queued: 1 },
    note: expect.stringContaining('suspended'),
  });
  first.resolve();
  child.kill('SIGCONT');
  expect(await exit).toEqual([0, null]);
  expect([server.calls.length, forecasts().length]).toEqual([3, 3]);
});

test('a repeated command says that it continues, and keeps its cap and its plan', async () => {
  const price = { inputPerMillion: 0, outputPerMillion: 0, perCall: 1 };
  const { ask, directory, server } = await modelBench(undefined, { events: 3, price });
  await ask({ maxCostUsd: 1 });
  const repeated = await runCli(directory, FORECAST);
  expect(repeated.stderr).toContain('continues run 1. Spent so far: $1.00. Its cap of $1.00');
  const uncapped = [...FORECAST, '--max-cost', 'none', '--plan'];
  expect((await runCli(directory, [...uncapped, 'another'])).stderr).toContain('has changed');
  expect(server.calls).toHaveLength(1);
  expect((await runCli(directory, [...uncapped, repeated.json().estimate.plan])).code).toBe(0);
  expect(server.calls).toHaveLength(3);
});

test.runIf(process.platform === 'linux')('at a terminal, a paid run with no cap waits for a yes', async () => {
  const price = { inputPerMillion: 0, outputPerMillion: 0, perCall: 1 };
  const { directory, server } = await modelBench(undefined, { events: 3, price });
  async function answering(reply: string) {
    const line = join([process.execPath, MAIN, ...FORECAST.filter((word) => word !== '--json')]);
    const env = { PATH: process.env.PATH, RECKONER_HOME: directory, RECKONER_WORKSPACE: directory };
    const terminal = spawn('script', ['--quiet', '--return', '--command', line, '/dev/null'], { env });
    let shown = '';
    terminal.stdout.on('data', (chunk) => (shown += chunk));
    await until(() => expect(shown).toMatch(/3 calls.*Cost: \$3\.00[^]*Start with no cap\?/));
    terminal.stdin.write(reply);
    return [(await once(terminal, 'exit'))[0], server.calls.length];
  }
  expect(await answering('\n')).toEqual([1, 0]);
  expect(await answering('y\n')).toEqual([0, 3]);
});

test('a model is added, priced in a dry run, asked, and asked again only where it failed', async () => {
  let isBroken = true;
  const { directory, server } = await modelBench(
    (request) => (isBroken && request.prompt.includes('match 2') ? 'No idea' : answerFor(request)),
    { events: 2 },
  );
  const cli = (line: string) => runCli(directory, line.split(' '), { MY_KEY: 'a-made-up-key' });
  const add = `forecasters add m --provider anthropic --base-url ${server.url}/v1 --model x --key-env MY_KEY`;
  expect(await cli(`${add} --cutoff 2025-01-31 --input-price 3 --output-price 15`)).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect((await cli('forecast --forecaster m --dry-run')).stdout).toMatch(/2 calls on 2 rounds.*\$0\.\d+ to \$0\.\d+/);
  expect(server.calls).toEqual([]);
  const failed = await cli('forecast --forecaster m --json');
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('failed: m on league:2') });
  expect(failed.json().run.counts).toMatchObject({ done: 1, failed: 1 });
  isBroken = false;
  expect(await cli('forecast --forecaster m')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 done') });
  expect(server.calls).toHaveLength(4);
  expect((await cli('forecast --forecaster m --max-cost lots')).code).toBe(2);
});
