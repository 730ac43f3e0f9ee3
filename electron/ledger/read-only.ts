import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '../../shared/model/errors.ts';

// better-sqlite3's only switch for `file:` names, which it reads when the process opens its first database.
process.env.SQLITE_USE_URI = '1';

/** SQLite needs the folder too, for its log. */
export function isWritable(file: string): boolean {
  try {
    for (const path of [file, dirname(file)]) accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** With no log beside it, and no right to make one, a ledger can be read only without locks. */
function needsNoLocks(file: string): boolean {
  return !isWritable(file) && !existsSync(`${file}-wal`);
}

/** The name under which SQLite can open an existing ledger for reading. */
export function nameForReading(file: string): string {
  return needsNoLocks(file) ? `${pathToFileURL(file).href}?immutable=1` : file;
}

/**
 * Without locks, nothing stops another user from rewriting pages under a reader. Call this before opening the file, and
 * its result after each reading.
 */
export function watchForChange(file: string): () => void {
  if (!existsSync(file) || !needsNoLocks(file)) return () => {};
  const before = statSync(file);
  return () => {
    const now = statSync(file, { throwIfNoEntry: false });
    if (now?.mtimeMs !== before.mtimeMs || now.size !== before.size)
      throw new UserError(`Someone has changed ${file} since it was opened read-only. Open it again.`);
  };
}
