import { readEntry } from '../entries.ts';
import type { Reader } from '../sql.ts';

/** The types of forecaster whose reasoning is a note. A file does not say whether its forecaster is a person. */
export const NOTE_WRITERS = ['person', 'imported'];

export function writesNotes(db: Reader, forecaster: string): boolean {
  return NOTE_WRITERS.includes(readEntry(db, forecaster, 'forecaster').body.type);
}
