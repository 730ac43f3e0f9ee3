import { toInstant } from '../../../../shared/model/time.ts';
import { BadRow, quoted } from '../../../platform/reading/notes.ts';
import { SOLE_MARKET } from '../staged.ts';
import { forecasterName, tidyName } from '../../../platform/reading/cells.ts';
import { parseOutcome, ShareColumn } from '../values/numbers.ts';
import { type Cells, columnsNamed, recognisedBy, stageCells } from './fixed.ts';
import { checkNames, type Format, type Reading } from './format.ts';

const NO_SECONDS =
  'A spreadsheet may have dropped the seconds: import the file as Fatebook saved it, or remove one row.';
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

function stageRow({ options, name }: Reading, cells: Cells<Column>): void {
  const { row, staging, times } = cells;
  const title = tidyName(cells.needed('Question title'));
  const forecaster = forecasterName(tidyName(cells.text('Forecast created by')) || name, 'Forecast created by');
  if (cells.time('Question created at', 'start') === undefined) cells.missing('Question created at');
  // To the minute, since a spreadsheet drops the seconds on saving, and that must not make new events.
  const created = times.respeller('Question created at')(cells.text('Question created at'), row);
  const idEnding = ` · ${created.replace(/(T\d\d:\d\d).*/, '$1').replace('T00:00', '')}`;
  const option = tidyName(cells.raw('Multiple choice option'));
  const share = new ShareColumn(FORECAST, options.units?.probability ?? 'fraction');
  const probability = share.read(cells.text(FORECAST), row) ?? cells.missing(FORECAST);
  const madeAt = cells.time('Forecast created at', 'start') ?? cells.missing('Forecast created at');
  const resolveBy = cells.time('Question resolve by', 'end');
  const resolution = cells.text('Resolution') ? 'Resolution' : 'Question resolution';
  const finalResult = parseOutcome(cells.text(resolution), resolution);
  const resolvedAt = cells.time('Resolved at', 'end') ?? cells.time('Question resolved at', 'end');

  const event = Object.assign(staging.event(title + idEnding, row), { idEnding });
  if (event.markets.size > 0 && event.markets.has(SOLE_MARKET) !== (option === SOLE_MARKET))
    throw new BadRow(`Some rows of ${quoted(title)} name an option and some do not.`, {
      column: 'Multiple choice option',
    });
  const market = staging.market(event, option, row);
  const round = staging.round(event, madeAt, row);
  staging.forecast(round, market, { forecaster, probability }, { row, column: FORECAST }, NO_SECONDS);
  const author = tidyName(cells.text('Question created by'));
  event.terms.title = title;
  event.terms.category ??= tidyName(cells.text('Question tags').split(';')[0] ?? '') || undefined;
  event.terms.resolutionSource ??= author ? `${author}, on Fatebook` : 'Fatebook';
  if (resolveBy !== undefined) event.terms.scheduledClose ??= toInstant(resolveBy);
  if (finalResult) staging.outcome(event, option, finalResult, { row, column: 'Resolution' });
  else event.isOpen = true;
  if (finalResult && resolvedAt !== undefined) staging.close(event, market, resolvedAt, { row, column: 'Resolved at' });
}

/** Fatebook's export: a row for each forecast. It has no ids, so a question goes by its title and when it was made. */
export const fatebook: Format = {
  id: 'fatebook',
  name: 'Fatebook export',
  ...recognisedBy(['Question title', 'Forecast created at', 'Question created at'], COLUMNS),
  async stage(reading) {
    const staged = await stageCells(reading, COLUMNS, (cells) => stageRow(reading, cells));
    checkNames(staged);
    return { ...staged, dataset: 'fatebook', revealing: columnsNamed(reading, FORECAST) };
  },
};
