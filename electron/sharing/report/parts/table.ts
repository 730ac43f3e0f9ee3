import { formatInterval } from '../../../../shared/model/format.ts';
import { type Column, cellText, type DataTable, isRight } from '../../../../shared/presentation/tables.ts';
import { html, list, type Markup } from './html.ts';

/** A value, with its interval under it as on screen. */
function cellOf<Row>(column: Column<Row>, row: Row): Markup {
  const interval = column.interval?.(row);
  const digits = column.intervalDigits ?? column.digits ?? 3;
  return html`${cellText(column.value(row), column)}${interval ? html`<small>${formatInterval(interval, digits)}</small>` : null}`;
}

/** A phone cannot point at a header, so the meanings are spelt out. */
function glossaryOf(columns: Pick<Column<never>, 'header' | 'meaning'>[]): Markup | false {
  const lines = columns.flatMap(({ header, meaning }) => (meaning ? `${header}: ${meaning}` : []));
  return lines.length > 0 && html`<details><summary>What the columns mean</summary>${list(lines)}</details>`;
}

/** Any of the app's tables, with its notes. A line parts the rows wherever `groupOf` changes. On a phone, a row is a block. */
export function renderTable<Row>(table: DataTable<Row>, groupOf: (row: Row) => string = () => ''): Markup {
  const { title, columns, rows, notes = [] } = table;
  const kinds = new Map(columns.map((column) => [column, isRight(column, rows) ? 'number' : 'words']));
  const heads = Array.from(kinds, ([{ header }, kind]) => html`<th class="${kind}">${header}</th>`);
  const lines = rows.map((row, place) => {
    const isApart = groupOf(row) !== groupOf(rows[place - 1] ?? row);
    const cells = Array.from(
      kinds,
      ([column, kind]) => html`<td class="${kind}" data-header="${column.header}">${cellOf(column, row)}</td>`,
    );
    return html`<tr${isApart && html` class="apart"`}>${cells}</tr>\n`;
  });
  return html`<div class="card scroll" tabindex="0"><table class="stacked" aria-label="${title}"><thead><tr>${heads}</tr></thead><tbody>
${lines}</tbody></table></div><div class="notes">${notes.length > 0 && list(notes)}${glossaryOf(columns)}</div>`;
}
