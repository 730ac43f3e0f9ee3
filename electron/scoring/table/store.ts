import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import Database from 'better-sqlite3';
import { z } from 'zod';
import type { Reader } from '../../ledger/sql.ts';

export const SCORES_FILE = 'scores.sqlite';

/** Another process holds the lock only while it writes, and waiting for it is quicker than scoring again. */
const LONGEST_WAIT_MS = 2000;

const SCHEMA = `
CREATE TABLE IF NOT EXISTS position (only INTEGER PRIMARY KEY CHECK (only = 1), value TEXT NOT NULL) STRICT;
CREATE TABLE IF NOT EXISTS scores (
  event INTEGER PRIMARY KEY, scored_at INTEGER NOT NULL, checksum INTEGER NOT NULL, columns BLOB NOT NULL
) STRICT;`;

/** The state of the ledger that a table reflects. */
const position = z.object({
  /** Drawn whenever a table is scored from nothing, so that other processes let go of theirs after a repair. */
  lineage: z.string(),
  /** The scoring version, the layout of the columns, and the ledger's author. */
  scheme: z.string(),
  size: z.int().nonnegative(),
  root: z.string(),
});
export type Position = z.infer<typeof position>;

interface StoredEvent {
  event: number;
  /** The ledger's size when it was scored. */
  scoredAt: number;
  bytes: Uint8Array;
}

export function fileBeside(db: Reader): string | null {
  const ledger = db.get<{ file: string }>("SELECT file FROM pragma_database_list WHERE name = 'main'")?.file;
  return ledger ? join(dirname(ledger), SCORES_FILE) : null;
}

function checksumOf({ event, scoredAt, bytes }: StoredEvent): number {
  return crc32(bytes, crc32(`${event} ${scoredAt}`));
}

function positionIn(store: Database.Database): Position | null {
  // A file that another process has only just made is empty, and not damaged.
  if (!store.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'position'").get()) return null;
  const sql = 'SELECT value FROM position WHERE json_valid(value)';
  return position.safeParse(JSON.parse(store.prepare<[], string>(sql).pluck().get() ?? 'null')).data ?? null;
}

/**
 * The table can always be scored again, so a file that is locked, full or read-only is done without, and one that is
 * damaged is removed. It is opened for each use: a connection that stayed would keep Windows from moving the folder.
 */
export function attempt<Result>(file: string, work: (store: Database.Database) => Result): Result | null {
  try {
    const store = new Database(file, { timeout: LONGEST_WAIT_MS });
    try {
      // Each page is read once, so a cache would only hold a second copy.
      return work(store.exec('PRAGMA cache_size = 64'));
    } finally {
      store.close();
    }
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    if (/^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT)/.test(error.code)) removeStore(file);
    return null;
  }
}

function removeStore(file: string): void {
  try {
    rmSync(file, { force: true });
  } catch {
    // It stays in a read-only folder, and is passed over each time.
  }
}

/** Gives `read` the stored position and, if it asks, the events. One whose checksum fails is left out, to be scored again. */
export function readStore<Result>(
  file: string | null,
  read: (stored: Position, events: () => StoredEvent[]) => Result,
): Result | null {
  if (!file || !existsSync(file)) return null;
  return attempt(file, (store) =>
    store.transaction(() => {
      const stored = positionIn(store);
      const sql = 'SELECT event, scored_at AS scoredAt, checksum, columns AS bytes FROM scores';
      const all = (): (StoredEvent & { checksum: number })[] => store.prepare<[], never>(sql).all();
      return stored && read(stored, () => all().filter((one) => one.checksum === checksumOf(one)));
    })(),
  );
}

/** In one transaction. Given what is stored by then, `plan` says which events to write, or null to leave it as it is. */
export function writeStore(
  file: string | null,
  next: Position,
  plan: (stored: Position | null) => { events: StoredEvent[]; replacesAll: boolean } | null,
): boolean {
  const write = (store: Database.Database): void => {
    store.exec(SCHEMA);
    const planned = plan(positionIn(store));
    if (!planned) return;
    if (planned.replacesAll) store.exec('DELETE FROM scores');
    const put = store.prepare('REPLACE INTO scores VALUES (?, ?, ?, ?)');
    for (const one of planned.events) put.run(one.event, one.scoredAt, checksumOf(one), one.bytes);
    store.prepare('REPLACE INTO position VALUES (1, ?)').run(JSON.stringify(next));
  };
  // Larger pages make long values faster to read, and past this size they are left half empty.
  return (
    !!file &&
    attempt(file, (store) => store.exec('PRAGMA page_size = 8192').transaction(write).immediate(store)) !== null
  );
}
