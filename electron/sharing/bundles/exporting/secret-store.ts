import { existsSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { countArrivedTexts } from '../../../ledger/blobs.ts';
import { readHead, readRoot } from '../../../ledger/entries.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { withCacheFile } from '../../../platform/workspace/cache-file.ts';
import { fileBeside } from '../../../scoring/table/store.ts';

export interface SecretIndex {
  /** Each fingerprint of a withheld text, followed by the seq of its entry. */
  pairs: Int32Array;
  /** What gives the withheld addresses away. */
  marks: string[];
}

/** The index of the entries after `start` and up to `size`. */
interface Part {
  start: number;
  size: number;
  checksum: number;
  marks: string;
  pairs: Uint8Array;
}

/** Goes up whenever the same entries would give another index. */
const VERSION = 1;

const SCHEMA = `CREATE TABLE IF NOT EXISTS secrets (
  choice TEXT NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,
  marks TEXT NOT NULL, pairs BLOB NOT NULL, PRIMARY KEY (choice, start)
) STRICT`;

/**
 * Indexes only the entries that have come since the last time, and keeps the rest beside the scores. Like them, it can be
 * made again: a part that is damaged, or is of another ledger, fails its checksum.
 */
export function withStoredIndex(db: Reader, choice: string, indexAfter: (size: number) => SecretIndex): SecretIndex {
  const [file, { size }] = [fileBeside(db), readHead(db)];
  // A later bundle may bring the texts of earlier entries.
  const brought = countArrivedTexts(db);
  const checksumOf = (part: Omit<Part, 'checksum'>): number =>
    crc32(`${VERSION} ${brought} ${choice} ${part.start} ${readRoot(db, part.size)} ${part.marks}`, crc32(part.pairs));
  const sql = 'SELECT start, size, checksum, marks, pairs FROM secrets WHERE choice = ? AND size <= ? ORDER BY start';
  const stored =
    file && existsSync(file)
      ? withCacheFile(file, (store) => store.exec(SCHEMA).prepare<[string, number], Part>(sql).all(choice, size))
      : null;
  const firstBad = (stored ?? []).findIndex(
    (part, at, all) => part.start !== (all[at - 1]?.size ?? 0) || part.checksum !== checksumOf(part),
  );
  const parts: Omit<Part, 'checksum'>[] = stored?.slice(0, firstBad < 0 ? undefined : firstBad) ?? [];
  const start = parts.at(-1)?.size ?? 0;
  if (start < size) {
    const added = indexAfter(start);
    const part = { start, size, marks: JSON.stringify(added.marks), pairs: new Uint8Array(added.pairs.buffer) };
    parts.push(part);
    if (file)
      withCacheFile(file, (store) => {
        store.exec(SCHEMA).prepare('DELETE FROM secrets WHERE choice = ? AND start > ?').run(choice, start);
        const put = store.prepare('REPLACE INTO secrets VALUES (?, ?, ?, ?, ?, ?)');
        put.run(choice, start, size, checksumOf(part), part.marks, part.pairs);
      });
  }
  const bytes = new Uint8Array(Buffer.concat(parts.map(({ pairs }) => pairs)));
  const marks = new Set(parts.flatMap((part) => JSON.parse(part.marks) as string[]));
  return { pairs: new Int32Array(bytes.buffer), marks: [...marks] };
}
