import { countOf } from '../../../../shared/model/format.ts';
import { BadRow, quoted } from '../notes.ts';
import { endOfDay, startOfDay } from '../question-sets.ts';
import { isSameNumber } from '../staged.ts';
import { tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { parseOutcome } from '../values/outcomes.ts';
import { columnsNamed, recognisedBy } from './fixed.ts';
import { SET_COLUMNS, type SetRow, type StagedSet, stageSet } from './forecastbench-rows.ts';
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
  const date = row.dayOf(cells.text('resolution_date'), 'resolution_date');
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

function stageForecast(row: SetRow<(typeof FORECAST_COLUMNS)[number]>, probability: number): void {
  const { cells, staging, notes } = row;
  const person = cells.text('user_id');
  const name = tidyName(`${cells.needed('model')} ${person} (${cells.needed('organization')})`);
  const date = row.isMarket ? undefined : row.dayOf(cells.text('resolution_date'), 'resolution_date');
  const { event } = row.stageEvent(date);
  const round = staging.round(event, null, cells.row);
  round.statedAt = startOfDay(row.due);
  const earlier = round.forecasts.get(name)?.probabilities[0];
  const text = cells.text('reasoning');
  if (earlier === undefined) {
    const rationales = text ? [{ market: '', text }] : undefined;
    round.forecasts.set(name, { row: cells.row, probabilities: [probability], rationales });
  } else if (!isSameNumber(earlier, probability)) {
    notes.problems.add(`${quoted(name)} gives ${quoted(event.id)} two different probabilities: here and above.`, {
      row: cells.row,
      column: 'forecast',
    });
  }
}

export const forecastSet: Format = {
  id: 'forecastbench-forecasts',
  name: 'ForecastBench forecast set',
  ...recognisedBy(['id', 'source', 'forecast', 'question_set'], [...SET_COLUMNS, ...FORECAST_COLUMNS]),
  async stage(reading) {
    const share = new ShareColumn('forecast', reading.options.units?.probability ?? 'fraction');
    const read = await stageSet(reading, FORECAST_COLUMNS, (row) => {
      const probability = share.read(row.cells.text('forecast'), row.cells.row);
      if (probability === undefined) throw new BadRow('The forecast is missing.', { column: 'forecast' });
      stageForecast(row, probability);
    });
    if (read.staged.events.some(({ terms }) => !terms.cluster)) read.staged.notes.warnings.add(STALE_PRICES);
    return { ...withCompanion(reading, read, true), revealing: columnsNamed(reading, 'forecast', 'reasoning') };
  },
};
