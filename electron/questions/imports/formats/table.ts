import { type TableField, tableField } from '../../../../shared/contract/imports.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { emptyNotes, type Notes, quoted } from '../notes.ts';
import { scanRows } from '../rows/scan.ts';
import type { Sheet } from '../rows/sheet.ts';
import {
  isSameNumber,
  lastCloseOf,
  nameMarket,
  nameTime,
  SOLE_MARKET,
  type StagedEvent,
  type StagedMarket,
  type StagedRound,
  Staging,
} from '../staged.ts';
import type { Format, Reading, StagedFile } from './format.ts';
import { checkNames } from './lookalikes.ts';
import { isTableColumn, mapColumns, REQUIRED_FIELDS } from './table-columns.ts';
import { TableReader, type TableRow } from './table-rows.ts';

const REVEALING_FIELDS: TableField[] = ['probability', 'market_probability', 'yes_ask', 'no_ask', 'rationale'];

interface Pass {
  staging: Staging;
  notes: Notes;
  columns: Partial<Record<TableField, string>>;
}

function stageForecast(
  { notes, columns }: Pass,
  round: StagedRound,
  market: StagedMarket,
  values: TableRow,
  row: number,
): void {
  let forecast = round.forecasts.get(values.forecaster);
  if (!forecast) {
    forecast = { row, probabilities: [] };
    round.forecasts.set(values.forecaster, forecast);
  }
  const earlier = forecast.probabilities[market.position];
  if (earlier === undefined) forecast.probabilities[market.position] = values.probability;
  else if (isSameNumber(earlier, values.probability))
    notes.warnings.add('This row repeats an earlier forecast, and counts once.', { row });
  else {
    const isUntimed = round.takenAt === null;
    notes.problems.add(
      `${quoted(values.forecaster)} gives ${nameMarket(values.event, market.label)} two different probabilities ${nameTime(round.takenAt)}: here and above.` +
        (isUntimed ? ' A forecast_time, market or forecaster column would tell them apart.' : ''),
      { row, column: columns.probability, option: isUntimed ? 'mapping' : null },
    );
  }
  if (values.rationale !== '' && !forecast.rationales?.some(({ text }) => text === values.rationale)) {
    forecast.rationales = [...(forecast.rationales ?? []), { market: market.label, text: values.rationale }];
  }
}

function stageRow(pass: Pass, values: TableRow, row: number): void {
  const { staging, notes, columns } = pass;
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
  stageForecast(pass, round, market, values, row);
}

/** A table's close may be the actual one, which gives the outcome away. Only one that is still to come was surely scheduled. */
function schedule(event: StagedEvent, now: number): void {
  const close = lastCloseOf(event);
  if (close !== undefined && close > now && event.outcomes.size === 0) event.terms.scheduledClose = toInstant(close);
}

async function readPass(
  reading: Reading,
  sheet: Sheet,
  reader: TableReader,
): Promise<Omit<StagedFile, 'mapping' | 'revealing'>> {
  const notes = emptyNotes();
  mapColumns(sheet.columns, reading.options.mapping, notes);
  if (notes.problems.count > 0) return { events: [], notes, rows: 0, skippedRows: 0 };
  const pass: Pass = {
    staging: new Staging(notes),
    notes,
    columns: Object.fromEntries(tableField.options.map((field) => [field, reader.columnOf(field)])),
  };
  const read = reader.rowReader();
  const scan = { notes, skipBadRows: reading.options.skipBadRows ?? false, report: reading.report };
  const counts = await scanRows(sheet, scan, (row) => stageRow(pass, read(row), row.number));
  return { ...counts, notes, events: [...pass.staging.events.values()] };
}

async function stage(reading: Reading): Promise<StagedFile> {
  const { sheet, options } = reading;
  const mapping = mapColumns(sheet.columns, options.mapping, emptyNotes());
  const reader = new TableReader(reading, mapping);
  // The first rows nearly always settle the units and the date order, which spares a second pass.
  await readPass(reading, { ...sheet, batches: () => [{ rows: sheet.head, done: 0 }] }, reader);
  reader.settle();
  let staged = await readPass(reading, sheet, reader);
  while (reader.settle()) {
    staged.events.length = 0;
    staged = await readPass(reading, sheet, reader);
  }
  reader.reportDoubts(staged.notes);
  checkNames(staged);
  for (const event of staged.events) schedule(event, reading.now);
  const namesOf = (field: TableField): string[] => mapping[field].map((position) => sheet.columns[position] ?? '');
  return {
    ...staged,
    revealing: REVEALING_FIELDS.flatMap(namesOf),
    mapping: tableField.options.map((field) => ({
      field,
      required: REQUIRED_FIELDS.includes(field),
      columns: namesOf(field),
      unit: reader.shares.get(field)?.unit ?? null,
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
