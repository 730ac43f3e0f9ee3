import { countOf } from '../../../../shared/model/format.ts';
import { BadRow } from '../notes.ts';
import { endOfDay, startOfDay } from '../question-sets.ts';
import { tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { parseOutcome } from '../values/outcomes.ts';
import { columnsNamed, recognisedBy } from './fixed.ts';
import { dayOf, SET_COLUMNS, type SetRow, type StagedSet, stageSet } from './forecastbench-rows.ts';
import type { Format, Reading, StagedFile } from './format.ts';

const RESOLUTION_COLUMNS = ['resolution_date', 'resolved_to', 'resolved'] as const;
const FORECAST_COLUMNS = ['resolution_date', 'forecast', 'reasoning', 'organization', 'model', 'user_id'] as const;

const STALE_PRICES =
  "A set's prices are three to ten days older than its forecasts, which makes the market easier to beat than it was.";

function withCompanion({ options }: Reading, { staged, set }: StagedSet, isNeeded: boolean): StagedFile {
  return { ...staged, companion: set && { ...set, isNeeded, skipBadRows: options.skipBadRows ?? false } };
}

/** False for a question that is still open, whose `resolved_to` is the latest price and no outcome. */
function stageResolution(row: SetRow<(typeof RESOLUTION_COLUMNS)[number]>): boolean {
  const { cells, staging } = row;
  const isResolved = parseOutcome(cells.text('resolved'), 'resolved')?.result;
  if (isResolved === 'no') return false;
  if (isResolved !== 'yes') throw new BadRow('Expected true or false.', { column: 'resolved' });
  const verdict = parseOutcome(cells.text('resolved_to'), 'resolved_to');
  if (!verdict) throw new BadRow('The question is resolved, but has no outcome.', { column: 'resolved_to' });
  const date = dayOf(cells, 'resolution_date');
  const { event, market } = row.stageEvent(date);
  staging.outcome(event, market.label, verdict, { row: cells.row, column: 'resolved_to' });
  // Old sets repeat a market's outcome at each later date.
  market.closedAt = Math.min(market.closedAt ?? Number.POSITIVE_INFINITY, endOfDay(date));
  return true;
}

export const resolutionSet: Format = {
  id: 'forecastbench-resolutions',
  name: 'ForecastBench resolution set',
  ...recognisedBy(['id', 'source', 'resolved_to', 'resolved', 'question_set'], [...SET_COLUMNS, ...RESOLUTION_COLUMNS]),
  async stage(reading) {
    const open = new Set<number>();
    const read = await stageSet(reading, RESOLUTION_COLUMNS, (row) => {
      if (!stageResolution(row)) open.add(row.cells.row);
    });
    if (open.size > 0)
      read.staged.notes.warnings.addFirst(
        `Left out: ${countOf(open.size, 'row')} with a price and no outcome yet.`,
        {},
      );
    return { ...withCompanion(reading, read, false), revealing: columnsNamed(reading, 'resolved_to') };
  },
};

function stageForecast(row: SetRow<(typeof FORECAST_COLUMNS)[number]>, share: ShareColumn): void {
  const { cells, staging } = row;
  const probability = share.read(cells.text('forecast'), cells.row) ?? cells.missing('forecast');
  const person = cells.text('user_id');
  const forecaster = tidyName(`${cells.needed('model')} ${person} (${cells.needed('organization')})`);
  const date = row.isMarket ? undefined : dayOf(cells, 'resolution_date');
  const { event, market } = row.stageEvent(date);
  const round = staging.round(event, null, cells.row);
  round.statedAt = startOfDay(row.due);
  const forecast = { forecaster, probability, rationale: cells.text('reasoning') };
  staging.forecast(event, round, market, forecast, { row: cells.row, column: 'forecast' });
}

export const forecastSet: Format = {
  id: 'forecastbench-forecasts',
  name: 'ForecastBench forecast set',
  ...recognisedBy(['id', 'source', 'forecast', 'question_set'], [...SET_COLUMNS, ...FORECAST_COLUMNS]),
  async stage(reading) {
    const share = new ShareColumn('forecast', reading.options.units?.probability ?? 'fraction');
    const read = await stageSet(reading, FORECAST_COLUMNS, (row) => stageForecast(row, share));
    if (read.staged.events.some(({ terms }) => !terms.cluster)) read.staged.notes.warnings.add(STALE_PRICES);
    return { ...withCompanion(reading, read, true), revealing: columnsNamed(reading, 'forecast', 'reasoning') };
  },
};
