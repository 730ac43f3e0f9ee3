import Database from 'better-sqlite3';
import { isBusy } from '../../ledger/faults.ts';

export interface FileLock {
  release: () => void;
}

/** Locks an empty file, or returns null if another holds it. The system drops the lock however its process dies. */
export function tryLock(file: string): FileLock | null {
  const lock = new Database(file, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: () => void lock.close() };
  } catch (error) {
    lock.close();
    if (isBusy(error)) return null;
    throw error;
  }
}
