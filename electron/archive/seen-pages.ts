import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { required } from '../../shared/model/errors.ts';
import type { Capture } from '../../shared/model/page.ts';
import { hasBlob, readBlob } from '../ledger/blobs.ts';
import { draftAt, readEntry, hasGrownFrom, readRoot } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { handleFor, type Reader } from '../ledger/sql.ts';
import { withCacheFile } from '../platform/workspace/cache-file.ts';
import { SegmentBuilder } from './segments/build.ts';
import { columnsIn, type PackedHead, type Segment } from './segments/segment.ts';
import {
  INDEX_VERSION,
  nextSegmentId,
  type Remember,
  SEGMENT_COLUMNS,
  SEGMENT_TABLES,
  type SegmentRow,
  storedSegment,
  writeBlock,
  writeHead,
} from './segments/tables.ts';

/** The index of the ledger's pages. It can always be made again. */
export const PAGE_INDEX_FILE = `pages-${INDEX_VERSION}.sqlite`;
/** So many entries make a stored segment. Fewer wait in memory. */
export const ENTRIES_A_SEGMENT = 512;
const PAGES_A_TURN = 32;

const SCHEMA = `${SEGMENT_TABLES}
CREATE TABLE spans (
  segment INTEGER PRIMARY KEY,
  size    INTEGER NOT NULL, -- with the segments before it, it covers this much of the ledger
  root    TEXT NOT NULL,
  entries TEXT NOT NULL -- a JSON list of its pages' seqs
) STRICT;`;

interface Position {
  size: number;
  root: string;
}

/** A segment that is only in memory, and the stretch of the ledger that it covers. */
export interface Recent extends Position {
  after: number;
  entries: number[];
  head: PackedHead;
  blocks: Uint8Array[];
}

/**
 * A merged page's time cannot be checked, and one that came from a corpus is searched there. An old copy that a
 * backtest fetched was chosen later, perhaps by an agent that knew the outcome, and must not turn up in another's search.
 */
function pagesAfter(db: Reader, seq: number): number[] {
  const sql = `SELECT seq FROM entries INDEXED BY entries_pages WHERE kind = 'page' AND seq > ? AND body ->> 'import' IS NULL
      AND body ->> 'via' NOT IN ('wayback', 'wikipedia')
      AND NOT EXISTS (SELECT 1 FROM origins, head WHERE origins.seq = entries.seq AND signer != author)
    ORDER BY seq LIMIT ${ENTRIES_A_SEGMENT}`;
  return db.column(sql, seq);
}

function captureAt(db: Reader, seq: number | undefined): Capture {
  const { url, title, text, seenAt, via } = readEntry(db, required(seq, 'page'), 'page').body;
  return { url, ...(title && { title }), text: readBlob(db, text), seenAt, via };
}

/** It pauses every few pages, so that its caller can let other work through. */
function* indexing(db: Reader, after: number, seqs: number[]): Generator<void, Recent> {
  const builder = new SegmentBuilder();
  const entries = seqs.filter((seq) => hasBlob(db, draftAt<'page'>(db, seq).body.text));
  for (const [index, seq] of entries.entries()) {
    const capture = captureAt(db, seq);
    builder.add({ ...capture, seenAt: Date.parse(capture.seenAt) });
    if ((index + 1) % PAGES_A_TURN === 0) yield;
  }
  const size = seqs.at(-1) ?? after;
  const blocks: Uint8Array[] = [];
  const head = builder.finish((bytes) => blocks.push(bytes));
  return { after, size, root: readRoot(db, size), entries, head, blocks };
}

/** How much of the ledger the file covers: none, if it was made from another. */
function sizeCovered(db: Reader, index: Reader): number {
  if (!index.get("SELECT 1 FROM sqlite_schema WHERE name = 'spans'")) return 0;
  const last = index.get<Position>('SELECT size, root FROM spans ORDER BY segment DESC LIMIT 1');
  return last && hasGrownFrom(db, last) ? last.size : 0;
}

