import type { ImportOptions, TableField } from '../../../../shared/contract/imports.ts';
import { BadRow, type Notes, quoted } from '../notes.ts';
import type { Row } from '../rows/sheet.ts';
import { forecasterName, isMissing, type ReadCell, remembering, tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { parseOutcome, type Verdict } from '../values/outcomes.ts';
import type { Edge, Times } from '../values/times.ts';
import type { Reading } from './format.ts';
import type { Mapping } from './table-columns.ts';

const SHARE_FIELDS = ['probability', 'market_probability', 'yes_ask', 'no_ask'] as const;
type ShareField = (typeof SHARE_FIELDS)[number];

/** Stands between the cells of a field that is formed from several columns. */
const JOINER = ' · ';

export type TableRow = Record<'event' | 'market' | 'forecaster' | 'title' | 'category' | 'rationale', string> &
  Record<Exclude<ShareField, 'probability'> | 'forecast_time' | 'close_time', number | undefined> & {
    probability: number;
    outcome: Verdict | undefined;
  };

/** The name of each field's first column. */
export type Columns = Partial<Record<TableField, string>>;
type Shares = Map<TableField, ShareColumn>;
type Read<Value> = (row: Row) => Value;

export function sharesOf(columns: Columns, { units }: ImportOptions): Shares {
  return new Map(
    SHARE_FIELDS.flatMap((field) => {
      const column = columns[field];
      return column === undefined ? [] : [[field, new ShareColumn(column, units?.[field])] as const];
    }),
  );
}

export function reportUnits(shares: Shares, { units }: ImportOptions, { problems, warnings }: Notes): void {
  const asks: TableField[] = ['yes_ask', 'no_ask'];
  const hasCents = asks.some((ask) => shares.get(ask)?.unit === 'percent');
  for (const [field, share] of shares) {
    const place = { column: share.header, field, option: 'units' } as const;
    // A long shot's asks of 1 cent would pass for $1, but for the other side's 99.
    if (hasCents && asks.includes(field) && share.unit === 'fraction' && !units?.[field])
      problems.addFirst(
        'The other ask is in cents, but no value of this one is above 1: it may be cents or dollars.',
        place,
      );
    const doubt = share.doubt();
    const inferred = share.inferredFrom();
    if (doubt) problems.addFirst(doubt.message, { ...place, row: doubt.row });
    else if (inferred) {
      const message = `The column was read as percent, since it holds ${quoted(inferred.text)}.`;
      warnings.addFirst(message, { ...place, row: inferred.row });
    }
  }
}

/** Turns a table's rows into values, for one pass over the file. */
export function rowReader({ sheet, name }: Reading, mapping: Mapping, shares: Shares, times: Times): Read<TableRow> {
  const columnOf = (field: TableField): string => sheet.columns[mapping[field][0] ?? -1] ?? '';
  const missing = (field: TableField): never => {
    throw new BadRow(`The ${field} is missing.`, { column: columnOf(field) });
  };

  function joiner(positions: number[]): Read<string> {
    // A spreadsheet respells dates on saving, which must not make new events.
    const parts = positions.map((position) => ({ position, respell: times.respeller(sheet.columns[position] ?? '') }));
    return ({ cells, number }) => {
      const texts = parts.map(({ position, respell }) => respell(cells[position] ?? '', number));
      return texts.some(Boolean) ? texts.join(JOINER) : '';
    };
  }

  /** Most cells repeat the one above, and are not read again. */
  function reader<Value>(field: TableField, absent: Value, read: ReadCell<Value>): Read<Value> {
    const [position, second] = mapping[field];
    if (position === undefined) return () => absent;
    const join = second === undefined ? undefined : joiner(mapping[field]);
    let [above, value]: [string | undefined, Value] = [undefined, absent];
    return (row) => {
      const cell = join ? join(row) : (row.cells[position] ?? '');
      if (cell === above) return value;
      value = read(cell, row.number);
      above = cell;
      return value;
    };
  }

  /** Every cell counts towards the column's unit, even one that repeats. */
  function share(field: ShareField): Read<number | undefined> {
    const [column, position = -1] = [shares.get(field), mapping[field][0]];
    return ({ cells, number }) => column?.read(cells[position] ?? '', number);
  }

  const text = (field: TableField, read: (cell: string) => string): Read<string> =>
    reader(field, '', remembering(read));
  const optional = (field: TableField, tidy: (cell: string) => string): Read<string> =>
    text(field, (cell) => (isMissing(tidy(cell)) ? '' : tidy(cell)));
  const time = (field: TableField, edge: Edge): Read<number | undefined> =>
    reader(field, undefined, times.reader(columnOf(field), edge));

  const event = text('event', (cell) => tidyName(cell) || missing('event'));
  const market = text('market', tidyName);
  const named = text('forecaster', (cell) =>
    forecasterName(tidyName(cell) || missing('forecaster'), columnOf('forecaster')),
  );
  const [probability, price] = [share('probability'), share('market_probability')];
  const [yesAsk, noAsk] = [share('yes_ask'), share('no_ask')];
  const [forecastTime, closeTime] = [time('forecast_time', 'start'), time('close_time', 'end')];
  const outcome = reader(
    'outcome',
    undefined,
    remembering((cell) => parseOutcome(cell, columnOf('outcome'))),
  );
  const [title, category] = [optional('title', tidyName), optional('category', tidyName)];
  const rationale = optional('rationale', (cell) => cell.normalize());
  return (row) => ({
    event: event(row),
    market: market(row),
    forecaster: named(row) || forecasterName(name),
    probability: probability(row) ?? missing('probability'),
    market_probability: price(row),
    yes_ask: yesAsk(row),
    no_ask: noAsk(row),
    forecast_time: forecastTime(row),
    close_time: closeTime(row),
    outcome: outcome(row),
    title: title(row),
    category: category(row),
    rationale: rationale(row),
  });
}
