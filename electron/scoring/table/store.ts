import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type Database from 'better-sqlite3';
import { z } from 'zod';
import type { Reader } from '../../ledger/sql.ts';
import { withCacheFile } from '../../platform/workspace/cache-file.ts';

export const SCORES_FILE = 'scores.sqlite';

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

/** Gives `read` the stored position and, if it asks, the events. One whose checksum fails is left out, to be scored again. */
export function readStore<Result>(
  file: string | null,
  read: (stored: Position, events: () => StoredEvent[]) => Result,
): Result | null {
  if (!file || !existsSync(file)) return null;
  return withCacheFile(file, (store) =>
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
    withCacheFile(file, (store) => store.exec('PRAGMA page_size = 8192').transaction(write).immediate(store)) !== null
  );
}
