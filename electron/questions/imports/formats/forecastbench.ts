import { z } from 'zod';
import { countOf } from '../../../../shared/model/format.ts';
import { dayOf, toInstant } from '../../../../shared/model/time.ts';
import { paragraphs } from '../../../../shared/venues/wire.ts';
import { BadRow, quoted } from '../../../platform/reading/notes.ts';
import { endOfDay, FORECASTBENCH, outsideIdOf, type QuestionName, startOfDay } from '../question-sets.ts';
import {
  SOLE_MARKET,
  type StagedEvent,
  type StagedMarket,
  type StagedRound,
  type StagedSource,
  type Staging,
} from '../staged.ts';
import { tidyName } from '../../../platform/reading/cells.ts';
import { parseOutcome, ShareColumn } from '../values/numbers.ts';
import { type Cells, columnsNamed, recognisedBy, stageCells } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';

const SET_COLUMNS = ['id', 'source', 'question_set', 'forecast_due_date'] as const;
type SetColumn = (typeof SET_COLUMNS)[number];

const SOURCES = new Map([
  ['infer', { name: 'RAND Forecasting Initiative', isMarket: true }],
  ['kalshi', { name: 'Kalshi', isMarket: true }],
  ['manifold', { name: 'Manifold', isMarket: true }],
  ['metaculus', { name: 'Metaculus', isMarket: true }],
  ['polymarket', { name: 'Polymarket', isMarket: true }],
  ['acled', { name: 'ACLED', isMarket: false }],
  ['dbnomics', { name: 'DBnomics', isMarket: false }],
  ['fred', { name: 'FRED', isMarket: false }],
  ['serpapi', { name: 'SerpApi', isMarket: false }],
  ['wikipedia', { name: 'Wikipedia', isMarket: false }],
  ['yfinance', { name: 'Yahoo Finance', isMarket: false }],
]);

/** What a row of any of the three files says of its question. */
interface SetRow<Column extends string> extends Cells<Column | SetColumn> {
  sourceName: string;
  /** Of a market question. */
  outsideId: string;
  isMarket: boolean;
  /** The due date, as 2026-03-01. */
  due: string;
  /** Stages the question's event: for a data-set question, that of one resolution date. */
  stageEvent(resolutionDate?: string): { event: StagedEvent; market: StagedMarket };
}

/** Spells a date as 2026-03-01. */
function dayIn<Column extends string>(cells: Cells<Column>, column: Column, text?: string): string {
  return dayOf(cells.time(column, 'start', text) ?? cells.missing(column));
}

function setRowOf<Column extends string>(cells: Cells<Column | SetColumn>): SetRow<Column> {
  const { row, staging } = cells;
  const [id, source] = [cells.needed('id'), cells.needed('source').toLowerCase()];
  const known = SOURCES.get(source);
  const choices = [...SOURCES.keys()].join(', ');
  if (!known) throw new BadRow(`${quoted(source)} is not a known source. These are: ${choices}.`, { column: 'source' });
  const named = /^\d{4}-\d\d-\d\d/.exec(cells.text('question_set'))?.[0];
  const due = dayIn(cells, 'forecast_due_date', cells.text('forecast_due_date') || named);
  const stageEvent: SetRow<Column>['stageEvent'] = (resolution) => {
    const name: QuestionName = { source, id, dates: !known.isMarket && resolution ? { due, resolution } : undefined };
    const event = staging.event(outsideIdOf(name), row);
    if (name.dates) event.terms.cluster = `${FORECASTBENCH}:${outsideIdOf({ source, id })}`;
    return { event, market: staging.market(event, SOLE_MARKET, row) };
  };
  return {
    ...cells,
    outsideId: outsideIdOf({ source, id }),
    sourceName: known.name,
    isMarket: known.isMarket,
    due,
    stageEvent,
  };
}

/** `set` is absent if no row could be read. */
type StagedSet = StagedFile & { set?: { questionSet: string; due: number } };

