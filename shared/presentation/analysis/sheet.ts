import type { Analysed, AnalysedRow, Part } from '../../contract/analysis.ts';
import type { ScoreSettings } from '../../contract/scores.ts';
import { formatCount, NO_VALUE } from '../../model/format.ts';
import { MIN_EVENTS } from '../../scoring/verdict.ts';
import { countsInWords, FLAGS } from '../../scoring/wording.ts';
import { leftOutInWords, markingLeaks, settingsInWords } from '../settings-words.ts';
import type { Column, DataTable } from '../tables.ts';

export interface Line {
  row: AnalysedRow;
  /** Which of the row's probabilities lie behind it. */
  part: Part;
  /** Warnings, such as that it rests on few events. */
  marks: string[];
}

/** One table of an analysis. The window, the command line and saved files all show this, so they cannot differ. */
export interface Sheet extends DataTable<{ line: Line }> {
  notes: string[];
}

export function makeSheet<Item>(
  about: Pick<Sheet, 'title' | 'notes'>,
  items: Item[],
  describe: (item: Item) => Line,
  columns: Column<Item>[],
): Sheet {
  const rows = items.map((item) => {
    const line = describe(item);
    return { ...item, line: line.row.mayHaveKnown ? { ...line, marks: [...line.marks, 'may have known'] } : line };
  });
  // Its columns are given only these rows, so what else a row holds can be forgotten.
  return { ...about, rows, columns: columns as Column<unknown>[] };
}

export function count<Item>(column: Column<Item>): Column<Item> {
  function text(item: Item): string {
    const value = column.value(item);
    return typeof value === 'number' ? formatCount(value) : NO_VALUE;
  }
  return { digits: 0, text, ...column };
}

export function figure<Item>(column: Column<Item>): Column<Item> {
  return { digits: 3, ...column };
}

type Mean = { mean: number; interval: [number, number] | null } | null | undefined;

/** A mean over events, with its interval. */
export function estimate<Item>({
  of,
  ...column
}: Omit<Column<Item>, 'value'> & { of: (item: Item) => Mean }): Column<Item> {
  return figure({ ...column, value: (item) => of(item)?.mean, interval: (item) => of(item)?.interval });
}

/** Marks a line if any of its numbers rests on few events. */
export function smallMark(...counts: (number | undefined)[]): string[] {
  return counts.some((events) => events !== undefined && events < MIN_EVENTS) ? [`under ${MIN_EVENTS} events`] : [];
}

function caveatsOf(rows: AnalysedRow[]): string[] {
  return rows.flatMap(({ label, provenance, flags }) =>
    countsInWords(FLAGS, flags).map((line) => `${label} (${provenance}): ${line}.`),
  );
}

export function describeSettings(settings: ScoreSettings): string {
  return `Settings: ${settingsInWords(settings)}. Intervals are 95%, over events, with seed ${settings.seed}.`;
}

/** A saved table stands alone, so it names each line's provenance, the settings, and what was left out. */
export function toTable({ columns, notes, ...sheet }: Sheet, { settings, excluded, rows }: Analysed): Sheet {
  const table: Sheet = {
    ...sheet,
    columns: [
      { header: 'Forecaster', value: ({ line }) => line.row.label },
      { header: 'Provenance', value: ({ line }) => line.row.provenance },
      ...columns,
      { header: 'Note', value: ({ line }) => line.marks.join('; ') },
    ],
    notes: [...notes, describeSettings(settings), ...leftOutInWords(excluded), ...caveatsOf(rows)],
  };
  return markingLeaks(table, settings);
}
