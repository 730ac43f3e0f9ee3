import { type ReactElement, type ReactNode, useState } from 'react';
import { cellText, type Column as Declared, isRight, textOf } from '../../shared/presentation/tables.ts';
import { Explain } from './Badge.tsx';
import { Button } from './Button.tsx';

/** A declared column, or one for the screen alone, which may draw its own heading and cells. */
export interface Column<Row> extends Partial<Omit<Declared<Row>, 'header'>> {
  header: ReactNode;
  cell?: (row: Row) => ReactNode;
  /** A smaller second line. */
  below?: (row: Row) => ReactNode;
  width?: number | string;
  sorted?: 'ascending' | 'descending';
  /** On its heading and its cells. A `minor` column gives way in a narrow window. */
  className?: string;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** For rows whose controls hold state or the focus. Others go by their place. */
  keyOf?: (row: Row, index: number) => string | number;
  /** A click anywhere on a row. Give one of its cells a button too, for the keyboard. */
  onOpen?: (row: Row) => void;
  isCurrent?: (row: Row) => boolean;
  /** Columns keep their stated widths, and the others share the rest. Below this width the table scrolls. */
  minWidth?: number;
  maxHeight?: number | string;
  boxed?: boolean;
}

/** One line of a cell, and the whole of it on hover. */
export function Clipped({ text }: { text: string }): ReactElement {
  return (
    <div className="clip words" title={text}>
      {text}
    </div>
  );
}

function declaredCell<Row>(column: Column<Row>, row: Row): ReactNode {
  const { interval, right, digits, intervalDigits = digits } = column;
  const text = textOf(column, row);
  const range = interval?.(row);
  if (!right)
    return (
      <span className="words" title={text}>
        {text}
      </span>
    );
  return (
    <>
      <span className="nowrap">{text}</span>
      {range && <span className="below nowrap">{cellText(range, { digits: intervalDigits })}</span>}
    </>
  );
}

function secondLine<Row>({ below, right }: Column<Row>, row: Row): ReactNode {
  const line = below?.(row);
  const title = typeof line === 'string' && !right ? line : undefined;
  return (
    line && (
      <span className={right ? 'below' : 'below clip'} title={title}>
        {line}
      </span>
    )
  );
}

function classOf({ right, className }: Pick<Column<unknown>, 'right' | 'className'>): string | undefined {
  return right ? `right ${className ?? ''}` : className;
}

export function TableHead<Row>({ columns }: Pick<Props<Row>, 'columns'>): ReactElement {
  return (
    <thead>
      <tr>
        {columns.map(({ header, meaning, width, sorted, ...column }, index) => (
          <th key={index} scope="col" className={classOf(column)} style={{ width }} aria-sort={sorted}>
            {meaning ? <Explain text={meaning}>{header}</Explain> : header}
          </th>
        ))}
      </tr>
    </thead>
  );
}

type RowProps<Row> = Pick<Props<Row>, 'columns' | 'onOpen' | 'isCurrent'> & { row: Row };

export function TableRow<Row>({ columns, row, onOpen, isCurrent }: RowProps<Row>): ReactElement {
  return (
    <tr className={onOpen && 'opens'} aria-current={isCurrent?.(row)} onClick={onOpen && (() => onOpen(row))}>
      {columns.map((column, index) => (
        <td key={index} className={classOf(column)}>
          {column.cell ? column.cell(row) : declaredCell(column, row)}
          {secondLine(column, row)}
        </td>
      ))}
    </tr>
  );
}

export function Table<Row>(props: Props<Row>): ReactElement {
  const { label, rows, keyOf, columns: declared, minWidth, maxHeight, boxed, ...shared } = props;
  const columns = declared.map((column) => ({ ...column, right: isRight(column, rows) }));
  return (
    <div
      className={boxed ? 'table-scroll boxed' : 'table-scroll'}
      style={{ maxHeight }}
      tabIndex={maxHeight ? 0 : undefined}
    >
      <table className={minWidth ? 'table fixed' : 'table'} style={{ minWidth }} aria-label={label}>
        <TableHead columns={columns} />
        <tbody>
          {rows.map((row, index) => (
            <TableRow key={keyOf?.(row, index) ?? index} row={row} columns={columns} {...shared} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const PAGE_SIZE = 100;

/** A table in a card, for a list that grows by the day. */
export function LongTable<Row>({ rows, ...table }: Props<Row>): ReactElement {
  const [shown, setShown] = useState(PAGE_SIZE);
  return (
    <div className="card">
      <Table rows={rows.slice(0, shown)} {...table} />
      {rows.length > shown && (
        <div className="card-footer">
          <Button onPress={() => setShown(shown + PAGE_SIZE)}>Show more</Button>
        </div>
      )}
    </div>
  );
}
