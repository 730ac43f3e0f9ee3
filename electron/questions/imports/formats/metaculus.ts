import { z } from 'zod';
import { DAY, SECOND, toInstant } from '../../../../shared/model/time.ts';
import { cumulative, type Range } from '../../../../shared/shapes/distribution.ts';
import type { NumberRule } from '../../../../shared/shapes/number.ts';
import { forecasterName, tidyName } from '../../../platform/reading/cells.ts';
import { BadRow, emptyNotes, quoted } from '../../../platform/reading/notes.ts';
import { SOLE_MARKET, type StagedEvent, type StagedRound } from '../staged.ts';
import { parseOutcome, ShareColumn } from '../values/numbers.ts';
import { Quantities } from '../values/quantities.ts';
import { Distributions, numberEvent } from './distributions.ts';
import { type Cells, columnsNamed, labels, recognisedBy, stageCells } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';

const DATASET = 'metaculus';
const QUESTION_FILE = 'question_data.csv';

const QUESTION_COLUMNS = [
  'Question ID',
  'Question URL',
  'Question Title',
  'Categories',
  'Label',
  'Question Type',
  'MC Options',
  'MC Options (All)',
  'Continuous Range',
  'Scaling',
  'Scheduled Close Time',
  'Actual Close Time',
  'Resolution',
  'Resolution Known Time',
] as const;
type QuestionCells = Cells<(typeof QUESTION_COLUMNS)[number]>;

const STATED = ['Probability Yes', 'Probability Yes Per Category', 'Continuous CDF'] as const;
const FORECAST_COLUMNS = [
  'Question ID',
  'Forecaster ID',
  'Forecaster Username',
  'Forecaster (Anonymized)',
  'Start Time',
  'End Time',
  'Forecaster Count',
  ...STATED,
] as const;
type ForecastCells = Cells<(typeof FORECAST_COLUMNS)[number]>;

const CONTINUOUS_TYPES = ['numeric', 'discrete', 'date'];
const VOID = /^(annulled|ambiguous)$/i;

const scaling = z.object({ 'Range Min': z.number(), 'Range Max': z.number(), 'Zero Point': z.number().nullable() });

/** As older exports state it, with dates in seconds. */
function scaledRange(stated: z.infer<typeof scaling>, isDate: boolean): Range {
  const { 'Range Min': low, 'Range Max': high, 'Zero Point': zero } = stated;
  const [unit, growth] = [isDate ? SECOND : 1, zero === null ? 1 : (high - zero) / (low - zero)];
  if (!(low < high && growth > 0 && growth < Infinity))
    throw new BadRow('The range does not rise.', { column: 'Scaling' });
  return { low: low * unit, high: high * unit, ...(zero !== null && { growth: Number(growth.toPrecision(10)) }) };
}

/** The export gives a logarithmic axis away only by where its middle lies. A date's is rounded to the day. */
function rangeOf(cells: QuestionCells, isDate: boolean): Range {
  const older = cells.nested('Scaling', scaling);
  if (older) return scaledRange(older, isDate);
  const column = 'Continuous Range';
  const places = cells.nested(column, z.array(z.union([z.number(), z.string()])).min(3)) ?? cells.missing(column);
  const [low = 0, middle = 0, high = 0] = [0, (places.length - 1) / 2, places.length - 1].map((at) =>
    Number(isDate ? cells.time(column, 'start', String(places[at])) : places[at]),
  );
  if (!(low <= middle && middle < high)) throw new BadRow('The range does not rise.', { column });
  const isLinear = Math.abs(middle - (low + high) / 2) <= (isDate ? DAY : 1e-9 * (high - low));
  return { low, high, ...(!isLinear && { growth: Number((((high - middle) / (middle - low)) ** 2).toPrecision(10)) }) };
}

function stageNumber(cells: QuestionCells, id: string, isDate: boolean): StagedEvent {
  const { staging, row } = cells;
  const [range, resolution, column] = [rangeOf(cells, isDate), cells.text('Resolution'), 'Resolution' as const];
  const beyond = new Map([
    ['below_lower_bound', { value: range.low, outcome: 'Below the range' }],
    ['above_upper_bound', { value: range.high, outcome: 'Above the range' }],
  ]).get(resolution);
  const read = (): number | undefined =>
    isDate ? cells.time(column, 'start') : new Quantities().read(resolution, row, column);
  const ending = beyond ?? { value: VOID.test(resolution) ? undefined : read() };
  const event = numberEvent(staging, id, row, { shape: 'number', range, ...(isDate && { isDate }) });
  if (resolution) staging.ending(event, { ...ending, row, column });
  return event;
}

