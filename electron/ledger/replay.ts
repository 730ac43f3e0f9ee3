import { messageOf, UserError } from '../../shared/errors.ts';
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

/** Projects every entry in order. It reads in batches, as a connection cannot write while it iterates. */
export function replay(target: Target, onBatch: (lastSeq: number) => void): void {
  for (let last = 0; ; ) {
    const sql = `SELECT ${ENTRY_COLUMNS} FROM entries WHERE seq > ? ORDER BY seq LIMIT ${BATCH}`;
    const rows = target.record.all<EntryRow>(sql, last);
    if (rows.length === 0) return;
    for (const row of rows) {
      try {
        project(target, parseEntry(row));
      } catch (error) {
        if (!(error instanceof UserError || error instanceof SyntaxError)) throw error;
        throw new BadEntry(row.seq, `cannot be applied: ${messageOf(error)}`);
      }
      last = row.seq;
    }
    onBatch(last);
  }
}
