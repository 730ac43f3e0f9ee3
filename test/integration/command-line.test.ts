import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { tempDirectory } from '../support/workspace.ts';

test('the demo fills only an empty workspace, as simulated, and its planted forecasters are told apart', async () => {
  const workspace = tempDirectory();
  expect((await runCli(workspace, ['demo', '--json'])).json()).toMatchObject({ events: 367, forecasters: 8 });
  expect(await runCli(workspace, ['demo'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('only an empty workspace'),
  });
  const { rows } = (await runCli(workspace, ['score', '--json'])).json();
  expect(new Set(rows.map((row: any) => row.provenance))).toEqual(new Set(['simulated']));
  expect(Object.fromEntries(rows.map((row: any) => [row.forecaster, row.verdict]))).toMatchObject({
    'Sim Sharp': 'better',
    'Sim Noisy': 'worse',
  });
});

test('verify exits 1 and names the entry that was changed, and markup in names never reaches the terminal', async () => {
  const workspace = tempDirectory();
  const file = join(workspace, 'table.csv');
  writeFileSync(file, 'event,forecaster,probability,outcome\nrain,Ada\u001B[31m,0.7,yes\n');
  await runCli(workspace, ['import', file]);
  const { stdout } = await runCli(workspace, ['score']);
  expect(stdout).toContain('0.0900');
  expect(stdout).not.toContain('\u001B');
  new Database(join(workspace, 'ledger.sqlite'))
    .exec("DROP TRIGGER entries_no_update; UPDATE entries SET body = replace(body, '0.7', '0.9')")
    .close();
  expect(await runCli(workspace, ['verify'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Entry \d+ \(forecast\) does not match its hash/),
  });
});

test.each([
  [['score', '--min-lead', 'soon'], 2, /3h/],
  [['score', '--baseline', 'last'], 2, /normalized/],
  [['nonsense'], 2, /unknown command/],
  [['score', '--forecaster', 'nobody'], 1, /no forecaster "nobody"/],
  [['verify'], 1, /no workspace/],
])('%j exits %i with a message and no stack trace', async (args, code, message) => {
  const result = await runCli(tempDirectory(), args);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('several processes can create and write one workspace at once', async () => {
  const [workspace, files] = [tempDirectory(), tempDirectory()];
  const results = await Promise.all(
    ['a', 'b', 'c'].map((name) => {
      writeFileSync(join(files, `${name}.csv`), 'event,probability\nrain,0.7\n');
      return runCli(workspace, ['import', join(files, `${name}.csv`)]);
    }),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect((await runCli(workspace, ['score', '--json'])).json().rows).toHaveLength(3);
  expect((await runCli(workspace, ['verify'])).code).toBe(0);
});
