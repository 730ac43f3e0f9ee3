import type { ImportOptions, ImportReport } from '../../../../shared/contract/imports.ts';
import { countOf } from '../../../../shared/model/format.ts';
import type { EventRow } from '../../../ledger/queries/events.ts';
import { likenessOf } from '../../../platform/reading/cells.ts';
import { BadRow, emptyNotes, type Notes, quoted } from '../../../platform/reading/notes.ts';
import type { HeldNumber } from '../plan/numbers.ts';
import type { Companion } from '../plan/reconcile.ts';
import { isBlank, type OpenedFile, type Row, type Sheet } from '../rows/sheet.ts';
import { type StagedEvent, Staging } from '../staged.ts';
import { Times } from '../../../platform/reading/times.ts';

export interface Reading {
  sheet: Sheet;
  options: ImportOptions;
  /** Who made the forecasts, if no column says: the name that the user gave, or the file's name without its extension. */
  name: string;
  /** The file's name without its extension. */
  stem: string;
  /** Opens the other tables of its zip, and of the files given with it. Each of them is staged in its own turn. */
  others: () => Promise<OpenedFile[]>;
  /** The data set's event with this id, if the workspace holds one. */
  heldEvent: (id: string) => EventRow | undefined;
  /** This data set's questions that ask for a number or are a hub's. */
  heldNumbers: (dataset: string) => HeldNumber[];
  now: number;
  report: (done: number) => void;
}

export interface StagedFile {
  rows: number;
  skippedRows: number;
  /** Rows of a kind that the format does not read. Its warnings say why. */
  unreadRows?: number;
  events: StagedEvent[];
  notes: Notes;
  mapping: ImportReport['mapping'];
  /** The columns whose cells give away prices or forecasts. */
  revealing: string[];
  /** In words, by column: what was read from one that no field is mapped to. */
  readAs?: Map<string, string>;
  /** The namespace of its events. Without one they go into one of the user's data sets. */
  venue?: string;
  /** The data set to use if the user names none. */
  dataset?: string;
  /** The due date, if it is a ForecastBench question set. */
  due?: string;
  companion?: Companion;
  /** What must be imported before it. */
  waitsFor?: string;
}

export interface Format {
  id: ImportReport['format'];
  name: string;
  /** Whether this is one of its column names. */
  knows(column: string): boolean;
  fits(columns: string[], options: ImportOptions, head: Row[]): boolean;
  stage(reading: Reading): Promise<StagedFile>;
}

const REPORT_EVERY = 0.002;

/** One pass over a file's rows. */
export interface Pass {
  staging: Staging;
  notes: Notes;
  times: Times;
}

function checkShape({ cells, fault }: Row, width: number): void {
  if (fault) throw new BadRow(fault);
  if (cells.length > width && cells.slice(width).some((cell) => cell.trim() !== '')) {
    throw new BadRow(
      `This row has ${cells.length} cells, and the header has ${width}. A cell that holds the separator needs quotes.`,
    );
  }
}

/** Hands each row of data to `take`, which must throw any `BadRow` before it keeps something of that row. */
async function scanRows(
  { sheet, options: { skipBadRows }, report }: Reading,
  notes: Notes,
  take: (row: Row) => void,
): Promise<Pick<StagedFile, 'rows' | 'skippedRows'>> {
  const { columns } = sheet;
  const width = columns.findLastIndex((name) => name !== '') + 1;
  const counts = { rows: 0, skippedRows: 0 };
  // Files that were joined end to end repeat their header.
  const isHeader = ({ cells }: Row): boolean =>
    cells[0]?.trim() === columns[0] && columns.every((name, index) => cells[index]?.trim() === name);
  let reported = 0;
  /** A first cell that shows a row to be neither blank nor a header. Most rows start as the one above does. */
  let usual: string | null = null;
  for await (const { rows, done } of sheet.batches()) {
    for (const row of rows) {
      if (row.cells[0] !== usual) {
        if (isBlank(row) || isHeader(row)) continue;
        if (!['', columns[0]].includes(row.cells[0]?.trim() ?? '')) usual = row.cells[0] ?? null;
      }
      counts.rows += 1;
      try {
        checkShape(row, columns.length);
        take(row);
        if (row.cells.length >= width) continue;
        const short = `This row has ${countOf(row.cells.length, 'cell')}, and the header has ${width}.`;
        notes.warnings.add(`${short} The rest were read as empty.`, { row: row.number });
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        if (skipBadRows) {
          counts.skippedRows += 1;
          notes.warnings.add(`Skipped. ${error.message}`, { ...error.place, row: row.number });
        } else notes.problems.add(error.message, { option: 'skipBadRows', ...error.place, row: row.number });
      }
    }
    // Each report is a message to the window's main thread, and a large file has thousands of batches.
    if (done - reported >= REPORT_EVERY || done === 1) report((reported = done));
  }
  return counts;
}

/** A column whose cells together decide how each is read. */
export interface SettledColumn {
  restart(): void;
  /** Says whether the cells so far have changed that. */
  settle(): boolean;
}

/**
 * Reads the rows, and again if they show the dates to be in another order or one of `columns` to be read otherwise. `begin`
 * gives the reader for one pass.
 */
export async function stageRows(
  reading: Reading,
  begin: (pass: Pass) => (row: Row) => void,
  columns: SettledColumn[] = [],
): Promise<StagedFile> {
  const times = new Times(reading.options);
  const { sheet } = reading;
  // The first rows nearly always settle both, which spares a second pass.
  const head = { ...reading, sheet: { ...sheet, batches: () => [{ rows: sheet.head, done: 0 }] } };
  for (let part: Reading = head; ; part = reading) {
    const notes = emptyNotes();
    const staging = new Staging(notes);
    for (const column of columns) column.restart();
    const counts = await scanRows(part, notes, begin({ staging, notes, times }));
    const hasChanged = [times, ...columns].map((column) => column.settle()).includes(true);
    if (hasChanged || part === head) continue;
    times.reportDoubt(notes);
    return { ...counts, notes, events: [...staging.events.values()], mapping: [], revealing: [] };
  }
}

function warnOfLookalikes(notes: Notes, kind: string, named: Iterable<[name: string, at: { row: number }]>): void {
  const first = new Map<string, string>();
  for (const [name, { row }] of named) {
    const key = likenessOf(name);
    const other = first.get(key);
    if (other === undefined) first.set(key, name);
    else notes.warnings.add(`${quoted(name)} and ${quoted(other)} look alike, but count as two ${kind}.`, { row });
  }
}

export function checkNames({ events, notes }: Pick<StagedFile, 'events' | 'notes'>): void {
  for (const event of events) warnOfLookalikes(notes, 'markets', event.markets);
  warnOfLookalikes(notes, 'events', new Map(events.map((event) => [event.id, event])));
}
