import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect } from '../../electron/ledger/connect.ts';
import { readHead, readRoot } from '../../electron/ledger/entries.ts';
import type { Ledger } from '../../electron/ledger/ledger.ts';
import { MIGRATIONS } from '../../electron/ledger/migrations/index.ts';
import { signBytes } from '../../electron/ledger/signing.ts';
import { verifyLedger } from '../../electron/ledger/verify.ts';
import { manualClock, tempDirectory, testWorkspace } from '../support/workspace.ts';
import { IS_LONG, SEED } from './form.ts';
import { runNode } from './processes.ts';
import { SCENES } from './scenes.ts';
import { SECOND_MIGRATION, WORK, WORK_TIME, type WorkName } from './work.ts';

const PLANS: { name: WorkName; points: number; isOneStep: boolean }[] = [
  { name: 'creation', points: 25, isOneStep: true },
  { name: 'migration', points: 25, isOneStep: true },
  { name: 'import', points: 40, isOneStep: true },
  { name: 'forecasting', points: 40, isOneStep: false },
  { name: 'settlement', points: 35, isOneStep: false },
  { name: 'merge', points: 35, isOneStep: true },
];

async function runVictim(name: WorkName, scene: string, killAt: (string | number)[] = []) {
  const directory = tempDirectory();
  cpSync(scene, directory, { recursive: true });
  const victim = join(import.meta.dirname, 'victim.ts');
  const { stdout, stderr, code } = await runNode([victim, name, directory, ...killAt.map(String)]);
  expect(stderr).toBe('');
  const told = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  return { directory, code, acknowledged: told.filter(({ root }) => root), counts: told.at(-1)?.counts };
}

/** Replies that arrive together share a commit, so a run may end short of its kill point. It is then killed earlier. */
async function killed(name: WorkName, scene: string, [place, number, delay]: (string | number)[]) {
  const run = await runVictim(name, scene, [place!, number!, delay!]);
  if (run.code !== 0) return run;
  expect(number).toBeGreaterThan(1);
  return killed(name, scene, [place!, Math.floor(Number(number) / 2), delay!]);
}

/** The second migration is whole or absent. It is then undone, since this release reads only its own format. */
function checkMigration(directory: string) {
  const file = join(directory, 'ledger.sqlite');
  const raw = new Database(file);
  const parts = raw.prepare("SELECT 1 FROM sqlite_schema WHERE name LIKE 'later%' OR sql LIKE '%, note TEXT%'").all();
  const isDone = raw.pragma('user_version', { simple: true }) === MIGRATIONS.length + 1;
  raw.close();
  expect(parts).toHaveLength(isDone ? 3 : 0);
  const migrated = connect(file, [...MIGRATIONS, SECOND_MIGRATION]);
  expect(migrated.prepare('SELECT (SELECT count(*) FROM later) = size FROM head').pluck().get()).toBe(1);
  migrated.exec(`DROP TABLE later; ALTER TABLE settings DROP note; PRAGMA user_version = ${MIGRATIONS.length}`).close();
}

function reopen(directory: string) {
  return testWorkspace({ clock: manualClock(new Date(WORK_TIME).toISOString()) }, directory);
}

const census = ({ db }: Ledger) => db.all('SELECT kind, count(*) AS entries FROM entries GROUP BY kind ORDER BY kind');
const problemsIn = (ledger: Ledger) => verifyLedger(ledger, () => {}).problems;

/** Half the kills fall between two statements, and half up to 2 ms after a commit has begun. */
function killPoints(counts: { statement: number; commit: number }, points: number) {
  const draw = (seed: number) => fc.sample(fc.noBias(fc.nat()), { seed, numRuns: points });
  const delays = draw(SEED + 1);
  return draw(SEED).map((drawn, index) => {
    const place = index % 2 === 0 ? 'commit' : 'statement';
    return [place, 1 + (drawn % counts[place]), (delays[index]! % 2000) / 1000];
  });
}

test.each(PLANS)(
  'a kill during $name loses nothing acknowledged, leaves nothing half done, and the work can be finished',
  { timeout: IS_LONG ? 1_200_000 : 120_000 },
  async ({ name, points, isOneStep }) => {
    const scene = await SCENES[name]();
    const whole = await runVictim(name, scene);
    expect(whole.code).toBe(0);
    if (name === 'migration') checkMigration(whole.directory);
    const finished = census(reopen(whole.directory).ledger);
    const ends = [whole.acknowledged[0].size, whole.acknowledged.at(-1).size];
    if (name !== 'migration') expect(ends[1]).toBeGreaterThan(ends[0]);

    for (const point of killPoints(whole.counts, IS_LONG ? points : 2)) {
      const where = `seed ${SEED}, killed at ${point.join(' ')}`;
      const { directory, acknowledged } = await killed(name, scene, point);
      if (name === 'migration') checkMigration(directory);
      const { deps, ledger } = reopen(directory);
      for (const { author, size, root } of acknowledged)
        expect({ author: ledger.author, root: readRoot(ledger.db, size) }, where).toEqual({ author, root });
      if (isOneStep) expect(ends, where).toContain(readHead(ledger.db).size);
      expect(problemsIn(ledger), where).toEqual([]);
      expect(() => signBytes(ledger, Buffer.of(1)), where).not.toThrow();
      if (name !== 'migration') await WORK[name](deps);
      expect(census(ledger), where).toEqual(finished);
      expect(problemsIn(ledger), where).toEqual([]);
      ledger.close();
    }
  },
);

test('a kill while the key is being written leaves a workspace that opens', () => {
  const directory = tempDirectory();
  writeFileSync(join(directory, 'identity.pem.new'), '-----BEGIN PRIV');
  const { ledger } = testWorkspace({}, directory);
  expect(signBytes(ledger, Buffer.of(1))).toHaveLength(88);
  expect(existsSync(join(directory, 'identity.pem.new'))).toBe(false);
});

test('a kill while a new file still has a rollback journal leaves a workspace that opens', () => {
  const [live, left] = [tempDirectory(), tempDirectory()];
  const raw = new Database(join(live, 'ledger.sqlite'));
  // A small cache spills the open transaction to the file, and the copy is what a kill would leave.
  raw.exec('PRAGMA cache_size = 1; BEGIN; CREATE TABLE spill AS SELECT zeroblob(200000) AS bytes');
  cpSync(live, left, { recursive: true });
  raw.close();
  expect(readFileSync(join(left, 'ledger.sqlite')).length).toBeGreaterThan(0);
  expect(problemsIn(testWorkspace({}, left).ledger)).toEqual([]);
});
