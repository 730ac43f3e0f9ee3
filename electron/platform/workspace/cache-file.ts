import { rmSync } from 'node:fs';
import Database from 'better-sqlite3';

/** Another process holds the lock only while it writes, and waiting for it is quicker than doing the work again. */
const LONGEST_WAIT_MS = 2000;

function remove(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // It stays in a read-only folder, and is passed over each time.
  }
}

/**
 * For a database that can always be made again. One that is locked, full or read-only gives null, and one that is damaged
 * is removed too. It is opened for each use: a connection that stayed would keep Windows from moving the folder.
 */
export function withCacheFile<Result>(file: string, work: (cache: Database.Database) => Result): Result | null {
  try {
    const cache = new Database(file, { timeout: LONGEST_WAIT_MS });
    try {
      // Each page is read once, so SQLite's own cache would only hold a second copy.
      return work(cache.exec('PRAGMA cache_size = 64'));
    } finally {
      cache.close();
    }
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    if (/^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT)/.test(error.code)) remove(file);
    return null;
  }
}
