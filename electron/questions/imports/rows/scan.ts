import { countOf } from '../../../../shared/model/format.ts';
import { BadRow, type Notes } from '../notes.ts';
import { isBlank, type Row, type Sheet } from './sheet.ts';

const REPORT_EVERY = 0.002;

export interface Scan {
  notes: Notes;
  skipBadRows: boolean;
  report: (done: number) => void;
}

export interface RowCounts {
  rows: number;
  skippedRows: number;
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
export async function scanRows(
  sheet: Sheet,
  { notes, skipBadRows, report }: Scan,
  take: (row: Row) => void,
): Promise<RowCounts> {
  const { columns } = sheet;
  const width = columns.findLastIndex((name) => name !== '') + 1;
  const counts: RowCounts = { rows: 0, skippedRows: 0 };
  // Files that were joined end to end repeat their header.
  const isHeader = ({ cells }: Row): boolean =>
    cells[0]?.trim() === columns[0] && columns.every((name, index) => cells[index]?.trim() === name);
  let reported = 0;
  for await (const { rows, done } of sheet.batches()) {
    for (const row of rows) {
      if (isBlank(row) || isHeader(row)) continue;
      counts.rows += 1;
      try {
        checkShape(row, columns.length);
        take(row);
        if (row.cells.length < width) {
          notes.warnings.add(
            `This row has ${countOf(row.cells.length, 'cell')}, and the header has ${width}. The rest were read as empty.`,
            { row: row.number },
          );
        }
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