function stageMarkets(cells: QuestionCells, id: string, type: string): StagedEvent {
  const { staging, row } = cells;
  const column = 'Resolution';
  const isBinary = type === 'binary';
  const listed = cells.text('MC Options (All)') ? 'MC Options (All)' : 'MC Options';
  const options = isBinary ? [SOLE_MARKET] : (cells.nested(listed, labels) ?? cells.missing(listed)).map(tidyName);
  // An option may well be called "None".
  const resolution = tidyName(options.includes(cells.raw(column)) ? cells.raw(column) : cells.text(column));
  const isNamed = !isBinary && options.includes(resolution);
  if (!isBinary && !isNamed && resolution && !VOID.test(resolution))
    throw new BadRow(`${quoted(resolution)} is none of the question's options.`, { column });
  const finalResult = isNamed ? undefined : parseOutcome(resolution, column);
  const event = staging.event(id, row);
  if (!isBinary) event.terms.structure = 'exclusive';
  for (const option of options) {
    staging.market(event, option, row);
    const own = isNamed ? ({ result: option === resolution ? 'yes' : 'no' } as const) : finalResult;
    if (own) staging.outcome(event, option, own, { row, column });
  }
  return event;
}

/** Gives each question's type, by its id. */
async function stageQuestions(reading: Reading): Promise<[StagedFile, Map<string, string>]> {
  const types = new Map<string, string>();
  const staged = await stageCells(reading, QUESTION_COLUMNS, (cells) => {
    const [id, type] = [idIn(cells), cells.needed('Question Type').toLowerCase().replace(' ', '_')];
    if (!['binary', 'multiple_choice', ...CONTINUOUS_TYPES].includes(type))
      throw new BadRow(`${quoted(type)} is not a type of question that can be read.`, { column: 'Question Type' });
    const [title, label] = [tidyName(cells.needed('Question Title')), tidyName(cells.text('Label'))];
    const terms = {
      title: label && !title.includes(label) ? `${title} (${label})` : title,
      url: cells.text('Question URL') || undefined,
      category: cells.nested('Categories', z.array(z.string().min(1)))?.[0],
      scheduledClose: toInstant(cells.time('Scheduled Close Time', 'end') ?? null) ?? undefined,
      resolutionSource: 'Metaculus',
    };
    const [closedAt, knownAt] = [cells.time('Actual Close Time', 'end'), cells.time('Resolution Known Time', 'end')];
    const event = CONTINUOUS_TYPES.includes(type)
      ? stageNumber(cells, id, type === 'date')
      : stageMarkets(cells, id, type);
    Object.assign(event.terms, terms);
    Object.assign(event, { closedAt, knownAt, isUpToDate: true });
    types.set(id, type);
  });
  return [{ ...staged, dataset: DATASET }, types];
}

const QUESTIONS = ['Continuous Range', 'Scaling'].map((range) =>
  recognisedBy(['Question ID', 'Question Title', 'Question Type', range], QUESTION_COLUMNS),
);

export const metaculusQuestions: Format = {
  id: 'metaculus-questions',
  name: 'Metaculus export, questions',
  knows: (column) => QUESTIONS.some((table) => table.knows(column)),
  fits: (columns) => QUESTIONS.some((table) => table.fits(columns, {}, [])),
  stage: async (reading) => (await stageQuestions(reading))[0],
};

const [SCORES, COMMENTS] = [
  ['Score Type', 'Score', 'Coverage'],
  ['Post ID', 'Root Comment ID', 'Comment Text'],
].map((names) => recognisedBy(names, []));

/** An export may hold these too, and a score's coverage would pass for a probability. */
export const metaculusRest: Format = {
  id: 'metaculus-questions',
  name: 'Metaculus export, scores or comments',
  knows: () => false,
  fits: (columns) => [SCORES, COMMENTS].some((table) => table?.fits(columns, {}, [])),
  stage: () =>
    Promise.resolve({ rows: 0, skippedRows: 0, events: [], notes: emptyNotes(), mapping: [], revealing: [] }),
};

/** A spreadsheet may have made 12 into 12.0. */
function idIn(cells: Pick<Cells<'Question ID'>, 'needed'>): string {
  return cells.needed('Question ID').replace(/[.,]0+$/, '');
}

function forecasterOf(cells: ForecastCells): string {
  const name =
    tidyName(cells.raw('Forecaster Username') || cells.raw('Forecaster (Anonymized)')) ||
    cells.missing('Forecaster Username');
  return cells.staging.spellingOf(
    cells.text('Forecaster Count') ? `Metaculus community (${name})` : forecasterName(name),
    cells.row,
  );
}

/** By the position of the market. While later options were missing, the last one stood for them too, and so is left out. */
function probabilitiesOf(cells: ForecastCells, { markets }: StagedEvent): (number | null)[] {
  const [yes, listed] = STATED;
  if (markets.has(SOLE_MARKET))
    return [new ShareColumn(yes, 'fraction').read(cells.text(yes), cells.row) ?? cells.missing(yes)];
  const all =
    cells.nested(listed, z.array(z.number().min(0).max(1).nullable()).length(markets.size)) ?? cells.missing(listed);
  return all.includes(null) ? all.with(-1, null) : all;
}