function readIndex<Result>(ledger: Ledger, read: (index: Reader, covered: number) => Result): Result | null {
  if (!existsSync(join(ledger.directory, PAGE_INDEX_FILE))) return null;
  return withCacheFile(join(ledger.directory, PAGE_INDEX_FILE), (connection) => {
    const index = handleFor(connection);
    return connection.transaction(() => read(index, sizeCovered(ledger.db, index)))();
  });
}

/** Returns how much the file then covers, or null if it cannot be written. Another process may have been quicker. */
function store(ledger: Ledger, { after, size, root, entries, head, blocks }: Recent): number | null {
  const write = (connection: Database.Database): number => {
    const index = handleFor(connection);
    const covered = sizeCovered(ledger.db, index);
    if (covered !== after) return covered;
    if (covered === 0)
      connection.exec(
        `DROP TABLE IF EXISTS spans; DROP TABLE IF EXISTS segments; DROP TABLE IF EXISTS blocks; ${SCHEMA}`,
      );
    const id = nextSegmentId(index);
    writeHead(index, id, head);
    blocks.forEach((bytes, at) => writeBlock(index, id, bytes, at));
    index.run('INSERT INTO spans VALUES (?, ?, ?, ?)', id, size, root, JSON.stringify(entries));
    return size;
  };
  return withCacheFile(join(ledger.directory, PAGE_INDEX_FILE), (connection) =>
    connection.transaction(write).immediate(connection),
  );
}

async function storeWholeSegments(ledger: Ledger): Promise<void> {
  let covered = ledger.isReadOnly ? null : (readIndex(ledger, (_, size) => size) ?? 0);
  while (covered !== null) {
    const seqs = pagesAfter(ledger.db, covered);
    if (seqs.length < ENTRIES_A_SEGMENT) return;
    const steps = indexing(ledger.db, covered, seqs);
    let step = steps.next();
    for (; !step.done; step = steps.next()) await nextTurn();
    covered = store(ledger, step.value);
  }
}

/** Many jobs search at once, and would each index the same pages. */
const catchingUp = new WeakMap<Ledger, Promise<void>>();

/** Stores every whole segment that the file lacks. */
export function catchUp(ledger: Ledger): Promise<void> {
  const work = catchingUp.get(ledger) ?? storeWholeSegments(ledger).finally(() => catchingUp.delete(ledger));
  catchingUp.set(ledger, work);
  return work;
}

/** Brings `recent` to cover the ledger from `covered` to its end. */
function extend(db: Reader, recent: Recent[], covered: number): void {
  const last = recent.at(-1);
  if (last && (recent[0]?.after !== covered || !hasGrownFrom(db, last))) recent.length = 0;
  for (;;) {
    const after = recent.at(-1)?.size ?? covered;
    const seqs = pagesAfter(db, after);
    if (seqs.length === 0) return;
    const steps = indexing(db, after, seqs);
    let step = steps.next();
    while (!step.done) step = steps.next();
    recent.push(step.value);
  }
}

/** Gives `read` the segments of every page that this workspace has seen for itself. It may be called twice. */
export function readSeenPages<Result>(
  ledger: Ledger,
  recent: Recent[],
  remember: Remember,
  read: (segments: Segment[]) => Result,
): Result {
  const { db } = ledger;
  function withRecent(stored: Segment[], covered: number): Result {
    extend(db, recent, covered);
    const inMemory = recent.map(
      ({ after, root, entries, head, blocks }): Segment => ({
        columns: remember(`${after} ${root}`, () => columnsIn(head.columns)),
        blockCount: blocks.length,
        block: (index) => required(blocks[index], 'block'),
        capture: (page) => captureAt(db, entries[page]),
      }),
    );
    return read([...stored, ...inMemory]);
  }
  const found = readIndex(ledger, (index, covered) => {
    const rows = covered > 0 ? index.all<SegmentRow>(`SELECT ${SEGMENT_COLUMNS} FROM segments ORDER BY id`) : [];
    const seqOf = (id: number, page: number): number | undefined =>
      index.column('SELECT entries ->> CAST(? AS INTEGER) FROM spans WHERE segment = ?', page, id)[0];
    const stored = rows.map((row) => storedSegment(index, row, remember, (page) => captureAt(db, seqOf(row.id, page))));
    return { result: withRecent(stored, covered) };
  });
  return found ? found.result : withRecent([], 0);
}
