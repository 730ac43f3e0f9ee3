import type { Entry } from '../../shared/model/entry.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { hasBlob } from './blobs.ts';
import { ENTRY_COLUMNS, type EntryRow, parseEntry, peakAt, readHead } from './entries.ts';
import { entryIdOf, entryLeaf } from './hash.ts';
import { Peaks, rootAt } from './merkle.ts';
import { forecastTable } from './projections/forecast-store.ts';
import { PROJECTION_TABLES, project } from './projections/index.ts';
import { Memo } from './projections/memo.ts';
import type { Target } from './projections/target.ts';
import { referencesOf } from './references.ts';
import { inSeqOrder, type Reader, type Writer } from './sql.ts';

export class BadEntry extends UserError {
  readonly seq: number;

  constructor(seq: number, fault: string) {
    super(`Entry ${seq} ${fault}`);
    this.seq = seq;
  }
}

function requireTexts({ db, record }: Target, entry: Entry): void {
  for (const hash of referencesOf(entry).blobs) {
    if (hasBlob(record, hash) || db.get('SELECT 1 FROM withheld WHERE hash = ?', hash)) continue;
    throw new BadEntry(entry.seq, `(${entry.kind}) refers to the text ${hash}, which is missing.`);
  }
}

/** Returns a function that projects entries, which it must be given in order from the first. */
function replayInto(place: Omit<Target, 'memo'>): (row: EntryRow) => void {
  const target = { ...place, memo: new Memo() };
  return (row) => {
    try {
      const entry = parseEntry(target.record, row);
      requireTexts(target, entry);
      project(target, entry);
    } catch (error) {
      if (error instanceof BadEntry || !(error instanceof UserError || error instanceof SyntaxError)) throw error;
      throw new BadEntry(row.seq, `cannot be applied: ${messageOf(error)}`);
    }
  };
}

interface Replayed {
  root: string;
  /** Of the first entry that could not be applied. */
  refusal: BadEntry | undefined;
}

/** Hands on each entry that matches its hashes. Returns the root, or throws at the first that does not. */
function checkEntries(db: Reader, size: number, take: (row: EntryRow) => void): string {
  const peaks = new Peaks((seq) => peakAt(db, seq));
  let count = 0;
  for (const row of inSeqOrder<EntryRow & { peak: string }>(
    db,
    `SELECT ${ENTRY_COLUMNS}, hex(peak) AS peak FROM entries`,
  )) {
    count += 1;
    if (row.seq !== count) throw new BadEntry(count, 'is missing.');
    if (entryIdOf(row.kind, row.body) !== row.id) throw new BadEntry(count, `(${row.kind}) does not match its hash.`);
    if (peaks.add(count, entryLeaf(row)).toString('hex') !== row.peak.toLowerCase())
      throw new BadEntry(count, `(${row.kind}) does not match the Merkle tree.`);
    take(row);
  }
  if (count !== size) throw new BadEntry(count + 1, 'is missing.');
  return rootAt(count, peaks.at).toString('hex');
}

/**
 * Checks and replays the entries in one pass. An entry that cannot be applied ends the replay only: a projector may
 * have read an entry ahead, and a hash that fails is the surer word on what was changed.
 */
export function replayChecked(
  { db, forecasts, record }: Pick<Target, 'db' | 'forecasts' | 'record'>,
  report: (done: number, total: number) => void,
): Replayed {
  const { author, size } = readHead(record);
  const replay = replayInto({ db, forecasts, record, author });
  let refusal: BadEntry | undefined;
  const root = checkEntries(record, size, (row) => {
    if (row.seq % 1000 === 0) report(row.seq, size);
    try {
      if (!refusal) replay(row);
    } catch (error) {
      if (!(error instanceof BadEntry)) throw error;
      refusal = error;
    }
  });
  return { root, refusal };
}

/** Makes the projections anew, but only from entries that match their hashes. */
export function reproject(db: Writer, report: (done: number, total: number) => void): void {
  for (const table of PROJECTION_TABLES) db.run(`DELETE FROM ${table}`);
  const { refusal } = replayChecked({ db, forecasts: forecastTable(db), record: db }, report);
  if (refusal) throw refusal;
}
