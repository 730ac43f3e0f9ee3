import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runInline } from '../../../electron/api/features.ts';
import { takePass } from '../../../electron/platform/scheduler/scheduler.ts';
import { backupService } from '../../../electron/platform/workspace/scheduled-backups.ts';
import { healthOf } from '../../../electron/today/attention/health.ts';
import { attentionService } from '../../../electron/today/attention/service.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY } from '../../../shared/model/time.ts';
import { manualClock, tempDirectory, testWorkspace } from '../../support/workspace.ts';

const nameOn = (day: string) => `reckoner-backup-2026-03-${day}T12-00-00Z`;

function bench(folder = join(tempDirectory(), 'backups')) {
  const clock = manualClock();
  const workspace = testWorkspace({ clock });
  const notices: string[] = [];
  const context = { signal: new AbortController().signal, notify: ({ title }: any) => void notices.push(title) };
  const service = backupService(workspace.deps, runInline, { folder, everyMs: DAY, keep: 2 });
  async function passOn(...days: string[]) {
    for (const day of days) {
      clock.set(`2026-03-${day}T12:00:00Z`);
      await takePass(workspace.deps, service, context);
    }
  }
  return { ...workspace, clock, folder, notices, context, passOn, held: () => readdirSync(folder).sort() };
}

test('a backup is made each day and after downtime, the last are kept, and one restores', async () => {
  const { passOn, held, client, folder, clock, ledger } = bench();
  await client.agents.add({ name: 'Kept' });
  await passOn('01', '01');
  expect(held()).toEqual([nameOn('01')]);
  await passOn('02', '09');
  expect(held()).toEqual([nameOn('02'), nameOn('09')]);

  const copy = tempDirectory();
  cpSync(join(folder, nameOn('09')), copy, { recursive: true });
  const restored = testWorkspace({ clock }, copy);
  expect(restored.ledger.author).toBe(ledger.author);
  expect(await restored.client.agents.list()).toEqual(await client.agents.list());
  expect(await follow(restored.client.workspace.verify())).toMatchObject({ ok: true });
});

test('only its own untouched backups are removed', async () => {
  const { passOn, held, client, folder, clock } = bench();
  await follow(client.backup.make({ inside: folder }));
  await bench(folder).passOn('02');
  mkdirSync(join(folder, 'photos'));
  await passOn('03', '04');
  cpSync(join(folder, nameOn('03')), join(folder, 'saved'), { recursive: true, preserveTimestamps: true });
  const used = testWorkspace({ clock }, join(folder, nameOn('04')));
  await used.client.agents.add({ name: 'New' });
  used.ledger.close();
  await passOn('05', '06', '07');
  expect(held()).toEqual(['photos', ...['01', '02', '04', '06', '07'].map(nameOn), 'saved']);
});

test('a backup that fails its check removes no older one, is told once, and fails the health check', async () => {
  const { passOn, held, directory, notices, deps, context } = bench();
  await passOn('01', '02');
  const key = join(directory, 'identity.pem');
  cpSync(key, `${key}.good`);
  writeFileSync(key, 'damaged');
  await passOn('03', '04');
  await attentionService(deps).pass(context);
  expect([held(), healthOf(deps).state]).toEqual([[nameOn('01'), nameOn('02')], 'failing']);
  expect(notices).toEqual(['Backed up', 'Backed up', 'Backups are held up']);
  rmSync(key);
  cpSync(`${key}.good`, key);
  await passOn('05');
  expect(held()).toEqual([nameOn('02'), nameOn('05')]);
});
