import type { TableField } from '../../../../shared/contract/imports.ts';
import { crowdName } from '../../../../shared/model/forecaster.ts';
import type { FinalResult } from '../../../../shared/venues/venue.ts';
import {
  forecasterName,
  isMissing,
  nameKey,
  type ReadCell,
  remembering,
  tidyName,
  valueKey,
} from '../../../platform/reading/cells.ts';
import { BadRow, quoted } from '../../../platform/reading/notes.ts';
import type { Edge, Times } from '../../../platform/reading/times.ts';
import type { Row } from '../rows/sheet.ts';
import { MINUS_ONE, outcomeIn, parseOutcome, type ShareColumn } from '../values/numbers.ts';
import { resultIn } from '../values/sides.ts';
import { hasForecasts, type Layout } from './table-columns.ts';
import type { Column } from './table-survey.ts';

/** Stands between the cells of a field that is formed from several columns. */
export const JOINER = ' · ';
export const UNNAMED = '(unnamed)';

type Texts = 'event' | 'market' | 'forecaster' | 'title' | 'category' | 'rationale' | 'link';
type Numbers = 'probability' | 'market_probability' | 'yes_ask' | 'no_ask' | 'forecast_time' | 'close_time';

/** At most one probability, and what a row says around it. Every shape of table is read as these. */
export interface Entry extends Record<Texts, string>, Record<Numbers, number | undefined> {
  /** Of its market. A text is that of the whole event, and may name the winner. */
  outcome: FinalResult | string | undefined;
}

/** An outcome column either gives each row's own market an outcome, or names the event's winner on every row. */
export class OutcomeColumn {
  namesWinners = false;
  /** A cell that is no outcome has named its own row's market. */
  hasNamed = false;

  restart(): void {
    this.hasNamed = this.namesWinners;
  }

  settle(): boolean {
    const hasChanged = this.hasNamed !== this.namesWinners;
    this.namesWinners = this.hasNamed;
    return hasChanged;
  }
}

/** A table, with the readers that gather what all of a column's cells say. */
export interface Table extends Layout {
  /** Of the forecaster, where no column gives one. */
  name: string;
  shares: Map<Column, ShareColumn>;
  outcomes: OutcomeColumn;
  /** The cell that lists each event's options, where another table has them. */
  optionsElsewhere?: Map<string, string>;
}

export type Read<Value> = (row: Row) => Value;

export const cellOf = ({ cells }: Row, column: Column | undefined): string => cells[column?.position ?? -1] ?? '';

export function missing({ mapping }: Layout, field: TableField): never {
  const retry = field === 'probability' ? [{ allowUnanswered: true }] : undefined;
  throw new BadRow(`The ${field} is missing.`, {
    column: (mapping[field][0] ?? mapping.probabilities[0])?.name,
    retry,
  });
}

export function unnamedIn({ mapping, options, name }: Table): string {
  const own = mapping.forecaster.length > 0 ? (options.forecaster ?? UNNAMED) : name;
  return options.crowd ? crowdName(options.forecaster ?? name) : own;
}