function cdfOf(cells: ForecastCells, { range }: NumberRule, isDiscrete: boolean): z.infer<typeof cumulative> {
  const column = 'Continuous CDF';
  const stated =
    cells.nested(
      column,
      z.array(
        z
          .number()
          .min(-1e-9)
          .max(1 + 1e-9),
      ),
    ) ?? cells.missing(column);
  // An aggregate's arithmetic leaves it a last digit out of order or out of bounds.
  let below = 0;
  const cdf = stated.map((one) => (below = one < below - 1e-9 ? one : Math.min(1, Math.max(below, one))));
  const { data, error } = cumulative.safeParse({ cdf, range, ...(isDiscrete && { isDiscrete }) });
  if (data) return data;
  throw new BadRow(`This is no distribution function: ${error.issues[0]?.message}.`, { column });
}

/** Only a yes/no forecast can be read without its question. */
function binaryAlone(cells: ForecastCells, id: string, hasQuestions: boolean): StagedEvent {
  const column = 'Question ID';
  if (hasQuestions) throw new BadRow(`${QUESTION_FILE} has no question ${quoted(id)} that can be read.`, { column });
  if (!cells.text('Probability Yes'))
    throw new BadRow(`Its options or range are in ${QUESTION_FILE}. Import both files, or the export's zip.`, {
      column,
    });
  const event = cells.staging.event(id, cells.row);
  cells.staging.market(event, SOLE_MARKET, cells.row);
  return event;
}

interface End {
  round: StagedRound;
  forecaster: string;
  endsAt: number;
}

/** Most forecasts end as their forecaster's next one starts, which needs no record. */
function markWithdrawn(ends: End[]): void {
  for (const { round, forecaster, endsAt } of ends) {
    const forecast = round.forecasts.get(forecaster);
    const next = round.event.rounds.get(endsAt);
    if (forecast && (next === round || !next?.forecasts.has(forecaster))) forecast.standsUntil = endsAt;
  }
}

async function stageForecasts(reading: Reading): Promise<StagedFile> {
  const tables = (await reading.others()).filter(({ sheet }) => metaculusQuestions.fits(sheet.columns, {}, []));
  const questions = new Map<string, { event: StagedEvent; type: string | undefined }>();
  for (const { sheet } of tables) {
    const [{ events }, types] = await stageQuestions({ ...reading, sheet, report: () => {} });
    for (const event of events) questions.set(event.id, { event, type: types.get(event.id) });
  }
  let gathered: Distributions | undefined;
  let ends: End[] = [];
  const staged = await stageCells(reading, FORECAST_COLUMNS, (cells) => {
    const { staging, row } = cells;
    if (gathered?.staging !== staging) [gathered, ends] = [new Distributions(cells), []];
    const id = idIn(cells);
    const forecaster = forecasterOf(cells);
    if (forecaster.endsWith('(geometric_mean)'))
      return gathered.unread.add('of the geometric mean, which serves peer scores and does not add up to 1', row);
    const { event: question, type } = questions.get(id) ?? { event: binaryAlone(cells, id, tables.length > 0) };
    const [startsAt, endsAt] = [
      cells.time('Start Time', 'start') ?? cells.missing('Start Time'),
      cells.time('End Time', 'end'),
    ];
    if (endsAt !== undefined && endsAt < startsAt)
      throw new BadRow('The forecast ends before it starts.', { column: 'End Time' });
    const rule = question.terms.rule as NumberRule | undefined;
    const stated = rule ? cdfOf(cells, rule, type === 'discrete') : probabilitiesOf(cells, question);
    const event = staging.event(id, row);
    event.terms = { ...question.terms };
    const round = staging.round(event, startsAt, row);
    if ('cdf' in stated) gathered.whole(gathered.of(round, forecaster, row), stated, row);
    else
      for (const { label, position } of question.markets.values()) {
        const [market, probability = null] = [staging.market(event, label, row), stated[position]];
        if (probability !== null)
          staging.forecast(round, market, { forecaster, probability }, { row, column: undefined });
      }
    if (endsAt !== undefined) ends.push({ round, forecaster, endsAt });
  });
  gathered?.finish(staged, reading);
  markWithdrawn(ends);
  return {
    ...staged,
    dataset: DATASET,
    revealing: reading.sheet.columns.slice(reading.sheet.columns.indexOf(columnsNamed(reading, ...STATED)[0] ?? '')),
  };
}

export const metaculusForecasts: Format = {
  id: 'metaculus-forecasts',
  name: 'Metaculus export, forecasts',
  ...recognisedBy(['Question ID', 'Start Time', 'Continuous CDF'], FORECAST_COLUMNS),
  stage: stageForecasts,
};
