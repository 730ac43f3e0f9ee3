import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { isBusy } from '../../ledger/faults.ts';
import type { Writer } from '../../ledger/sql.ts';

/**
 * A worker's jobs are its own for as long as it holds the lock on an empty file. The system drops that lock when the
 * process dies, however it dies, so nobody waits for a lease to run out, and a slow or sleeping worker loses nothing.
 */
export interface Lease {
  worker: string;
  release(): void;
}

const LEASE_FILE = /^[\da-f-]{36}$/;

function folderOf(directory: string): string {
  const folder = join(directory, 'workers');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Call it inside a write transaction, so that nobody finds the file before it is locked. */
export function takeLease(directory: string): Lease {
  const worker = randomUUID();
  const file = join(folderOf(directory), worker);
  const lock = new Database(file);
  lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  return {
    worker,
    release() {
      lock.close();
      rmSync(file, { force: true });
    },
  };
}

function isHeld(file: string): boolean {
  let probe: Database.Database | undefined;
  try {
    probe = new Database(file, { readonly: true, timeout: 0 });
    probe.pragma('schema_version');
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    probe?.close();
  }
}

/** Queues the jobs of dead workers again. A call that was in flight may have been billed, so its worst case stands. */
export function takeOverJobs(db: Writer, directory: string, own: Lease | undefined): void {
  const folder = folderOf(directory);
  const alive = new Set<string>();
  for (const worker of readdirSync(folder).filter((name) => LEASE_FILE.test(name))) {
    if (worker === own?.worker || isHeld(join(folder, worker))) alive.add(worker);
    else rmSync(join(folder, worker), { force: true });
  }
  const running = db.all<{ id: number; worker: string }>("SELECT id, worker FROM jobs WHERE state = 'running'");
  for (const { id } of running.filter(({ worker }) => !alive.has(worker) && worker !== own?.worker)) {
    db.run("UPDATE calls SET state = 'assumed' WHERE job = ? AND state = 'reserved'", id);
    db.run("UPDATE jobs SET state = 'queued', worker = NULL, server = NULL WHERE id = ?", id);
  }
}
