import { join } from 'node:path';
import Database from 'better-sqlite3';
import { isBusy } from '../../ledger/faults.ts';

/**
 * Does the work unless another scheduler is at it, and then returns null. The lock is on an empty file, so the system
 * drops it when its process dies, however it dies.
 */
export async function alone<T>(directory: string, work: () => Promise<T>): Promise<T | null> {
  const lock = new Database(join(directory, 'scheduler.lock'), { timeout: 0 });
  try {
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (error) {
      if (isBusy(error)) return null;
      throw error;
    }
    return await work();
  } finally {
    lock.close();
  }
}
