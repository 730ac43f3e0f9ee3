import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { follow } from '../../shared/contract/progress.ts';
import { MAIN } from '../support/cli.ts';
import { addEvent } from '../support/forecasting.ts';
import { saved } from '../support/imports.ts';
import { tempDirectory, testWorkspace } from '../support/workspace.ts';
import { IS_LONG, SEED } from './form.ts';
import { tableOf } from './inputs.ts';
import { expectRefusal, runNode } from './processes.ts';

type Workspace = ReturnType<typeof testWorkspace>;
const verified = ({ client }: Workspace) => follow(client.workspace.verify());

async function closedWorkspace() {
  const workspace = testWorkspace();
  await follow(workspace.client.imports.run({ path: saved(tableOf(30)) }));
  const before = await verified(workspace);
  const board = await workspace.client.scores.leaderboard({});
  workspace.ledger.close();
  const { directory } = workspace;
  return { directory, before, board, file: join(directory, 'ledger.sqlite') };
}

function overwrite(file: string, at: number, bytes: Buffer) {
  const handle = openSync(file, 'r+');
  writeSync(handle, bytes, 0, bytes.length, at);
  closeSync(handle);
}

describe('a full disk', () => {
  test('stops an import whole, and the same import works once there is room', async () => {
    const workspace = testWorkspace();
    const { ledger, client } = workspace;
    await addEvent(ledger, 'kept');
    const before = await verified(workspace);
    const path = saved(tableOf(100));
    ledger.db.get('PRAGMA max_page_count = 1');
    await expect(follow(client.imports.run({ path }))).rejects.toThrow(/disk that holds .* is full. Nothing was lost/);
    expect(await verified(workspace)).toEqual(before);
    ledger.db.get('PRAGMA max_page_count = 1000000');
    expect(await follow(client.imports.run({ path }))).toMatchObject({ imported: true, counts: { rows: 400 } });
    expect((await verified(workspace)).ok).toBe(true);
  });

  test.skipIf(process.platform === 'win32')('that refuses a write half way is named on the command line', async () => {
    const { directory, before } = await closedWorkspace();
    const command = [process.execPath, MAIN, 'import', saved(tableOf(300, 'more')), '--workspace', directory];
    const run = spawnSync('sh', ['-c', 'ulimit -f 400 && exec "$@"', 'sh', ...command], { encoding: 'utf8', env: {} });
    expectRefusal({ ...run, code: run.status }, /may be full or over a quota. Nothing was lost/);
    expect(await verified(testWorkspace({}, directory))).toEqual(before);
  });
});

test.skipIf(process.platform === 'win32')(
  'a read-only folder is read, takes no write, and is left as it was',
  async () => {
    const { directory, before, file } = await closedWorkspace();
    const bytes = readFileSync(file);
    chmodSync(file, 0o666);
    chmodSync(directory, 0o555);
    onTestFinished(() => chmodSync(directory, 0o755));
    // Root may write anywhere, so the process becomes a plain user once it has loaded the code.
    const script = `
    const { openWorkspace } = await import(${JSON.stringify(new URL('../../electron/platform/workspace/open.ts', import.meta.url))});
    const { verifyLedger } = await import(${JSON.stringify(new URL('../../electron/ledger/verify.ts', import.meta.url))});
    openWorkspace(${JSON.stringify(tempDirectory())}).ledger.close();
    if (process.getuid() === 0) process.setuid(65534);
    const { ledger } = openWorkspace(process.argv[1]);
    console.log(JSON.stringify(verifyLedger(ledger, () => {})));
    const fs = process.getBuiltinModule('node:fs');
    fs.writeFileSync(${JSON.stringify(file)}, fs.readFileSync(${JSON.stringify(file)}));
    try {
      verifyLedger(ledger, () => {});
    } catch (error) {
      console.log(error.message);
    }
    for (const directory of process.argv.slice(1)) {
      try {
        await openWorkspace(directory).ledger.write((tx) => tx.run('DELETE FROM seen'));
      } catch (error) {
        console.log(String(error));
      }
    }`;
    const { stdout } = await runNode(['--input-type=module', '-e', script, directory, join(directory, 'new')]);
    const named = expect.stringMatching(/^UserError: Cannot write to .*ledger.sqlite .* a writable folder/);
    const changed = expect.stringContaining('since it was opened read-only');
    expect(stdout.trim().split('\n')).toEqual([JSON.stringify(before), changed, named, named]);
    expect(readdirSync(directory)).toEqual(['identity.pem', 'ledger.sqlite', 'scores.sqlite']);
    expect(readFileSync(file).equals(bytes)).toBe(true);
    chmodSync(directory, 0o755);
    expect(await verified(testWorkspace({}, directory))).toEqual(before);
  },
);

