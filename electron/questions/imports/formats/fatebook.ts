import { isBaselineName } from '../../../../shared/model/forecaster.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { BadRow, quoted } from '../notes.ts';
import type { Row } from '../rows/sheet.ts';
import { isSameNumber, nameMarket, nameTime, SOLE_MARKET } from '../staged.ts';
import { tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { parseOutcome, type Verdict } from '../values/outcomes.ts';
import type { Edge } from '../values/times.ts';
import { cellReader, columnsNamed, type Pass, recognisedBy, stageRows } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';
import { checkNames } from './lookalikes.ts';

const FORECAST = 'Forecast (scale = 0-1)';

/** Notes and comments are left out: they are private, and are often written after the outcome. */
const COLUMNS = [
  'Question title',
  'Multiple choice option',
  'Forecast created by',
  FORECAST,
  'Forecast created at',
  'Question created by',
  'Question created at',
  'Question resolve by',
  'Resolution',
  'Resolved at',
  'Question resolution',
  'Question resolved at',
  'Question tags',
] as const;
type Column = (typeof COLUMNS)[number];

interface FatebookRow extends Record<'id' | 'title' | 'option' | 'forecaster' | 'author' | 'tag', string> {
  probability: number;
  madeAt: number;
  resolveBy: number | undefined;
  verdict: Verdict | undefined;
  resolvedAt: number | undefined;
}

function fatebookReader({ sheet, options, name }: Reading, { times }: Pass): (row: Row) => FatebookRow {
  const cellsOf = cellReader(sheet.columns, COLUMNS);
  const share = new ShareColumn(FORECAST, options.units?.probability ?? 'fraction');
  const respell = times.respeller('Question created at');
  return (row) => {
    const cells = cellsOf(row);
    const time = (column: Column, edge: Edge): number | undefined =>
      times.reader(column, edge)(cells.text(column), row.number);
    const present = (column: Column, value: number | undefined): number => {
      if (value === undefined) throw new BadRow(`The cell ${quoted(column)} is empty.`, { column });
      return value;
    };
    const title = tidyName(cells.needed('Question title'));
    const forecaster = tidyName(cells.text('Forecast created by')) || name;
    if (isBaselineName(forecaster))
      throw new BadRow('"market" is the name of the baseline. Rename this forecaster.', {
        column: 'Forecast created by',
      });
    present('Question created at', time('Question created at', 'start'));
    const resolution = cells.text('Resolution') ? 'Resolution' : 'Question resolution';
    // To the minute, since a spreadsheet drops the seconds on saving, and that must not make new events.
    const created = respell(cells.text('Question created at'), row.number).replace(/(T\d\d:\d\d).*/, '$1');
    return {
      id: `${title} · ${created.replace('T00:00', '')}`,
      title,
      option: tidyName(cells.raw('Multiple choice option')),
      forecaster,
      author: tidyName(cells.text('Question created by')),
      tag: tidyName(cells.text('Question tags').split(';')[0] ?? ''),
      probability: present(FORECAST, share.read(cells.text(FORECAST), row.number)),
      madeAt: present('Forecast created at', time('Forecast created at', 'start')),
      resolveBy: time('Question resolve by', 'end'),
      verdict: parseOutcome(cells.text(resolution), resolution),
      resolvedAt: time('Resolved at', 'end') ?? time('Question resolved at', 'end'),
    };
  };
}

function stageRow({ staging, notes }: Pass, values: FatebookRow, row: number): void {
  const { forecaster, option, probability, verdict, resolvedAt, resolveBy } = values;
  const event = staging.event(values.id, row);
  if (event.markets.size > 0 && event.markets.has(SOLE_MARKET) !== (option === SOLE_MARKET)) {
    throw new BadRow(`Some rows of ${quoted(values.title)} name an option and some do not.`, {
      column: 'Multiple choice option',
    });
  }
  const market = staging.market(event, option, row);
  const round = staging.round(event, values.madeAt, row);
  const forecast = round.forecasts.get(forecaster) ?? { row, probabilities: [] };
  round.forecasts.set(forecaster, forecast);
  if (!isSameNumber((forecast.probabilities[market.position] ??= probability), probability)) {
    notes.problems.add(
      `${quoted(forecaster)} gives ${nameMarket(values.title, option)} two different probabilities ${nameTime(round.takenAt)}. A spreadsheet may have dropped the seconds: import the file as Fatebook saved it, or remove one row.`,
      { row, column: FORECAST },
    );
  }
  event.terms.title = values.title;
  event.terms.category ??= values.tag || undefined;
  event.terms.resolutionSource ??= values.author ? `${values.author}, on Fatebook` : 'Fatebook';
  if (resolveBy !== undefined) event.terms.scheduledClose ??= toInstant(resolveBy);
  if (!verdict) {
    event.isOpen = true;
    return;
  }
  staging.outcome(event, option, verdict, { row, column: 'Resolution' });
  if (resolvedAt !== undefined) staging.close(event, market, resolvedAt, { row, column: 'Resolved at' });
}

async function stage(reading: Reading): Promise<StagedFile> {
  const staged = await stageRows(reading, (pass) => {
    const read = fatebookReader(reading, pass);
    return (row) => stageRow(pass, read(row), row.number);
  });
  checkNames(staged);
  return { ...staged, dataset: 'fatebook', revealing: columnsNamed(reading, FORECAST) };
}

/** Fatebook's export: a row for each forecast. It has no ids, so a question goes by its title and when it was made. */
export const fatebook: Format = {
  id: 'fatebook',
  name: 'Fatebook export',
  ...recognisedBy(['Question title', 'Forecast created at', 'Question created at'], COLUMNS),
  stage,
};