/** Reads any of ForecastBench's files, whose times are UTC. Combination questions are counted and left out. */
async function stageSet<Column extends string>(
  reading: Reading,
  columns: readonly Column[],
  stageRow: (row: SetRow<Column>) => void,
): Promise<StagedSet> {
  const combinations = new Set<number>();
  let set: StagedSet['set'];
  let current: Staging | undefined;
  const inUtc = { ...reading, options: { ...reading.options, timeZone: undefined } };
  const staged = await stageCells(inUtc, [...SET_COLUMNS, ...columns], (cells) => {
    if (cells.staging !== current) [current, set] = [cells.staging, undefined];
    if (cells.text('id').startsWith('[')) return void combinations.add(cells.row);
    const setRow = setRowOf(cells);
    const due = startOfDay(setRow.due);
    set ??= { questionSet: cells.text('question_set') || `${setRow.due}-llm.json`, due };
    if (set.due !== due) throw new BadRow('This row has another due date than the first. Import each set by itself.');
    stageRow(setRow);
  });
  if (combinations.size > 0)
    staged.notes.warnings.addFirst(`Left out: ${countOf(combinations.size, 'row')} on combination questions.`, {});
  return { ...staged, venue: FORECASTBENCH, set };
}

const VALUE = 'freeze_datetime_value';
const QUESTION_COLUMNS = [
  'question',
  'resolution_criteria',
  'background',
  'url',
  'market_info_close_datetime',
  'market_info_resolution_criteria',
  'freeze_datetime',
  VALUE,
  'freeze_datetime_value_explanation',
  'resolution_dates',
] as const;
type QuestionRow = SetRow<(typeof QUESTION_COLUMNS)[number]>;

type Wording = { question: string; rule?: string; close?: number; background?: string };

function stageWording(cells: QuestionRow, event: StagedEvent, frozenAt: number, wording: Wording): StagedRound {
  const { staging, sourceName } = cells;
  // Some questions go on to explain themselves, which belongs with the rule.
  const [title = '', ...explanation] = wording.question.split(/\n\s*\n/);
  const url = cells.text('url') || undefined;
  staging.title(event, tidyName(title), { row: cells.row, column: 'question' });
  event.wordedAt = frozenAt;
  event.terms = {
    ...event.terms,
    category: sourceName,
    url,
    criteria: paragraphs(...explanation, wording.rule),
    resolutionSource: sourceName,
    scheduledClose: wording.close === undefined ? undefined : toInstant(wording.close),
  };
  const round = staging.round(event, frozenAt, cells.row);
  if (wording.background) {
    const source: StagedSource = { title: `Background, from ${sourceName}`, url, publishedAt: toInstant(frozenAt) };
    round.contexts = [[{ ...source, summary: wording.background }]];
  }
  return round;
}

function stageMarket(cells: QuestionRow, question: string, frozenAt: number): void {
  const price = new ShareColumn(VALUE, 'fraction').read(cells.text(VALUE), cells.row);
  const close = cells.time('market_info_close_datetime', 'end');
  const [ownRule, background] = [cells.text('market_info_resolution_criteria'), cells.text('background')];
  const { event, market } = cells.stageEvent();
  // Where a venue has one text for a market, that text is its rule.
  const round = stageWording(cells, event, frozenAt, {
    question,
    close,
    rule: paragraphs(ownRule || background, cells.text('resolution_criteria')),
    background: ownRule && background,
  });
  if (price !== undefined) cells.staging.quote(round, market, 'probability', price, { row: cells.row, column: VALUE });
}

function stageSeries(cells: QuestionRow, question: string, frozenAt: number): void {
  const dates = cells
    .nested('resolution_dates', z.array(z.string()))
    ?.map((date) => dayIn(cells, 'resolution_dates', date));
  if (!dates?.length) throw new BadRow(`${quoted(question)} has no resolution dates.`, { column: 'resolution_dates' });
  const latest =
    cells.text(VALUE) &&
    `Value on ${dayOf(frozenAt)}: ${cells.text(VALUE)}. ${cells.text('freeze_datetime_value_explanation')}`;
  for (const date of dates) {
    const fill = (text: string): string =>
      text.replaceAll('{resolution_date}', date).replaceAll('{forecast_due_date}', cells.due);
    stageWording(cells, cells.stageEvent(date).event, frozenAt, {
      question: fill(question),
      close: endOfDay(date),
      rule: fill(cells.text('resolution_criteria')),
      background: paragraphs(latest, fill(cells.text('background'))),
    });
  }
}

