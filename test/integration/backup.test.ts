import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { follow } from '../../shared/contract/progress.ts';
import { runCli } from '../support/cli.ts';
import { addEvent } from '../support/forecasting.ts';
import { manualClock, tempDirectory, testWorkspace } from '../support/workspace.ts';

test('a backup taken while another process writes is whole, has the key, and opens as a workspace', async () => {
  const { ledger, directory } = testWorkspace();
  mkdirSync(join(directory, 'workers'), { recursive: true });
  writeFileSync(join(directory, 'workers', 'lock'), '');
  await addEvent(ledger, 'first');
  const copy = join(tempDirectory(), 'copy');
  const running = runCli(directory, ['backup', copy, '--json']);
  for (let index = 0; !(await Promise.race([running, sleep(10)])); index++) await addEvent(ledger, String(index));
  const { entries, root } = (await running).json();
  expect(readdirSync(copy).sort()).toEqual(['identity.pem', 'ledger.sqlite']);
  expect(readFileSync(join(copy, 'identity.pem'))).toEqual(readFileSync(join(directory, 'identity.pem')));
  if (process.platform !== 'win32') expect(statSync(join(copy, 'identity.pem')).mode & 0o777).toBe(0o600);
  // An event is three entries in one transaction.
  expect([entries > 0, entries % 3]).toEqual([true, 0]);
  expect(await follow(testWorkspace({}, copy).client.workspace.verify())).toMatchObject({ ok: true, entries, root });
}, 60_000);

test('a backup never overwrites', async () => {
  const { client, directory } = testWorkspace({ clock: manualClock() });
  const [first, second] = [await follow(client.backup.make({})), await follow(client.backup.make({}))];
  expect(second.directory).not.toBe(first.directory);
  for (const taken of [first.directory, directory])
    await expect(follow(client.backup.make({ directory: taken }))).rejects.toThrow(/never overwrites/);
});

test('a copy that does not verify is not passed off as a backup', async () => {
  const { client, ledger } = testWorkspace();
  await addEvent(ledger, 'first');
  await ledger.write((tx) => tx.run("UPDATE events SET title = 'Changed'"));
  const inside = tempDirectory();
  await expect(follow(client.backup.make({ inside }))).rejects.toThrow(/does not verify.*events table/);
  expect(readdirSync(inside)).toEqual([]);
});
