import { hash } from 'node:crypto';
import { formatInterval } from '../../../../shared/model/format.ts';
import { type Column, type DataTable, isRight, textOf } from '../../../../shared/presentation/tables.ts';
import { printable } from '../../../../shared/proofs/shown.ts';
import { STYLE } from './style.ts';

/** Markup that is safe to place in a page. A plain string is always escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | null | Part[];

/** Printable ASCII that needs no escape, as nearly every part of a large site is. */
const PLAIN = /^[ !#-%(-;=?-~]*$/;

function spell(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'number') return String(part);
  if (Array.isArray(part)) return part.reduce((text: string, one) => text + spell(one), '');
  if (!part || PLAIN.test(part)) return part || '';
  return printable(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  let text = '';
  for (let at = 0; at < strings.length; at++) text += (strings[at] ?? '') + spell(parts[at] ?? null);
  return new Markup(text);
}

export function list(lines: string[]): Markup {
  return html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

/** Outside text, with its line breaks and its `**bold**`. */
export function prose(text: string): Markup[] {
  return text.split(/\r?\n/).map((line, number) => {
    const parts = line.split(/\*\*(.+?)\*\*/).map((part, index) => (index % 2 ? html`<b>${part}</b>` : part));
    return html`${number > 0 && html`<br>`}${parts}`;
  });
}

/** A forecaster as a page names it. `colour` is a class of the style sheet. */
export interface Series {
  name: string;
  colour: string;
  /** Its own page, where it has one. */
  href?: string;
}

export function named({ name, colour, href }: Series): Markup {
  const own = html`<bdi class="name ${colour}">${name}</bdi>`;
  return href === undefined ? own : html`<a href="${href}">${own}</a>`;
}

/** A whole page, whose policy allows only what `allowed` names. */
export function renderShell(title: string, allowed: string, head: Markup, body: Markup): string {
  const policy = `default-src 'none'; ${allowed}; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,">
${head}</head>
<body>${body}
</body></html>
`.text;
}

/** One that stands alone, with no script, no request and no style but its own. `ownStyle` holds no outside text. */
export function renderDocument(title: string, body: Markup, ownStyle: string = ''): string {
  const style = STYLE + ownStyle;
  const allowed = `style-src 'sha256-${hash('sha256', style, 'base64')}'`;
  return renderShell(title, allowed, html`<style>${new Markup(style)}</style>`, body);
}

/** By a column's header, what stands in place of a cell's plain text. */
export type Dress<Row> = Partial<Record<string, (row: Row, text: string) => Markup>>;

/** A value, with its interval under it as on screen. */
function cellOf<Row>(column: Column<Row>, row: Row, dress: Dress<Row>): Markup {
  const own = dress[column.header];
  if (own) return own(row, textOf(column, row));
  const interval = column.interval?.(row);
  const digits = column.intervalDigits ?? column.digits ?? 3;
  return html`${textOf(column, row)}${interval ? html`<small>${formatInterval(interval, digits)}</small>` : null}`;
}

/** A phone cannot point at a header, so the meanings are spelt out. */
function glossaryOf(columns: Pick<Column<never>, 'header' | 'meaning'>[]): Markup | false {
  const lines = columns.flatMap(({ header, meaning }) => (meaning ? `${header}: ${meaning}` : []));
  return lines.length > 0 && html`<details><summary>What the columns mean</summary>${list(lines)}</details>`;
}

/** Any of the app's tables, with its notes. A line parts the rows wherever `groupOf` changes. On a phone, a row is a block. */
export function renderTable<Row>(
  table: DataTable<Row>,
  groupOf: (row: Row) => string = () => '',
  dress: Dress<Row> = {},
): Markup {
  const { title, columns, rows, notes = [] } = table;
  const kinds = new Map(columns.map((column) => [column, isRight(column, rows) ? 'number' : 'words']));
  const heads = Array.from(kinds, ([{ header }, kind]) => html`<th class="${kind}">${header}</th>`);
  const lines = rows.map((row, place) => {
    const isApart = groupOf(row) !== groupOf(rows[place - 1] ?? row);
    const cells = Array.from(
      kinds,
      ([column, kind]) => html`<td class="${kind}" data-header="${column.header}">${cellOf(column, row, dress)}</td>`,
    );
    return html`<tr${isApart && html` class="apart"`}>${cells}</tr>\n`;
  });
  return html`<div class="card scroll" tabindex="0"><table class="stacked" aria-label="${title}"><thead><tr>${heads}</tr></thead><tbody>
${lines}</tbody></table></div><div class="notes">${notes.length > 0 && list(notes)}${glossaryOf(columns)}</div>`;
}
