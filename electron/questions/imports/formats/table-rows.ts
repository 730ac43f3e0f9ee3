import type { TableField } from '../../../../shared/contract/imports.ts';
import { isBaselineName } from '../../../../shared/model/forecaster.ts';
import { BadRow, type Notes, quoted } from '../notes.ts';
import type { Row } from '../rows/sheet.ts';
import { isMissing, remembering, tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { parseOutcome, type Verdict } from '../values/outcomes.ts';
import { type Edge, Times } from '../values/times.ts';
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

type Read<Value> = (row: Row) => Value;

/** Turns a table's rows into values. Units and the date order belong to whole columns, so it learns them as it reads. */
export class TableReader {
  readonly shares = new Map<TableField, ShareColumn>();
  private readonly times: Times;
  private readonly reading: Reading;
  private readonly mapping: Mapping;

  constructor(reading: Reading, mapping: Mapping) {
    this.reading = reading;
    this.mapping = mapping;
    this.times = new Times(reading.options);
    for (const field of SHARE_FIELDS) {
      const column = this.columnOf(field);
      if (column !== undefined) this.shares.set(field, new ShareColumn(column, reading.options.units?.[field]));
    }
  }

  columnOf(field: TableField): string | undefined {
    return this.reading.sheet.columns[this.mapping[field][0] ?? -1];
  }

  /** Adopts what the rows so far show. True if those rows were read otherwise, and must be read again. */
  settle(): boolean {
    return [this.times, ...this.shares.values()].map((part) => part.settle()).includes(true);
  }

  reportDoubts(notes: Notes): void {
    this.times.reportDoubt(notes);
    this.compareAsks(notes);
    for (const [field, share] of this.shares) {
      const place = { column: this.columnOf(field), field, option: 'units' } as const;
      const doubt = share.doubt();
      const inferred = share.inferredFrom();
      if (doubt) notes.problems.addFirst(doubt.message, { ...place, row: doubt.row });
      else if (inferred)
        notes.warnings.addFirst(`The column was read as percent, since it holds ${quoted(inferred.text)}.`, {
          ...place,
          row: inferred.row,
        });
    }
  }

  /** A reader for one pass over the file. */
  rowReader(): Read<TableRow> {
    const event = this.needed('event', this.name('event'));
    const market = this.name('market');
    const forecaster = this.forecaster();
    const probability = this.needed('probability', this.share('probability'));
    const [price, yesAsk, noAsk] = [this.share('market_probability'), this.share('yes_ask'), this.share('no_ask')];
    const [forecastTime, closeTime] = [this.time('forecast_time', 'start'), this.time('close_time', 'end')];
    const [title, category] = [
      this.orEmpty('title', this.name('title')),
      this.orEmpty('category', this.name('category')),
    ];
    const prose = this.single('rationale', () => remembering((cell) => cell.trim().normalize()));
    const rationale = this.orEmpty('rationale', prose);
    const outcome = this.single('outcome', (column) => remembering((cell) => parseOutcome(cell, column)));
    return (row) => ({
      event: event(row),
      market: market(row),
      forecaster: forecaster(row),
      probability: probability(row),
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

  /** A long shot's asks of 1 cent would pass for $1, but for the other side's 99. */
  private compareAsks({ problems }: Notes): void {
    const asks = (['yes_ask', 'no_ask'] as const).filter((field) => this.shares.has(field));
    const field = asks.find((ask) => this.shares.get(ask)?.unit === 'fraction' && !this.reading.options.units?.[ask]);
    if (!field || !asks.some((ask) => this.shares.get(ask)?.unit === 'percent')) return;
    const place = { column: this.columnOf(field), field, option: 'units' } as const;
    problems.addFirst(
      'The other ask is in cents, but no value of this one is above 1: it may be cents or dollars.',
      place,
    );
  }

  private orEmpty(field: TableField, read: Read<string | undefined>): Read<string> {
    if (this.mapping[field].length === 0) return () => '';
    return (row) => {
      const text = read(row) ?? '';
      return isMissing(text) ? '' : text;
    };
  }

  private single<Value>(
    field: TableField,
    readerOf: (column: string) => (cell: string, row: number) => Value,
  ): Read<Value | undefined> {
    const [position] = this.mapping[field];
    if (position === undefined) return () => undefined;
    const read = readerOf(this.columnOf(field) ?? '');
    return ({ cells, number }) => read(cells[position] ?? '', number);
  }

  private share(field: ShareField): Read<number | undefined> {
    const share = this.shares.get(field);
    share?.restart();
    return this.single(field, () => (cell, row) => share?.read(cell, row));
  }

  private time(field: TableField, edge: Edge): Read<number | undefined> {
    return this.single(field, (column) => this.times.reader(column, edge));
  }

  private name(field: TableField): Read<string> {
    const tidy = remembering(tidyName);
    const positions = this.mapping[field];
    const [first = -1] = positions;
    if (positions.length === 0) return () => '';
    if (positions.length === 1) return ({ cells }) => tidy(cells[first] ?? '');
    // A spreadsheet respells dates on saving, which must not make new events.
    const parts = positions.map((position) => ({
      position,
      respell: this.times.respeller(this.reading.sheet.columns[position] ?? ''),
    }));
    return ({ cells, number }) => {
      const texts = parts.map(({ position, respell }) => respell(cells[position] ?? '', number));
      return texts.some(Boolean) ? tidy(texts.join(JOINER)) : '';
    };
  }

  private forecaster(): Read<string> {
    const column = this.columnOf('forecaster');
    const read =
      column === undefined ? (): string => this.reading.name : this.needed('forecaster', this.name('forecaster'));
    return (row) => {
      const name = read(row);
      if (!isBaselineName(name)) return name;
      throw new BadRow(
        '"market" is the name of the baseline. Rename this forecaster, or give prices in a market_probability column.',
        { column },
      );
    };
  }

  private needed<Value>(field: TableField, read: Read<Value | undefined>): Read<Value> {
    return (row) => {
      const value = read(row);
      if (value !== undefined && value !== '') return value;
      throw new BadRow(`The ${field} is missing.`, { column: this.columnOf(field) });
    };
  }
}
