import Papa from 'papaparse';
import { UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { unguarded } from '../../../../shared/presentation/csv.ts';
import {
  type Batch,
  cellTooLarge,
  checkCellSizes,
  columnNames,
  findHeader,
  HEAD_ROWS,
  type KnowsColumn,
  MOST_COLUMNS,
  type Row,
  type Sheet,
} from './sheet.ts';
import { type Split, splitPlain } from './split-plain.ts';
import type { TextFile } from './text.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const STRAY_QUOTE = 'A quoted cell has a stray or missing quote. Inside one, write a quote twice.';

function splitQuoted(text: string, delimiter: string, before: number): Split {
  const { data, errors, meta } = new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, true) as Papa.ParseResult<
    string[]
  >;
  const rows: Row[] = data.map((cells, index) => ({ number: before + index + 1, cells }));
  for (const error of errors) {
    const row = rows[error.row ?? -1];
    if (row) row.fault = STRAY_QUOTE;
  }
  return { rows, rest: text.slice(meta.cursor) };
}

/** Catches a row that has no end in sight, before its cells fill the memory. */
function checkUnfinished(row: string, delimiter: string, number: number): void {
  if (row.length > 2 * LIMITS.cellBytes) throw cellTooLarge(number);
  if (row.length <= MOST_COLUMNS) return;
  const { data } = new Papa.Parser({ delimiter, newline: '\n' }).parse(row, 0, false) as Papa.ParseResult<string[]>;
  if ((data[0]?.length ?? 0) > MOST_COLUMNS)
    throw new UserError(`Row ${number} passes the limit of ${MOST_COLUMNS} cells in a row.`);
}

/** Splits whole rows off the text, and leaves a last unfinished one. */
function split(text: string, delimiter: string, before: number): Split {
  const found = (text.includes('"') ? splitQuoted : splitPlain)(text, delimiter, before);
  if (text.includes("'")) for (const row of found.rows) row.cells = row.cells.map(unguarded);
  return found;
}

async function* readRows(file: TextFile, delimiter: string, headerRow: number): AsyncGenerator<Batch> {
  let count = 0;
  let pending = '';
  let enough = 0;
  for await (const { text, done } of file.chunks()) {
    pending += text;
    if (pending.length < enough && done < 1) continue;
    const isLong = pending.length * 3 > LIMITS.cellBytes;
    const { rows, rest } = split(pending, delimiter, count);
    if (isLong) rows.forEach(checkCellSizes);
    // Such a cell has swallowed the rows below it, which skipping would lose unseen.
    const runaway = rows.find(({ fault, cells }) => fault && cells.some((cell) => cell.includes('\n')));
    if (runaway) throw new UserError(`Row ${runaway.number}: ${STRAY_QUOTE}`);
    yield { rows: count < headerRow ? rows.slice(headerRow - count) : rows, done };
    count += rows.length;
    pending = rest;
    checkUnfinished(pending, delimiter, count + 1);
    // A long row is split from its start each time, so it is tried again only once it has grown by a quarter.
    enough = 1.25 * pending.length;
  }
  if (pending !== '')
    throw new UserError(`Row ${count + 1} has a quote that is never closed. The file may be cut short.`);
}

/** `start` is the file's first text. */
export function openDelimited(file: TextFile, start: string, knows: KnowsColumn): Sheet {
  const { delimiter, rows, header } = DELIMITERS.map((delimiter) => {
    const rows = split(start, delimiter, 0).rows.slice(0, HEAD_ROWS);
    return { delimiter, rows, header: findHeader(rows, knows) };
  }).reduce((best, next) => ((next.header?.score ?? 0) > (best.header?.score ?? 0) ? next : best));
  const headerRow = header?.row.number ?? 0;
  return {
    container: delimiter === '\t' ? 'TSV' : 'CSV',
    name: null,
    columns: columnNames(header?.row),
    head: rows.slice(headerRow),
    batches: () => readRows(file, delimiter, headerRow),
  };
}
