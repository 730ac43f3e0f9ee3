import { messageOf, UserError } from '../../shared/model/errors.ts';
import { hasBlob } from './blobs.ts';
import { ENTRY_COLUMNS, type EntryRow, parseEntry, peakAt, readHead } from './entries.ts';
import { entryIdOf, entryLeaf } from './hash.ts';
import { Peaks, rootAt } from './merkle.ts';
import { forecastTable } from './projections/forecast-store.ts';
import { PROJECTION_TABLES, project } from './projections/index.ts';
import { Memo, type Target } from './projections/target.ts';
import { referencesOf } from './references.ts';
import { inSeqOrder, type Writer } from './sql.ts';

export class BadEntry extends UserError {
  readonly seq: number;

  constructor(seq: number, fault: string) {
    super(`Entry ${seq} ${fault}`);
    this.seq = seq;
  }
}

/** Projects the next entry. Returns why it cannot be applied, if it cannot. */
function replay(target: Target, row: EntryRow): BadEntry | undefined {
  try {
    const entry = parseEntry(target.record, row);
    const isLost = (hash: string): boolean =>
      !hasBlob(target.record, hash) && !target.db.get('SELECT 1 FROM withheld WHERE hash = ?', hash);
    const lost = referencesOf(entry).blobs.find(isLost);
    if (lost) return new BadEntry(entry.seq, `(${entry.kind}) refers to the text ${lost}, which is missing.`);
    project(target, entry);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError || error instanceof SyntaxError)) throw error;
    return new BadEntry(row.seq, `cannot be applied: ${messageOf(error)}`);
  }
}

const ENTRIES = `SELECT ${ENTRY_COLUMNS}, hex(peak) AS peak FROM entries`;

/**
 * Checks and replays the entries in one pass, and throws at the first that does not match its hashes. One that cannot
 * be applied ends the replay only: a projector may have read an entry ahead, and a hash that fails is the surer word on
 * what was changed.
 */
export function replayChecked(
  { db, forecasts, record }: Pick<Target, 'db' | 'forecasts' | 'record'>,
  report: (done: number, total: number) => void,
): { root: string; refusal: BadEntry | undefined } {
  const { author, size } = readHead(record);
  const target = { db, forecasts, record, author, memo: new Memo() };
  const peaks = new Peaks((seq) => peakAt(record, seq));
  let refusal: BadEntry | undefined;
  let count = 0;
  for (const row of inSeqOrder<EntryRow & { peak: string }>(record, ENTRIES)) {
    count += 1;
    if (row.seq !== count) throw new BadEntry(count, 'is missing.');
    if (entryIdOf(row.kind, row.body) !== row.id) throw new BadEntry(count, `(${row.kind}) does not match its hash.`);
    if (peaks.add(count, entryLeaf(row)).toString('hex') !== row.peak.toLowerCase())
      throw new BadEntry(count, `(${row.kind}) does not match the Merkle tree.`);
    if (count % 1000 === 0) report(count, size);
    refusal ??= replay(target, row);
  }
  if (count !== size) throw new BadEntry(count + 1, 'is missing.');
  return { root: rootAt(count, peaks.at).toString('hex'), refusal };
}

/** Makes the projections anew, but only from entries that match their hashes. */
export function reproject(db: Writer, report: (done: number, total: number) => void): void {
  for (const table of PROJECTION_TABLES) db.run(`DELETE FROM ${table}`);
  const { refusal } = replayChecked({ db, forecasts: forecastTable(db), record: db }, report);
  if (refusal) throw refusal;
}
