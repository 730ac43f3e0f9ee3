import { cellText, type DataTable, isNumeric, type TableCell } from '../../shared/presentation/tables.ts';
import { formatTable } from './output.ts';

/** A table that can also be saved, laid out for the terminal under its title. */
export function tableInWords(table: DataTable): string {
  const columns = table.columns.map((column, index) => ({
    title: column.header.endsWith('95%') ? '95%' : column.header,
    align: isNumeric(table, index) ? ('right' as const) : undefined,
    cell: (row: TableCell[]) => cellText(row[index] ?? null, column),
  }));
  const body = table.rows.length === 0 ? 'Nothing to show yet.' : formatTable(table.rows, columns);
  return [table.title, body, ...(table.notes ? [table.notes.join('\n')] : [])].join('\n\n');
}
