import { messageOf, UserError } from '../../shared/errors.ts';
import type { Entry } from '../../shared/model/entry.ts';
import { referencesOf } from '../../shared/model/references.ts';
import { hasBlob } from './blobs.ts';
import { ENTRY_COLUMNS, type EntryRow, parseEntry } from './entries.ts';
import { project } from './projections/index.ts';
import type { Target } from './projections/target.ts';

const BATCH = 1000;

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

/** Projects every entry in order. It reads in batches, as a connection cannot write while it iterates. */
export function replay(target: Target, onBatch: (lastSeq: number) => void): void {
  for (let last = 0; ; ) {
    const sql = `SELECT ${ENTRY_COLUMNS} FROM entries WHERE seq > ? ORDER BY seq LIMIT ${BATCH}`;
    const rows = target.record.all<EntryRow>(sql, last);
    if (rows.length === 0) return;
    for (const row of rows) {
      try {
        const entry = parseEntry(row);
        requireTexts(target, entry);
        project(target, entry);
      } catch (error) {
        if (error instanceof BadEntry || !(error instanceof UserError || error instanceof SyntaxError)) throw error;
        throw new BadEntry(row.seq, `cannot be applied: ${messageOf(error)}`);
      }
      last = row.seq;
    }
    onBatch(last);
  }
}
