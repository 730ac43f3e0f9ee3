// A process that does some work and is killed in it: node victim.ts WORK DIRECTORY [statement|commit NUMBER DELAY_MS].
// It prints a line of JSON for each write that the ledger has acknowledged.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { readHead, readRoot } from '../../electron/ledger/entries.ts';
import { openWorkspace, systemClock } from '../../electron/platform/workspace/open.ts';
import { WORK, WORK_TIME, type WorkName } from './work.ts';

const [name, directory, place, number, delayMs] = process.argv.slice(2);
const tell = (message: object) => writeSync(1, `${JSON.stringify(message)}\n`);
const file = join(directory!, 'ledger.sqlite');
const counts = { statement: 0, commit: 0 };

/** A commit is one native call, so only another thread can end the process in the middle of it. */
async function armKiller() {
  const trigger = new Int32Array(new SharedArrayBuffer(8));
  const source = `
    const { parentPort, workerData: trigger } = require('node:worker_threads');
    parentPort.postMessage('armed');
    Atomics.wait(trigger, 0, 0);
    Atomics.wait(trigger, 1, 0, ${Number(delayMs)});
    process.kill(process.pid, 'SIGKILL');`;
  const killer = new Worker(source, { eval: true, workerData: trigger });
  await new Promise((armed) => killer.once('message', armed));
  killer.unref();
  return () => {
    killer.ref();
    Atomics.store(trigger, 0, 1);
    Atomics.notify(trigger, 0);
  };
}

const kill = place === 'commit' ? await armKiller() : () => process.kill(process.pid, 'SIGKILL');

function step(sql: string) {
  const kind = /^COMMIT|journal_mode = WAL/.test(sql) ? 'commit' : 'statement';
  if (++counts[kind] === Number(number) && kind === place) kill();
}

function watch(prototype: any, method: string) {
  const original = prototype[method];
  prototype[method] = function (...values: unknown[]) {
    if ((this.database ?? this).name === file) step(this.source ?? values[0]);
    return original.apply(this, values);
  };
}

const statements = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'));
watch(statements, 'run');
watch(Database.prototype, 'exec');
watch(Database.prototype, 'pragma');

const deps = openWorkspace(directory!, { clock: { ...systemClock, now: () => WORK_TIME }, env: {} });
const { ledger } = deps;
const acknowledge = () => {
  const { author, size } = readHead(ledger.db);
  tell({ author, size, root: readRoot(ledger.db, size) });
};
const write = ledger.write.bind(ledger);
ledger.write = async (work, options) => {
  const result = await write(work, options);
  acknowledge();
  return result;
};
acknowledge();
await WORK[name as WorkName](deps);
ledger.close();
tell({ counts });
