import type { ImportOptions, ImportReport } from '../../../../shared/contract/imports.ts';
import type { Notes } from '../notes.ts';
import type { Companion } from '../plan/companion.ts';
import type { Sheet } from '../rows/sheet.ts';
import type { StagedEvent } from '../staged.ts';

export interface Reading {
  sheet: Sheet;
  options: ImportOptions;
  /** The file's name without its extension. */
  name: string;
  now: number;
  report: (done: number) => void;
}

export interface StagedFile {
  rows: number;
  skippedRows: number;
  events: StagedEvent[];
  notes: Notes;
  mapping: ImportReport['mapping'];
  /** The columns whose cells give away prices or forecasts. */
  revealing: string[];
  /** The namespace of its events. Without one they go into one of the user's data sets. */
  venue?: string;
  /** The data set to use if the user names none. */
  dataset?: string;
  /** The due date, if it is a ForecastBench question set. */
  due?: string;
  companion?: Companion;
}

export interface Format {
  id: ImportReport['format'];
  name: string;
  /** Whether this is one of its column names. */
  knows(column: string): boolean;
  fits(columns: string[]): boolean;
  stage(reading: Reading): Promise<StagedFile>;
}
