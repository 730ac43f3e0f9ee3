import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { PATH } from '../commands/setup.ts';
import { AGENT, fileBench, promptOpening } from './setup.ts';

const EXAMPLE = /```yaml\n([^]*?)```/
  .exec(readFileSync('docs/reference/experiments.md', 'utf8'))![1]!
  .replace('kalshi', 'league');

test("the manual's example is refused by line, planned, approved, run and gated", async () => {
  const { client, directory, server, write } = await fileBench(3);
  const env = { PATH, OPENAI_API_KEY: 'sk-secret-2718' };
  const file = write('trial.yaml', EXAMPLE);
  const run = (...more: string[]) => runCli(directory, ['experiment', 'run', file, ...more], env);
  write('prompts/short.md', promptOpening('How likely?'));
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${file}:7: error: There is no prompt`),
  });
  write('prompts/base-rates.md', promptOpening('Start from a base rate.'));
  const { estimate, approvals, mistakes } = await client.experiments.plan(
    await client.experiments.open({ path: file }),
  );
  expect([mistakes, approvals.length, estimate!.arms.length, estimate!.gate.length]).toEqual([[], 1, 10, 4]);

  // Only the address and the interpreter differ from here on.
  const local = EXAMPLE.replace('model: M,', 'model: M, baseUrl: $URL, keyEnv: OPENAI_API_KEY,');
  write('agent.js', AGENT);
  write('trial.yaml', local.replace('python3 agent.py', 'node agent.js, allowOpen: true'));
  const refused = await run();
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/:4: needs approval: Send[^]*:6: needs approval: Run/),
  });
  expect([server.calls, await client.experiments.list()]).toEqual([[], []]);
  const done = await run('--approve', '--json');
  expect([done.code, done.json().run.counts.done, done.json().gate.status]).toEqual([0, 10, 'passed']);
  expect((await run('--dry-run')).stdout).toMatch(/10 arms[^]*0 calls on 0 rounds, 10 already answered/);
}, 120_000);

test('forecast asks with a prompt from a file, about a limited draw of the chosen events', async () => {
  const { directory, server, write } = await fileBench(9);
  const prompt = write('short.md', promptOpening('How likely?'));
  const line = [
    'forecast',
    '--forecaster',
    'model',
    '--prompt',
    prompt,
    'built-in',
    '--category',
    'Politics',
    '--limit',
    '2',
  ];
  expect((await runCli(directory, line)).code).toBe(0);
  const asked = server.calls.map(({ prompt: text }) =>
    [text.startsWith('How likely?'), text.includes('Politics')].join(),
  );
  expect(asked.sort()).toEqual(['false,true', 'false,true', 'true,true', 'true,true']);
}, 60_000);
