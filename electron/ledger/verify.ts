import Database from 'better-sqlite3';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { Verification } from '../../shared/contract/workspace.ts';
import { required, UserError } from '../../shared/errors.ts';
import { type PackedBlob, unpackBlob } from './blobs.ts';
import { ENTRY_COLUMNS, type EntryRow, readHead } from './entries.ts';
import { entryIdOf, entryLeaf } from './hash.ts';
import type { Ledger } from './ledger.ts';
import { nextPeak, peakWidth, rootAt } from './merkle.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { PROJECTION_TABLES } from './projections/index.ts';
import { BadEntry, replay } from './replay.ts';
import { handleFor, type Reader, type SqlValue } from './sql.ts';

type Problem = Verification['problems'][number];
type Row = Record<string, SqlValue>;

function* checkFile(db: Reader, scratch: Reader): Generator<Problem> {
  const { quick_check: finding } = required(db.get<{ quick_check: string }>('PRAGMA quick_check(1)'), 'check');
  if (finding !== 'ok') yield { part: 'file', seq: null, message: `SQLite finds the file damaged: ${finding}` };
  const triggers = "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'";
  const present = new Set(db.all<{ sql: string }>(triggers).map(({ sql }) => sql));
  for (const { name, sql } of scratch.all<{ name: string; sql: string }>(triggers)) {
    if (!present.has(sql))
      yield { part: 'file', seq: null, message: `The append-only guard ${name} is missing or changed.` };
  }
}

/** Returns the root, or throws at the first bad entry. */
function checkEntries(db: Reader, size: number, report: ReportProgress): string {
  // The peaks that are still needed all differ in width, so the latest of each width is enough.
  const peaks = new Map<number, Buffer>();
  const peakAt = (seq: number): Buffer => required(peaks.get(peakWidth(seq)), `peak ${seq}`);
  let count = 0;
  for (const row of db.iterate<EntryRow & { peak: Buffer }>(
    `SELECT ${ENTRY_COLUMNS}, peak FROM entries ORDER BY seq`,
  )) {
    count += 1;
    if (row.seq !== count) throw new BadEntry(count, 'is missing.');
    if (entryIdOf(row.kind, row.body) !== row.id) throw new BadEntry(count, `(${row.kind}) does not match its hash.`);
    const peak = nextPeak(count, entryLeaf(row), peakAt);
    if (!peak.equals(row.peak)) throw new BadEntry(count, `(${row.kind}) does not match the Merkle tree.`);
    peaks.set(peakWidth(count), peak);
    if (count % 1000 === 0) report({ stage: 'Checking hashes', done: count, total: size });
  }
  if (count !== size) throw new BadEntry(count + 1, 'is missing.');
  return rootAt(count, peakAt).toString('hex');
}

function firstBadBlob(db: Reader): Problem | null {
  for (const blob of db.iterate<PackedBlob>('SELECT hash, salt, data FROM blobs')) {
    if (unpackBlob(blob) === null) {
      return { part: 'blobs', seq: null, message: `The stored text ${blob.hash} does not match its hash.` };
    }
  }
  return null;
}

function isSameRow(stored: Row, expected: Row): boolean {
  return Object.entries(expected).every(([column, value]) => {
    const other = stored[column];
    return value instanceof Buffer && other instanceof Buffer ? value.equals(other) : value === other;
  });
}

function firstDifference(db: Reader, scratch: Reader, table: string): Problem | null {
  const differs = (row: Row): Problem => ({
    part: 'projections',
    seq: Number(row.receipt ?? row.seq),
    message: `The ${table} table disagrees with the entries, first at entry ${Number(row.receipt ?? row.seq)}. Rebuilding mends this.`,
  });
  let count = 0;
  for (const expected of scratch.iterate<Row>(`SELECT * FROM ${table} ORDER BY seq`)) {
    const stored = db.get<Row>(`SELECT * FROM ${table} WHERE seq = ?`, expected.seq ?? null);
    if (!stored || !isSameRow(stored, expected)) return differs(expected);
    count += 1;
  }
  if (countRows(db, table) === count) return null;
  const extra = db
    .all<{ seq: number }>(`SELECT seq FROM ${table} ORDER BY seq`)
    .find(({ seq }) => !scratch.get(`SELECT 1 FROM ${table} WHERE seq = ?`, seq));
  return differs(required(extra, 'extra row'));
}

function countRows(db: Reader, table: string): number {
  return required(db.get<{ rows: number }>(`SELECT count(*) AS rows FROM ${table}`), 'count').rows;
}

/** Checks the file, every hash, the tree, and that replaying the entries gives the projections that scores are read from. */
export function verifyLedger(ledger: Ledger, report: ReportProgress): Verification {
  // An empty name gives a temporary file, which keeps a large replay out of memory.
  const connection = new Database('');
  try {
    connection.exec(`BEGIN; ${MIGRATIONS.join('\n')}`);
    const scratch = handleFor(connection);
    return ledger.read((db) => {
      const { author, size } = readHead(db);
      const problems: (Problem | null)[] = [...checkFile(db, scratch), firstBadBlob(db)];
      let root: string | null = null;
      try {
        root = checkEntries(db, size, report);
        replay({ db: scratch, record: db, author }, (done) =>
          report({ stage: 'Replaying entries', done, total: size }),
        );
        problems.push(...PROJECTION_TABLES.map((table) => firstDifference(db, scratch, table)));
      } catch (error) {
        if (!(error instanceof BadEntry)) throw error;
        problems.unshift({ part: 'entries', seq: error.seq, message: error.message });
      }
      const found = problems.filter((problem) => problem !== null);
      return { ok: found.length === 0, entries: size, blobs: countRows(db, 'blobs'), root, problems: found };
    });
  } finally {
    connection.close();
  }
}

/** Makes the projections anew, but only from entries that match their hashes. */
export async function rebuildProjections(ledger: Ledger, report: ReportProgress): Promise<Verification> {
  await ledger.write((tx) => {
    const { author, size } = readHead(tx);
    try {
      checkEntries(tx, size, report);
    } catch (error) {
      throw error instanceof BadEntry ? new UserError(`Nothing was rebuilt. ${error.message}`) : error;
    }
    for (const table of PROJECTION_TABLES) tx.run(`DELETE FROM ${table}`);
    replay({ db: tx, record: tx, author }, (done) => report({ stage: 'Rebuilding', done, total: size }));
  });
  return verifyLedger(ledger, report);
}
