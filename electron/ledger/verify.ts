import Database from 'better-sqlite3';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { Verification } from '../../shared/contract/workspace.ts';
import { required, UserError } from '../../shared/model/errors.ts';
import { type PackedBlob, unpackBlob } from './blobs.ts';
import { ForecastComparison } from './compare-forecasts.ts';
import { countRows, firstWrongRow } from './compare-rows.ts';
import { readHead } from './entries.ts';
import { damaged } from './faults.ts';
import type { Ledger } from './ledger.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { PROJECTION_TABLES } from './projections/index.ts';
import { BadEntry, replayChecked, reproject } from './replay.ts';
import { handleFor, type Reader } from './sql.ts';

type Problem = Verification['problems'][number];

/** Nothing that is read through a damaged definition can be trusted, so this ends the check. */
function checkTables(db: Reader, scratch: Reader, directory: string): void {
  const tables = "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
  const present = new Set(db.all<{ sql: string }>(tables).map(({ sql }) => sql));
  const changed = scratch.all<{ name: string; sql: string }>(tables).find(({ sql }) => !present.has(sql));
  if (changed) throw damaged(`The ledger in ${directory}`, `its ${changed.name} table is missing or redefined`);
}

function* checkFile(db: Reader, scratch: Reader): Generator<Problem> {
  // The quick check leaves out whether indexes match their tables, and scores find forecasts through one.
  const check = 'PRAGMA integrity_check(1)';
  const { integrity_check: finding } = required(db.get<{ integrity_check: string }>(check), 'check');
  if (finding !== 'ok') yield { part: 'file', seq: null, message: `SQLite finds the file damaged: ${finding}` };
  const triggers = "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'";
  const present = new Set(db.all<{ sql: string }>(triggers).map(({ sql }) => sql));
  for (const { name, sql } of scratch.all<{ name: string; sql: string }>(triggers)) {
    if (!present.has(sql))
      yield { part: 'file', seq: null, message: `The append-only guard ${name} is missing or changed.` };
  }
}

function firstBadBlob(db: Reader): Problem | null {
  for (const blob of db.iterate<PackedBlob>('SELECT hash, salt, data FROM blobs')) {
    if (unpackBlob(blob) === null) {
      return { part: 'blobs', seq: null, message: `The stored text ${blob.hash} does not match its hash.` };
    }
  }
  return null;
}

function differences(db: Reader, scratch: Reader, forecasts: ForecastComparison): Problem[] {
  return PROJECTION_TABLES.flatMap((table) => {
    const row = table === 'forecasts' ? { seq: forecasts.firstWrong() } : firstWrongRow(db, scratch, table);
    if (row?.seq === undefined) return [];
    const seq = Number('receipt' in row ? row.receipt : row.seq);
    const message = `The ${table} table disagrees with the entries, first at entry ${seq}. Rebuilding mends this.`;
    return { part: 'projections', seq, message };
  });
}

/** Checks the file, every hash, the tree, and that replaying the entries gives the projections that scores are read from. */
export function verifyLedger(ledger: Ledger, report: ReportProgress): Verification {
  // An empty name gives a temporary file, which keeps a large replay out of memory.
  const connection = new Database('');
  try {
    connection.exec(`BEGIN; ${MIGRATIONS.join('\n')}`);
    const scratch = handleFor(connection);
    return ledger.read((db) => {
      checkTables(db, scratch, ledger.directory);
      const { size } = readHead(db);
      const problems: (Problem | null)[] = [...checkFile(db, scratch), firstBadBlob(db)];
      let root: string | null = null;
      try {
        const forecasts = new ForecastComparison(db);
        const replayed = replayChecked({ db: scratch, forecasts, record: db }, (done, total) =>
          report({ stage: 'Checking entries', done, total }),
        );
        root = replayed.root;
        if (replayed.refusal) throw replayed.refusal;
        problems.push(...differences(db, scratch, forecasts));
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

export async function rebuildProjections(ledger: Ledger, report: ReportProgress): Promise<Verification> {
  await ledger.write(
    (tx) => {
      try {
        reproject(tx, (done, total) => report({ stage: 'Rebuilding', done, total }));
      } catch (error) {
        throw error instanceof BadEntry ? new UserError(`Nothing was rebuilt. ${error.message}`) : error;
      }
    },
    { isBulk: true },
  );
  return verifyLedger(ledger, report);
}
