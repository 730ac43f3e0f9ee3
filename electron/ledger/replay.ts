import type { Entry } from '../../shared/model/entry.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { referencesOf } from '../../shared/model/references.ts';
import { hasBlob } from './blobs.ts';
import { type EntryRow, parseEntry } from './entries.ts';
import { project } from './projections/index.ts';
import { Memo } from './projections/memo.ts';
import type { Target } from './projections/target.ts';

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
export function replayInto(place: Omit<Target, 'memo'>): (row: EntryRow) => void {
  const target = { ...place, memo: new Memo() };
  return (row) => {
    try {
      const entry = parseEntry(row);
      requireTexts(target, entry);
      project(target, entry);
    } catch (error) {
      if (error instanceof BadEntry || !(error instanceof UserError || error instanceof SyntaxError)) throw error;
      throw new BadEntry(row.seq, `cannot be applied: ${messageOf(error)}`);
    }
  };
}
