import type { ReactElement, ReactNode } from 'react';

export interface Column<Row> {
  id: string;
  /** Its id, if absent. */
  header?: ReactNode;
  cell: (row: Row) => ReactNode;
  right?: boolean;
  width?: number | string;
  sorted?: 'ascending' | 'descending';
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row, index: number) => string | number;
  /** A click anywhere on a row. Give one of its cells a button too, for the keyboard. */
  onOpen?: (row: Row) => void;
  isCurrent?: (row: Row) => boolean;
  /** Columns keep their stated widths, and the others share the rest. Below this width the table scrolls. */
  minWidth?: number;
  maxHeight?: number | string;
  boxed?: boolean;
}

export function TableHead<Row>({ columns }: Pick<Props<Row>, 'columns'>): ReactElement {
  return (
    <thead>
      <tr>
        {columns.map(({ id, header, right, width, sorted }) => (
          <th key={id} scope="col" className={right ? 'right' : undefined} style={{ width }} aria-sort={sorted}>
            {header ?? id}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function TableRow<Row>({
  columns,
  row,
  onOpen,
  isCurrent,
}: Pick<Props<Row>, 'columns' | 'onOpen' | 'isCurrent'> & { row: Row }): ReactElement {
  return (
    <tr className={onOpen && 'opens'} aria-current={isCurrent?.(row)} onClick={onOpen && (() => onOpen(row))}>
      {columns.map(({ id, cell, right }) => (
        <td key={id} className={right ? 'right' : undefined}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
}

export function Table<Row>({
  label,
  rows,
  keyOf,
  minWidth,
  maxHeight,
  boxed = false,
  ...shared
}: Props<Row>): ReactElement {
  return (
    <div
      className={boxed ? 'table-scroll boxed' : 'table-scroll'}
      style={{ maxHeight }}
      tabIndex={maxHeight ? 0 : undefined}
    >
      <table className={minWidth ? 'table fixed' : 'table'} style={{ minWidth }} aria-label={label}>
        <TableHead columns={shared.columns} />
        <tbody>
          {rows.map((row, index) => (
            <TableRow key={keyOf(row, index)} row={row} {...shared} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
