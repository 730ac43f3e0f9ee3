import { formatFixed, formatInterval, formatSigned, NO_VALUE } from '../model/format.ts';
import { type Cell, toCsv } from './csv.ts';

export type TableCell = Cell | readonly [low: number, high: number];

export interface TableColumn {
  header: string;
  /** Decimals on a page. Without it a number is printed as it is. CSV always keeps every digit. */
  digits?: number;
  /** Shows the plus of a positive number. */
  signed?: boolean;
  /** Its cells are intervals, which CSV splits into two columns. */
  interval?: boolean;
}

/** A table that can leave the app. */
export interface DataTable {
  title: string;
  columns: TableColumn[];
  rows: TableCell[][];
  /** Printed under the table, except in CSV. */
  notes?: string[];
}

export const TABLE_FORMATS = ['csv', 'markdown', 'latex'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A cell as it reads on a page. */
export function cellText(cell: TableCell, { digits, signed }: TableColumn): string {
  if (cell === null) return NO_VALUE;
  if (typeof cell === 'string') return cell;
  if (typeof cell !== 'number') return formatInterval(cell, digits ?? 3);
  if (!Number.isFinite(cell)) return String(cell).replace('Infinity', '∞').replace('-', '−');
  if (digits === undefined) return String(cell).replace(/^-/, '−');
  return signed ? formatSigned(cell, digits) : formatFixed(cell, digits);
}

/** Numbers line up on the right. */
export function isNumeric({ columns, rows }: DataTable, column: number): boolean {
  return columns[column]?.digits !== undefined || rows.some((row) => typeof row[column] === 'number');
}

/** The header and the rows, with every digit. */
export function plainCells({ columns, rows }: DataTable): Cell[][] {
  const split = (cell: TableCell, { interval }: TableColumn): Cell[] => {
    if (cell !== null && typeof cell === 'object') return interval ? [...cell] : [cell.join(' to ')];
    return interval ? [cell, cell] : [cell];
  };
  return [
    columns.flatMap(({ header, interval }) => (interval ? [`${header} low`, `${header} high`] : header)),
    ...rows.map((row) => columns.flatMap((column, index) => split(row[index] ?? null, column))),
  ];
}

function textCells({ columns, rows }: DataTable): string[][] {
  return rows.map((row) => columns.map((column, index) => cellText(row[index] ?? null, column)));
}

/** A line break would end the row, and a control character could drive the terminal that prints it. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|&~$#]/g, '\\$&');
}

function toMarkdown(table: DataTable): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const lines = [
    `**${escapeMarkdown(table.title)}**`,
    '',
    line(table.columns.map(({ header }) => escapeMarkdown(header))),
    line(table.columns.map((_, index) => (isNumeric(table, index) ? '---:' : '---'))),
    ...textCells(table).map((row) => line(row.map(escapeMarkdown))),
    ...(table.notes ?? []).flatMap((note) => ['', escapeMarkdown(note)]),
  ];
  return `${lines.join('\n')}\n`;
}

/** TeX's own characters, and the signs that pdfLaTeX cannot set as text. Brackets and stars could join a `\\` before them. */
const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '−': '$-$',
  '–': '--',
  '≤': '$\\leq$',
  '≥': '$\\geq$',
  '±': '$\\pm$',
  '×': '$\\times$',
  '∞': '$\\infty$',
  '²': '$^2$',
  Σ: '$\\Sigma$',
};

function escapeLatex(text: string): string {
  const spell = (sign: string): string => LATEX[sign] ?? ('&%$#_{}'.includes(sign) ? `\\${sign}` : sign);
  return Array.from(oneLine(text), spell).join('');
}

function toLatex(table: DataTable): string {
  const line = (cells: string[]): string => `    ${cells.map(escapeLatex).join(' & ')} \\\\`;
  const lines = [
    '% Needs \\usepackage{booktabs,graphicx}',
    '\\begin{table}',
    '  \\centering\\small',
    `  \\caption{${escapeLatex(table.title)}}`,
    // Shrinks a table only if it is wider than the page.
    '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `  \\begin{tabular}{${table.columns.map((_, index) => (isNumeric(table, index) ? 'r' : 'l')).join('')}}`,
    '    \\toprule',
    line(table.columns.map(({ header }) => header)),
    '    \\midrule',
    ...textCells(table).map(line),
    '    \\bottomrule',
    '  \\end{tabular}}',
    ...(table.notes ?? []).map((note) => `  \\par\\smallskip{\\footnotesize\\raggedright ${escapeLatex(note)}\\par}`),
    '\\end{table}',
  ];
  return `${lines.join('\n')}\n`;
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
