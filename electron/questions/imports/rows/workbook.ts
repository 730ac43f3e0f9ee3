import { readFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import readWorkbook, { type SheetData } from 'read-excel-file/node';
import { messageOf, UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { DAY, SECOND, toInstant } from '../../../../shared/model/time.ts';
import { unguarded } from '../../../../shared/presentation/csv.ts';
import { mebibytes, quoted } from '../notes.ts';
import type { FileFacts } from './file.ts';
import { checkCellSizes, columnNames, findHeader, HEAD_ROWS, type KnowsColumn, type Row, type Sheet } from './sheet.ts';
import { unifyLines } from './text.ts';

/** A spreadsheet keeps a time as a fraction of a day, which can fall a hair short of the second that was typed. */
function millisOf(date: Date): number {
  const second = Math.round(date.getTime() / SECOND) * SECOND;
  return Math.abs(second - date.getTime()) <= 1 ? second : date.getTime();
}

/** Times are spelled with no zone, as a workbook has none. A column of midnights holds bare dates. */
function rowsOf(data: SheetData): Row[] {
  const timed = new Set<number>();
  for (const cells of data as unknown[][]) {
    cells.forEach((cell, column) => {
      if (cell instanceof Date && millisOf(cell) % DAY !== 0) timed.add(column);
    });
  }
  const spell = (cell: unknown, column: number): string => {
    if (typeof cell === 'string') return unguarded(unifyLines(cell));
    if (!(cell instanceof Date)) return cell === null ? '' : JSON.stringify(cell);
    if (Number.isNaN(cell.getTime())) return 'an invalid date';
    return toInstant(millisOf(cell)).slice(0, timed.has(column) ? -1 : 10);
  };
  return data.map((cells, index) => ({ number: index + 1, cells: cells.map(spell) }));
}

async function readSheets({ path, size }: FileFacts): Promise<{ sheet: string; data: SheetData }[]> {
  const tooLarge = new UserError(
    `${path} passes the limit of ${mebibytes(LIMITS.documentBytes)} for a workbook, packed or unpacked. Save it as CSV.`,
  );
  if (size > LIMITS.documentBytes) throw tooLarge;
  try {
    const bytes = await readFile(path);
    let unpacked = 0;
    unzipSync(bytes, {
      filter({ originalSize }) {
        unpacked += originalSize;
        return false;
      },
    });
    if (unpacked > LIMITS.documentBytes) throw tooLarge;
    return await readWorkbook(bytes, { trim: false });
  } catch (error) {
    throw error === tooLarge
      ? error
      : new UserError(`${path} is not an xlsx workbook, or is damaged: ${messageOf(error)}`);
  }
}

/** Takes the named sheet, or else the first of those that look most like a table of ours. */
export async function openWorkbook(
  file: FileFacts,
  chosen: string | undefined,
  knows: KnowsColumn,
): Promise<{ sheet: Sheet; sheets: string[] }> {
  const all = await readSheets(file);
  const sheets = all.map(({ sheet }) => sheet);
  const [best] = all
    .filter(({ sheet }) => chosen === undefined || sheet === chosen)
    .map(({ sheet, data }) => ({ name: sheet, data, header: findHeader(rowsOf(data.slice(0, HEAD_ROWS)), knows) }))
    .sort((a, b) => (b.header?.score ?? 0) - (a.header?.score ?? 0));
  if (!best)
    throw new UserError(`The workbook has no sheet ${quoted(chosen ?? '')}. It has: ${sheets.map(quoted).join(', ')}.`);
  const rows = rowsOf(best.data).slice(best.header?.row.number ?? 0);
  rows.forEach(checkCellSizes);
  const sheet: Sheet = {
    container: 'xlsx',
    name: best.name,
    columns: columnNames(best.header?.row),
    head: rows.slice(0, HEAD_ROWS),
    batches: () => [{ rows, done: 1 }],
  };
  return { sheet, sheets };
}
