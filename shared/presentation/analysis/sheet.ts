import type { Analysed, AnalysedRow, Part } from '../../contract/analysis.ts';
import type { ScoreSettings } from '../../contract/scores.ts';
import type { Interval } from '../../scoring/bootstrap.ts';
import { MIN_EVENTS } from '../../scoring/verdict.ts';
import { countsInWords, EXCLUSIONS, FLAGS } from '../../scoring/wording.ts';
import { settingsInWords } from '../settings-words.ts';
import type { DataTable, TableCell, TableColumn } from '../tables.ts';

/** A column that explains itself, with the interval of its value if it has one. */
export interface Measure extends Omit<TableColumn, 'interval'> {
  meaning?: string;
  hasInterval?: boolean;
}

export interface Line {
  row: AnalysedRow;
  /** Which of the row's probabilities lie behind it. */
  part: Part;
  /** Warnings, such as that it rests on few events. */
  marks: string[];
  cells: { value: TableCell; interval: Interval | null }[];
}

/** One table of an analysis. The window, the command line and saved files all show this, so they cannot differ. */
export interface Sheet {
  title: string;
  measures: Measure[];
  lines: Line[];
  notes: string[];
}

export interface Reading<Item> extends Omit<Measure, 'hasInterval'> {
  value: (item: Item) => TableCell | undefined;
  interval?: (item: Item) => Interval | null | undefined;
}

export function makeSheet<Item>(
  about: Pick<Sheet, 'title' | 'notes'>,
  items: Item[],
  describe: (item: Item) => Omit<Line, 'cells'>,
  readings: Reading<Item>[],
): Sheet {
  return {
    ...about,
    measures: readings.map(({ header, digits, signed, meaning, interval }) => ({
      header,
      digits,
      signed,
      meaning,
      hasInterval: interval !== undefined,
    })),
    lines: items.map((item) => ({
      ...describe(item),
      cells: readings.map(({ value, interval }) => ({
        value: value(item) ?? null,
        interval: interval?.(item) ?? null,
      })),
    })),
  };
}

/** Marks a line if any of its numbers rests on few events. */
export function smallMark(...counts: (number | undefined)[]): string[] {
  return counts.some((count) => count !== undefined && count < MIN_EVENTS) ? [`under ${MIN_EVENTS} events`] : [];
}

export function caveatsOf(rows: AnalysedRow[]): string[] {
  return rows.flatMap(({ label, provenance, flags }) =>
    countsInWords(FLAGS, flags).map((line) => `${label} (${provenance}): ${line}.`),
  );
}

export function describeSettings(settings: ScoreSettings): string {
  return `Settings: ${settingsInWords(settings)}. Intervals are 95%, over events, with seed ${settings.seed}.`;
}

/** A saved table stands alone, so it names each line's provenance, the settings, and what was left out. */
export function toTable({ title, measures, lines, notes }: Sheet, { settings, excluded, rows }: Analysed): DataTable {
  const leftOut = countsInWords(EXCLUSIONS, excluded);
  return {
    title,
    columns: [
      { header: 'Forecaster' },
      { header: 'Provenance' },
      ...measures.flatMap(({ header, digits, signed, hasInterval }) => [
        { header, digits, signed },
        ...(hasInterval ? [{ header: `${header} 95%`, digits, interval: true }] : []),
      ]),
      { header: 'Note' },
    ],
    rows: lines.map(({ row, cells, marks }) => [
      row.label,
      row.provenance,
      ...cells.flatMap(({ value, interval }, index) => (measures[index]?.hasInterval ? [value, interval] : [value])),
      marks.join('; '),
    ]),
    notes: [
      ...notes,
      describeSettings(settings),
      ...(leftOut.length > 0 ? [`Left out: ${leftOut.join('; ')}.`] : []),
      ...caveatsOf(rows),
    ],
  };
}