export const questionSet: Format = {
  id: 'forecastbench-questions',
  name: 'ForecastBench question set',
  ...recognisedBy(['id', 'source', 'question', 'freeze_datetime'], [...SET_COLUMNS, ...QUESTION_COLUMNS]),
  async stage(reading) {
    const staged = await stageSet(reading, QUESTION_COLUMNS, (cells) => {
      const frozenAt = cells.time('freeze_datetime', 'start') ?? cells.missing('freeze_datetime');
      (cells.isMarket ? stageMarket : stageSeries)(cells, cells.needed('question'), frozenAt);
    });
    return { ...staged, due: staged.set && dayOf(staged.set.due), revealing: columnsNamed(reading, VALUE) };
  },
};

const RESOLUTION_COLUMNS = ['resolution_date', 'resolved_to', 'resolved'] as const;
const FORECAST_COLUMNS = ['resolution_date', 'forecast', 'reasoning', 'organization', 'model', 'user_id'] as const;

const STALE_PRICES =
  "A set's prices are three to ten days older than its forecasts, which makes the market easier to beat than it was.";

/** False for a question that is still open, whose `resolved_to` is the latest price and no outcome. */
function stageResolution(cells: SetRow<(typeof RESOLUTION_COLUMNS)[number]>): boolean {
  const isResolved = parseOutcome(cells.text('resolved'), 'resolved')?.result;
  if (isResolved === 'no') return false;
  if (isResolved !== 'yes') throw new BadRow('Expected true or false.', { column: 'resolved' });
  const finalResult = parseOutcome(cells.text('resolved_to'), 'resolved_to');
  if (!finalResult) throw new BadRow('The question is resolved, but has no outcome.', { column: 'resolved_to' });
  const date = dayIn(cells, 'resolution_date');
  const { event, market } = cells.stageEvent(date);
  cells.staging.outcome(event, market.label, finalResult, { row: cells.row, column: 'resolved_to' });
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
    const listed = new Set<string>();
    let asOf: number | null = null;
    const { set, ...staged } = await stageSet(reading, RESOLUTION_COLUMNS, (cells) => {
      const isOpen = !stageResolution(cells);
      if (isOpen) open.add(cells.row);
      if (isOpen && cells.isMarket) listed.add(cells.outsideId);
      // An open market is dated by its latest price. A resolved one may bear its scheduled close, which can lie ahead.
      const date = isOpen === cells.isMarket ? cells.time('resolution_date', 'end') : undefined;
      if (date !== undefined) asOf = Math.max(asOf ?? date, endOfDay(dayOf(date)));
    });
    if (open.size > 0)
      staged.notes.warnings.addFirst(`Left out: ${countOf(open.size, 'row')} with a price and no outcome yet.`, {});
    const companion = set && { ...set, isNeeded: false, stillOpen: { listed: [...listed], asOf } };
    return { ...staged, companion, revealing: columnsNamed(reading, 'resolved_to') };
  },
};

function stageForecast(cells: SetRow<(typeof FORECAST_COLUMNS)[number]>, share: ShareColumn): void {
  const probability = share.read(cells.text('forecast'), cells.row) ?? cells.missing('forecast');
  const person = cells.text('user_id');
  const forecaster = tidyName(`${cells.needed('model')} ${person} (${cells.needed('organization')})`);
  const date = cells.isMarket ? undefined : dayIn(cells, 'resolution_date');
  const { event, market } = cells.stageEvent(date);
  const round = cells.staging.round(event, null, cells.row);
  round.statedAt = startOfDay(cells.due);
  const forecast = { forecaster, probability, rationale: cells.text('reasoning') };
  cells.staging.forecast(round, market, forecast, { row: cells.row, column: 'forecast' });
}

export const forecastSet: Format = {
  id: 'forecastbench-forecasts',
  name: 'ForecastBench forecast set',
  ...recognisedBy(['id', 'source', 'forecast', 'question_set'], [...SET_COLUMNS, ...FORECAST_COLUMNS]),
  async stage(reading) {
    const share = new ShareColumn('forecast', reading.options.units?.probability ?? 'fraction');
    const { set, ...staged } = await stageSet(reading, FORECAST_COLUMNS, (cells) => stageForecast(cells, share));
    if (staged.events.some(({ terms }) => !terms.cluster)) staged.notes.warnings.add(STALE_PRICES);
    const companion = set && { ...set, isNeeded: true };
    return { ...staged, companion, revealing: columnsNamed(reading, 'forecast', 'reasoning') };
  },
};
