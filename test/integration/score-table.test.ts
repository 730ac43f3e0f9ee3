import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runInline } from '../../electron/api/features.ts';
import { readEntry } from '../../electron/ledger/entries.ts';
import { getEvent } from '../../electron/ledger/queries/events.ts';
import { columnsIn } from '../../electron/scoring/table/columns.ts';
import { runServices } from '../../electron/platform/scheduler/scheduler.ts';
import { scoreService } from '../../electron/scoring/table/service.ts';
import { eventScorer } from '../../electron/scoring/table/score-event.ts';
import { readTable, scoredEvent } from '../../electron/scoring/table/table.ts';
import { follow } from '../../shared/contract/progress.ts';
import { MAIN, runCli } from '../support/cli.ts';
import { atHour, story } from '../support/ledger-story.ts';
import { team } from './bundles/setup.ts';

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

test.skipIf(process.platform === 'win32')('a disk that fills while the table is written changes no score', async () => {
  const { board, client, directory, event, file, inStore, inAnotherProcess } = await season();
  await board();
  const [size, rows] = [
    readFileSync(file).length,
    () => inStore((store) => store.prepare('SELECT * FROM scores').all()),
  ];
  const before = rows();
  const large = await event('large');
  for (let hour = 0; hour < 150; hour++) await (await large.round(hour / 2, [0.5])).imported('Ada', [0.9]);
  await large.resolve({ a: 'yes' });
  // The limit is in blocks of 512 bytes, and leaves no room to grow.
  const command = [process.execPath, MAIN, 'score', '--json', '--workspace', directory];
  const run = spawnSync('sh', ['-c', `ulimit -f ${size / 512} && exec "$@"`, 'sh', ...command], {
    encoding: 'utf8',
    env: {},
  });
  expect(run).toMatchObject({ status: 0, stderr: '' });
  expect(rows()).toEqual(before);
  expect(JSON.parse(run.stdout).rows[0]).toMatchObject({ events: 3 });
  expect([await inAnotherProcess(), await board()]).toEqual(Array(2).fill(JSON.parse(run.stdout)));
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test('a process that is killed while it writes the table leaves the earlier one', async () => {
  const { board, client, file, rounds, inAnotherProcess } = await season();
  const sound = await board();
  await rounds[0].imported('Bo', [0.1, 0.1]);
  // Its last event is larger than SQLite's cache, so that the file has been changed by the time of the kill.
  const script = `
    const { readStore, writeStore } = await import(${JSON.stringify(new URL('../../electron/scoring/table/store.ts', import.meta.url))});
    const file = process.argv[1];
    function* events() {
      yield { event: 1, scoredAt: 1, bytes: new Uint8Array(40e6) };
      process.kill(process.pid, 'SIGKILL');
    }
    writeStore(file, readStore(file, (stored) => stored), () => ({ events: events(), replacesAll: true }));`;
  const { size } = statSync(file);
  spawnSync(process.execPath, ['--input-type=module', '-e', script, file]);
  expect([existsSync(`${file}-journal`), statSync(file).size > size]).toEqual([true, true]);
  const after = await inAnotherProcess();
  expect(after).not.toEqual(sound);
  expect(after).toEqual(await board());
  expect(existsSync(`${file}-journal`)).toBe(false);
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

const WRITES = ['round', 'import', 'ask', 'fail', 'amend', 'resolve', 'context', 'recall', 'merge', 'decide'] as const;

test('after any writes, the table that was kept up to date is the one that is scored anew', async () => {
  const step = fc.tuple(fc.constantFrom(...WRITES), fc.nat(1), fc.nat(99), fc.boolean());
  const seen = new Set<string>();
  async function check(steps: [(typeof WRITES)[number], number, number, boolean][]) {
    const [own, other] = [team(), team()];
    const { ledger, append, client } = own;
    const events = [await own.event('a', 2), await own.event('b', 2)];
    const theirs = [await other.event('a', 2), await other.event('b', 2)];
    const rounds = [await events[0]!.round(0, [0.5, null]), await events[1]!.round(0, [0.4, 0.6])];
    for (const [write, which, n, isRead] of steps) {
      const [event, round] = [events[which]!, rounds[which]!];
      const results = { a: n % 2 ? 'yes' : 'no', ...(n % 5 ? { b: n % 3 ? 'no' : 'void' } : {}) } as const;
      const writes = {
        round: async () => (rounds[which] = await event.round(n % 3, [0.3, 0.7])),
        import: () => round.imported(`File ${n % 2}`, [n / 100, null]),
        ask: () => round.asked('owl', [n / 100, 0.5]),
        fail: () => round.failed(n % 2 ? 'owl' : 'crow'),
        amend: () => event.amend({ criteria: `Rule ${n}`, cluster: `${n % 2}`, scheduledClose: atHour(50 + n) }),
        resolve: () => event.resolve(results),
        context: () => append('context', { round: round.id, sources: [] }),
        async recall() {
          await round.asked('owl', [0.9, 0.1]);
          ledger.read(readTable);
          const assessor = ledger.read((db) =>
            db.get<any>("SELECT id FROM forecasters JOIN entries USING (seq) WHERE name = 'owl'"),
          ).id;
          const { resolution } = ledger.read((db) => getEvent(db, event.key));
          const stands = resolution ? ledger.read((db) => readEntry(db, resolution, 'resolution')).body.outcomes : [];
          const outcomes = stands.filter(({ result }) => result !== 'void') as any;
          await append('assessment', {
            type: 'recall',
            assessor,
            question: event.version,
            recognised: true,
            attempts: [],
            outcomes,
            written: ledger.stamp(),
          });
        },
        async merge() {
          await (await theirs[which]!.round(n % 3, [0.2, 0.8])).asked('ann', [n / 100, 0.2], 'person');
          await theirs[which]!.resolve(results);
          await own.merge(await other.send());
        },
        async decide() {
          const [conflict] = await client.bundles.conflicts({});
          const stands = conflict?.resolutions.find((one) => !one.stands)?.id;
          if (stands) await client.bundles.decide({ event: conflict!.event as any, stands, reason: 'Agreed' });
        },
      };
      const before = isRead ? ledger.read(readTable) : null;
      await writes[write]();
      if (!before) continue;
      ledger.read((db) => {
        const table = readTable(db);
        const anew = events.map(({ key }) => getEvent(db, key)).map((row) => scoredEvent(row, eventScorer(db)(row), 0));
        const plain = (all: typeof table) =>
          all.map((one) => ({ ...one, scoredAt: 0, columns: Buffer.from(one.columns.bytes).toString('hex') }));
        expect(plain(table)).toEqual(plain(anew));
        if (table.some((one, at) => one !== before[at])) seen.add(write);
      });
    }
    expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
  }
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 40 }), check), {
    seed: 1,
    numRuns: 6,
    endOnFailure: true,
  });
  // A context counts only through a forecast that names it.
  expect(WRITES.filter((write) => !seen.has(write))).toEqual(['context']);
}, 240_000);