/** Most cells repeat the one above, and are not read again. */
function fieldReader<Value>(columns: Column[], times: Times, absent: Value, read: ReadCell<Value>): Read<Value> {
  const position = columns[0]?.position;
  if (position === undefined) return () => absent;
  // A spreadsheet respells dates on saving, which must not make new events.
  const parts = columns.length > 1 && columns.map((column) => ({ column, respell: times.respeller(column.name) }));
  const join: Read<string> | false =
    parts &&
    ((row) => {
      const texts = parts.map(({ column, respell }) => respell(cellOf(row, column), row.number));
      return texts.some(Boolean) ? texts.join(JOINER) : '';
    });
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
export function shareReader({ shares }: Table, column: Column | undefined): Read<number | undefined> {
  const [share, position = -1] = [column && shares.get(column), column?.position];
  return ({ cells, number }) => share?.read(cells[position] ?? '', number);
}

/** Reads all of a row but its probabilities and its outcome. */
export function commonReader(table: Table, times: Times): Read<Entry> {
  const { mapping, options } = table;
  const nameOf = (field: TableField): string => mapping[field][0]?.name ?? '';
  const text = (field: TableField, read: (cell: string) => string): Read<string> =>
    fieldReader(mapping[field], times, '', remembering(read));
  const optional = (field: TableField, tidy: (cell: string) => string): Read<string> =>
    text(field, (cell) => (isMissing(tidy(cell)) ? '' : tidy(cell)));
  const time = (field: TableField, edge: Edge): Read<number | undefined> =>
    fieldReader(mapping[field], times, undefined, times.reader(nameOf(field), edge));

  const event = text('event', (cell) => tidyName(cell) || missing(table, 'event'));
  const market = text('market', tidyName);
  const named = text('forecaster', (cell) => forecasterName(tidyName(cell), nameOf('forecaster')));
  const isByColumn = mapping.probability.length > 1 && (options.columnsAre ?? 'forecasters') === 'forecasters';
  const unnamed = hasForecasts(table) && !isByColumn ? unnamedIn(table) : '';
  const price = shareReader(table, mapping.market_probability[0]);
  const [yesAsk, noAsk] = [shareReader(table, mapping.yes_ask[0]), shareReader(table, mapping.no_ask[0])];
  const [forecastTime, closeTime] = [time('forecast_time', 'start'), time('close_time', 'end')];
  const [title, category] = [optional('title', tidyName), optional('category', tidyName)];
  const rationale = optional('rationale', (cell) => cell.normalize());
  const link = optional('link', tidyName);
  return (row) => ({
    event: event(row),
    market: market(row),
    forecaster: named(row) || forecasterName(unnamed),
    probability: undefined,
    market_probability: price(row),
    yes_ask: yesAsk(row),
    no_ask: noAsk(row),
    forecast_time: forecastTime(row),
    close_time: closeTime(row),
    outcome: undefined,
    title: title(row),
    category: category(row),
    rationale: rationale(row),
    link: link(row),
  });
}

/** Contests mark an unknown outcome with −1, and classifiers a NO. Undefined where it is a market's label, or has been explained. */
function doubtOfMinusOne({ mapping, options }: Layout): ((text: string) => BadRow) | undefined {
  const named = [...mapping.market.flatMap(({ cells }) => cells), ...Object.values(options.outcomeValues ?? {})];
  if (named.some((label) => MINUS_ONE.test(label))) return undefined;
  const [column] = mapping.outcome;
  const results = new Set(column?.cells.map((cell) => outcomeIn(cell)?.result));
  const meanings = results.has('yes') && !results.has('no') ? ['no', 'open'] : ['open', 'no'];
  return (text) =>
    new BadRow(`${quoted(text)} may mean NO, or that the outcome is not known.`, {
      column: column?.name,
      option: 'outcomeValues',
      retry: meanings.map((meaning) => ({ outcomeValues: { '-1': meaning } })),
    });
}

/** Gives a row with the outcomes that the user has explained in their place. */
export function outcomeRespeller({ mapping, options: { outcomeValues } }: Layout): Read<Row> | undefined {
  if (!outcomeValues) return undefined;
  const meanings = new Map(Object.entries(outcomeValues).map(([value, meaning]) => [valueKey(value), meaning]));
  const meaningOf = remembering((cell) => meanings.get(valueKey(cell)) ?? cell);
  const positions = new Set(mapping.outcome.map(({ position }) => position));
  return (row) => ({
    ...row,
    cells: row.cells.map((cell, at) => (positions.has(at) ? meaningOf(cell, row.number) : cell)),
  });
}

/** Reads the outcome of a row that has this market. */
export function outcomeReader(table: Table, times: Times): (row: Row, market: string) => Entry['outcome'] {
  const { mapping, outcomes } = table;
  const [column] = mapping.outcome;
  const said = fieldReader(
    mapping.outcome.slice(0, 1),
    times,
    null,
    remembering((cell) => ({ text: tidyName(cell), finalResult: outcomeIn(cell), isMinusOne: MINUS_ONE.test(cell) })),
  );
  const mayLackMarkets = !hasForecasts(table);
  const minusOne = doubtOfMinusOne(table);
  return (row, market) => {
    const cell = said(row);
    if (!cell || cell.text === '') return undefined;
    if (minusOne && cell.isMinusOne) throw minusOne(cell.text);
    // A number with decimals is a quantity, and nobody's name.
    if (
      market === ''
        ? mayLackMarkets && (cell.finalResult !== null || !/^-?\d*\.\d+$/.test(cell.text))
        : outcomes.namesWinners
    )
      return cell.text;
    if (cell.finalResult !== null) return cell.finalResult;
    outcomes.hasNamed ||= nameKey(cell.text) === nameKey(market) || (resultIn(cell.text) ?? '') === resultIn(market);
    return parseOutcome(cell.text, column?.name ?? '');
  };
}
