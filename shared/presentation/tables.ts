import { formatFixed, formatInterval, formatSigned, NO_VALUE } from '../model/format.ts';
import { PRINTED } from '../model/limits.ts';
import { abridge, shorten } from '../model/shorten.ts';
import { spellTimes } from '../model/time.ts';
import { type Cell, toCsv } from './csv.ts';
import { latexTable } from './latex.ts';

type TableCell = Cell | readonly [low: number, high: number];

type Spelling = Pick<Column<unknown>, 'digits' | 'signed'>;

/** Declared once, for the screen, the terminal and every saved format. */
export interface Column<Row> {
  header: string;
  /** What the screen says of it, when asked. */
  meaning?: string;
  // Methods, so that a table of any rows can stand where one of unknown rows is wanted.
  value(this: void, row: Row): TableCell | undefined;
  /** How the value reads on a page, where that is not as CSV holds it. */
  text?(this: void, row: Row): string;
  /** The value's 95% interval. It stands under the value on screen, and elsewhere in a column of its own. */
  interval?(this: void, row: Row): readonly [low: number, high: number] | null | undefined;
  /** Where they are not the value's own. */
  intervalHeader?: string;
  intervalDigits?: number;
  /** Decimals on a page. Without it a number is printed as it is. CSV always keeps every digit. */
  digits?: number;
  /** Shows the plus of a positive number. */
  signed?: boolean;
  /** Its values are themselves ranges, which CSV splits into two columns. */
  isRange?: boolean;
  /** For a number that has been put into words. Any other number lines up on the right by itself. */
  right?: boolean;
}

export interface DataTable<Row = unknown> {
  title: string;
  /** What the table shows, in sentences. Markdown sets them above it. */
  summary?: string[];
  columns: Column<Row>[];
  rows: Row[];
  /** Printed under the table, except in CSV. */
  notes?: string[];
  /** They follow the others in CSV alone, to say what a page says in its title and notes. */
  csvColumns?: Column<Row>[];
}

type Grid<Row> = Pick<DataTable<Row>, 'columns' | 'rows' | 'csvColumns'>;

export const TABLE_FORMATS = ['csv', 'markdown', 'latex'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A cell as it reads on a page. */
export function cellText(cell: TableCell | undefined, { digits, signed }: Spelling): string {
  if (cell === null || cell === undefined) return NO_VALUE;
  if (typeof cell === 'string') return cell;
  if (typeof cell !== 'number') return formatInterval(cell, digits ?? 3);
  if (!Number.isFinite(cell)) return String(cell).replace('Infinity', '∞').replace('-', '−');
  if (digits === undefined) return String(cell).replace(/^-/, '−');
  return signed ? formatSigned(cell, digits) : formatFixed(cell, digits);
}

export function textOf<Row>(column: Partial<Omit<Column<Row>, 'header'>>, row: Row): string {
  return column.text?.(row) ?? cellText(column.value?.(row), column);
}

export function isRight<Row>({ right, digits, value }: Partial<Omit<Column<Row>, 'header'>>, rows: Row[]): boolean {
  return right ?? (digits !== undefined || rows.some((row) => typeof value?.(row) === 'number'));
}

function withIntervals<Row>(columns: Column<Row>[]): Column<Row>[] {
  return columns.flatMap((column) => {
    const { header, digits, interval, intervalHeader = `${header} 95%`, intervalDigits = digits } = column;
    return interval
      ? [column, { header: intervalHeader, digits: intervalDigits, isRange: true, value: interval }]
      : column;
  });
}

/** The header and the rows, with every digit. */
export function plainCells<Row>(table: Grid<Row>): Cell[][] {
  const columns = withIntervals([...table.columns, ...(table.csvColumns ?? [])]);
  const split = (cell: TableCell, { isRange }: Column<Row>): Cell[] => {
    if (cell !== null && typeof cell === 'object') return isRange ? [...cell] : [cell.join(' to ')];
    return isRange ? [cell, cell] : [cell];
  };
  return [
    columns.flatMap(({ header, isRange }) => (isRange ? [`${header} low`, `${header} high`] : header)),
    ...table.rows.map((row) => columns.flatMap((column) => split(column.value(row) ?? null, column))),
  ];
}

/** As it reads on a page or in a terminal. */
function textCells<Row>({ columns: declared, rows }: Grid<Row>): {
  headers: string[];
  right: boolean[];
  cells: string[][];
} {
  const columns = withIntervals(declared);
  return {
    headers: columns.map(({ header }) => header),
    right: columns.map((column) => isRight(column, rows)),
    cells: rows.map((row) => columns.map((column) => textOf(column, row))),
  };
}

/** For print, where a time is spelt for people and every line of a cell has a limit. */
export function printedCells<Row>(table: Grid<Row>): ReturnType<typeof textCells> {
  const { headers, right, cells } = textCells(table);
  const printed = (text: string): string => spellTimes(text).replace(/.+/g, (line) => shorten(line, PRINTED.cell));
  return { headers: headers.map(printed), right, cells: cells.map((row) => row.map(printed)) };
}

const ROW_NOTE = /^(?<row>.+?): (?:(?<count>[\d,]+) (?<unit>forecast|event)s? )?(?<said>.+?)\.?$/;

/** Notes of the form "Row: what is so of it" that say the same of several rows become one, which names the rows. */
function notesOnce({ notes = [] }: DataTable): string[] {
  const parts = [...new Set(notes.map((note) => abridge(oneLine(note))))].map((note) => {
    const { row = '', count, unit = '', said = note } = ROW_NOTE.exec(note)?.groups ?? {};
    const what = unit && `${unit.charAt(0).toUpperCase()}${unit.slice(1)}s `;
    return { note, said: `${what}${said}`, row: `${shorten(row, PRINTED.cell)}${count ? ` (${count})` : ''}` };
  });
  return [...Map.groupBy(parts, ({ said }) => said)].flatMap(([said, alike]) =>
    alike.length === 1
      ? alike.map(({ note }) => note)
      : `${said}. This applies to ${alike.map(({ row }) => row).join(', ')}.`,
  );
}

/** A line break would end the row, and a control character could drive the terminal that prints it. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$#]/g, '\\$&');
}

function toMarkdown(table: DataTable): string {
  const { headers, right, cells: rows } = printedCells(table);
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const lines = [
    `**${escapeMarkdown(abridge(table.title))}**`,
    '',
    ...(table.summary ?? []).flatMap((sentence) => [escapeMarkdown(abridge(sentence)), '']),
    line(headers.map(escapeMarkdown)),
    line(right.map((isNumber) => (isNumber ? '---:' : '---'))),
    ...rows.map((row) => line(row.map(escapeMarkdown))),
    ...notesOnce(table).flatMap((note) => ['', escapeMarkdown(note)]),
  ];
  return `${lines.join('\n')}\n`;
}

function toLatex(table: DataTable): string {
  const { headers, right, cells } = printedCells(table);
  const columns = withIntervals(table.columns).map(({ isRange = false }, at) => ({
    header: oneLine(headers[at] ?? ''),
    isRight: right[at] ?? false,
    isRange,
    cells: cells.map((row) => oneLine(row[at] ?? '')),
  }));
  return latexTable(oneLine(abridge(table.title)), columns, notesOnce(table));
}

export function formatTable(table: DataTable, format: TableFormat): string {
  switch (format) {
    case 'csv':
      return toCsv(plainCells(table));
    case 'markdown':
      return toMarkdown(table);
    case 'latex':
      return toLatex(table);
  }
}
