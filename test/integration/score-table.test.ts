import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runInline } from '../../electron/api/features.ts';
import { columnsIn } from '../../electron/scoring/table/columns.ts';
import { runServices } from '../../electron/platform/scheduler/scheduler.ts';
import { scoreService } from '../../electron/scoring/table/service.ts';
import { readTable } from '../../electron/scoring/table/table.ts';
import { follow } from '../../shared/contract/progress.ts';
import { runCli } from '../support/cli.ts';
import { story } from '../support/ledger-story.ts';

async function season(said = 0.7) {
  const told = story();
  const [events, rounds] = [[], []] as [Awaited<ReturnType<typeof told.event>>[], any[]];
  for (const id of ['a', 'b', 'c']) {
    events.push(await told.event(id, 2));
    rounds.push(await events.at(-1)!.round(0, [0.6, 0.3]));
    await rounds.at(-1).imported('Ada', [said, 0.2]);
  }
  for (const event of events.slice(0, 2)) await event.resolve({ a: 'yes', b: 'no' });
  const file = join(told.directory, 'scores.sqlite');
  function inStore<Result>(work: (store: Database.Database) => Result) {
    const store = new Database(file);
    try {
      return work(store);
    } finally {
      store.close();
    }
  }
  const inAnotherProcess = async () => JSON.parse((await runCli(told.directory, ['score', '--json'])).stdout);
  return { ...told, events, rounds, file, inStore, inAnotherProcess };
}

test('an entry has only its own event scored again, in memory and in the file, and other writes none', async () => {
  const { ledger, client, events, rounds, inStore, append } = await season();
  const stored = () => inStore((store) => store.prepare('SELECT scored_at FROM scores ORDER BY event').pluck().all());
  async function rescoredBy(write: () => Promise<unknown>) {
    const [before, storedBefore] = [ledger.read(readTable), stored()];
    await write();
    const changed = ledger.read(readTable).map((event, at) => event !== before[at]);
    expect(stored().map((size, at) => size !== storedBefore[at])).toEqual(changed);
    return changed.flatMap((is, at) => (is ? 'abc'[at]! : [])).join();
  }
  expect(await rescoredBy(() => rounds[0].imported('Bo', [0.1, 0.1]))).toBe('a');
  expect(await rescoredBy(() => rounds[1].failed('model'))).toBe('b');
  expect(await rescoredBy(() => events[2]!.round(5, [0.5, 0.5]))).toBe('c');
  expect(await rescoredBy(() => events[0]!.amend({ criteria: 'Otherwise.' }))).toBe('a');
  expect(await rescoredBy(() => events[2]!.resolve({ a: 'no', b: 'no' }))).toBe('c');
  expect(await rescoredBy(() => append('forecaster', { name: 'Cy', type: 'person' }))).toBe('');
  expect(await rescoredBy(() => client.events.list({}))).toBe('');
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test("a table that is damaged, cut short or another ledger's is scored again, and one with no place to go is done without", async () => {
  const { board, file, inStore, inAnotherProcess } = await season();
  const other = await season(0.1);
  const [sound] = [await board(), await other.board()];
  const harms = [
    () => inStore((store) => store.exec('UPDATE scores SET columns = zeroblob(length(columns))')),
    () => inStore((store) => store.exec('DELETE FROM scores WHERE event = (SELECT min(event) FROM scores)')),
    () => writeFileSync(file, readFileSync(file).subarray(0, 40_000)),
    () => copyFileSync(other.file, file),
  ];
  for (const harm of harms) {
    harm();
    expect(await inAnotherProcess()).toEqual(sound);
    expect(inStore((store) => store.prepare('SELECT count(*) FROM scores').pluck().get())).toBe(3);
  }
  rmSync(file);
  mkdirSync(file);
  expect([await board(), await inAnotherProcess()]).toEqual([sound, sound]);
});

test('a table that is ahead of a restored ledger is not believed', async () => {
  const { board, client, rounds, file, directory } = await season();
  const before = await board();
  const backup = join(directory, 'backup');
  await follow(client.backup.make({ directory: backup }));
  await rounds[0].imported('Bo', [0.1, 0.1]);
  expect(await board()).not.toEqual(before);
  expect(existsSync(join(backup, 'scores.sqlite'))).toBe(false);
  copyFileSync(file, join(backup, 'scores.sqlite'));
  expect(JSON.parse((await runCli(backup, ['score', '--json'])).stdout)).toEqual(before);
});

test('verify names a forged score, and rebuilding mends it for every process', async () => {
  const { board, client, inStore, inAnotherProcess, directory } = await season();
  const sound = await board();
  inStore((store) => {
    const row = store.prepare('SELECT * FROM scores ORDER BY event').get() as any;
    columnsIn(row.columns, false).loss.fill(0);
    const checksum = crc32(row.columns, crc32(`${row.event} ${row.scored_at}`));
    store.prepare('UPDATE scores SET columns = ?, checksum = ? WHERE event = ?').run(row.columns, checksum, row.event);
    store.exec(`UPDATE position SET value = json_set(value, '$.lineage', 'forged')`);
  });
  expect(await board()).not.toEqual(sound);
  expect(await follow(client.workspace.verify())).toMatchObject({
    ok: false,
    problems: [{ part: 'scores', message: expect.stringContaining('first on made-up:a. Rebuilding mends this') }],
  });
  expect(await runCli(directory, ['verify', '--rebuild'])).toMatchObject({ code: 0 });
  expect([await board(), await inAnotherProcess()]).toEqual([sound, sound]);
});

test('processes that score at once, from nothing, agree and leave a sound table', async () => {
  const { board, client, inAnotherProcess } = await season();
  const all = await Promise.all([inAnotherProcess(), inAnotherProcess(), inAnotherProcess()]);
  expect(all).toEqual(Array(3).fill(await board()));
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test('after many entries, the table is brought up to date before anyone asks', async () => {
  const { deps, ledger, file } = await season();
  await ledger.write((tx) => {
    for (let at = 0; at < 2000; at++) tx.append('forecaster', { name: `F${at}`, type: 'imported' });
  });
  const stop = new AbortController();
  const clock = { ...deps.clock, sleep: async () => {} };
  const runTask = (...task: Parameters<typeof runInline>) => runInline(...task).finally(() => stop.abort());
  expect(existsSync(file)).toBe(false);
  await runServices({ ...deps, clock }, [scoreService(deps, runTask)], {
    signal: stop.signal,
    notify: ({ body }) => expect.fail(body),
  });
  expect(existsSync(file)).toBe(true);
});
