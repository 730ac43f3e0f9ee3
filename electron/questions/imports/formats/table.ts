import { type TableField, tableField } from '../../../../shared/contract/imports.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { emptyNotes, quoted } from '../notes.ts';
import type { Row } from '../rows/sheet.ts';
import { lastCloseOf, SOLE_MARKET, type StagedEvent } from '../staged.ts';
import type { Format, Reading, StagedFile } from './format.ts';
import { checkNames } from './lookalikes.ts';
import { type Pass, stageRows } from './pass.ts';
import { isTableColumn, mapColumns, REQUIRED_FIELDS } from './table-columns.ts';
import { type Columns, reportUnits, rowReader, sharesOf, type TableRow } from './table-rows.ts';

const REVEALING_FIELDS: TableField[] = ['probability', 'market_probability', 'yes_ask', 'no_ask', 'rationale'];
const UNTIMED = 'A forecast_time, market or forecaster column would tell them apart.';

function stageRow({ staging, notes }: Pass, columns: Columns, values: TableRow, row: number): void {
  const event = staging.event(values.event, row);
  const market = staging.market(event, values.market, row);
  if (market.row === row && event.markets.size > 1 && event.markets.has(SOLE_MARKET)) {
    notes.problems.add(`Some rows of ${quoted(event.id)} name a market and some do not.`, {
      row,
      column: columns.market,
    });
  }
  const round = staging.round(event, values.forecast_time ?? null, row);
  if (values.title !== '') staging.title(event, values.title, { row, column: columns.title });
  if (values.category !== '' && (event.terms.category ??= values.category) !== values.category) {
    notes.warnings.add(`${quoted(event.id)} keeps its first category, ${quoted(event.terms.category)}.`, {
      row,
      column: columns.category,
    });
  }
  if (values.outcome) staging.outcome(event, market.label, values.outcome, { row, column: columns.outcome });
  if (values.close_time !== undefined)
    staging.close(event, market, values.close_time, { row, column: columns.close_time });
  if (values.market_probability !== undefined)
    staging.quote(event, round, market, 'probability', values.market_probability, {
      row,
      column: columns.market_probability,
    });
  if (values.yes_ask) staging.quote(event, round, market, 'yesAsk', values.yes_ask, { row, column: columns.yes_ask });
  if (values.no_ask) staging.quote(event, round, market, 'noAsk', values.no_ask, { row, column: columns.no_ask });
  const isUntimed = round.takenAt === null;
  const cell = { row, column: columns.probability, option: isUntimed ? 'mapping' : null } as const;
  if (staging.forecast(event, round, market, values, cell, isUntimed ? UNTIMED : undefined))
    notes.warnings.add('This row repeats an earlier forecast, and counts once.', { row });
}

/** A table's close may be the actual one, which gives the outcome away. Only one that is still to come was surely scheduled. */
function schedule(event: StagedEvent, now: number): void {
  const close = lastCloseOf(event);
  if (close !== undefined && close > now && event.outcomes.size === 0) event.terms.scheduledClose = toInstant(close);
}

async function stage(reading: Reading): Promise<StagedFile> {
  const { sheet, options } = reading;
  const notes = emptyNotes();
  const mapping = mapColumns(sheet.columns, options.mapping, notes);
  const namesOf = (field: TableField): string[] => mapping[field].map((position) => sheet.columns[position] ?? '');
  const columns: Columns = Object.fromEntries(tableField.options.map((field) => [field, namesOf(field)[0]]));
  const shares = sharesOf(columns, options);
  const begin = (pass: Pass): ((row: Row) => void) => {
    for (const { message, ...place } of notes.warnings.kept) pass.notes.warnings.add(message, place);
    const read = rowReader(reading, mapping, shares, pass.times);
    return (row) => stageRow(pass, columns, read(row), row.number);
  };
  const staged =
    notes.problems.count > 0
      ? { events: [], notes, rows: 0, skippedRows: 0 }
      : await stageRows(reading, begin, [...shares.values()]);
  reportUnits(shares, options, staged.notes);
  checkNames(staged);
  for (const event of staged.events) schedule(event, reading.now);
  return {
    ...staged,
    revealing: REVEALING_FIELDS.flatMap(namesOf),
    mapping: tableField.options.map((field) => ({
      field,
      required: REQUIRED_FIELDS.includes(field),
      columns: namesOf(field),
      unit: shares.get(field)?.unit ?? null,
    })),
  };
}

/** A row for each forecaster, market and time. Any sheet may be one, once its columns are mapped. */
export const table: Format = {
  id: 'table',
  name: 'Forecast table',
  knows: isTableColumn,
  fits: () => true,
  stage,
};