describe('a damaged file', () => {
  test('that was emptied is not taken for a new workspace', async () => {
    const { directory, file } = await closedWorkspace();
    writeFileSync(file, '');
    expect(() => testWorkspace({}, directory)).toThrow(`${file} is damaged (it is empty)`);
    expect(statSync(file).size).toBe(0);
  });

  test('that should hold the key is named, and never replaced', () => {
    const directory = tempDirectory();
    const key = join(directory, 'identity.pem');
    writeFileSync(key, '-----BEGIN PRIV');
    expect(() => testWorkspace({}, directory)).toThrow(`${key} is damaged`);
    expect(readFileSync(key, 'utf8')).toBe('-----BEGIN PRIV');
  });

  test('is named where its header or the name of a column is hit', async () => {
    const { directory, file } = await closedWorkspace();
    new Database(file).exec('ALTER TABLE forecasts RENAME standing TO stXnding').close();
    const workspace = testWorkspace({}, directory);
    await expect(verified(workspace)).rejects.toThrow('is damaged (its forecasts table is missing or redefined)');
    workspace.ledger.close();
    overwrite(file, 47, Buffer.of(99));
    expect(() => testWorkspace({}, directory)).toThrow(`${file} is damaged`);
  });

  test('is named by a lone statement too, as background work makes them', async () => {
    const { directory, file } = await closedWorkspace();
    const raw = new Database(file);
    const page = raw.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'blobs'").pluck().get() as number;
    raw.close();
    overwrite(file, (page - 1) * 4096, Buffer.alloc(4096, 0xff));
    const { db } = testWorkspace({}, directory).ledger;
    const sql = 'SELECT data FROM blobs';
    for (const read of [() => db.get(sql), () => db.all(sql), () => [...db.iterate(sql)]])
      expect(read).toThrow(`${file} is damaged`);
  });

  test('is refused or fails to verify wherever the damage lies, unless the record and its scores are untouched', async () => {
    const { file, before, board } = await closedWorkspace();
    const sound = readFileSync(file);
    const damage = fc.tuple(
      fc.noBias(fc.nat(sound.length - 1)),
      fc.uint8Array({ minLength: 1, maxLength: 600, size: 'max' }),
    );
    let noticed = 0;
    for (const [at, bytes] of fc.sample(damage, { seed: SEED, numRuns: IS_LONG ? 1000 : 25 })) {
      const copy = tempDirectory();
      writeFileSync(join(copy, 'ledger.sqlite'), sound);
      overwrite(join(copy, 'ledger.sqlite'), at, Buffer.from(bytes));
      let workspace: Workspace | undefined;
      const found = await (async () => verified((workspace = testWorkspace({}, copy))))().catch(
        (error: Error) => error,
      );
      const where = `${bytes.length} bytes at ${at}`;
      if (found instanceof Error) expect.soft(found.message, where).toMatch(/is damaged|not a Reckoner|newer Reckoner/);
      else if (found.ok) {
        expect.soft(found, where).toEqual(before);
        expect.soft(await workspace!.client.scores.leaderboard({}), where).toEqual(board);
      }
      if (found instanceof Error || !found.ok) noticed += 1;
      workspace?.ledger.close();
    }
    expect(noticed).toBeGreaterThan(0);
  }, 600_000);
});
