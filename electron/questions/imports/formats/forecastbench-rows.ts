import { countOf } from '../../../../shared/model/format.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { BadRow, quoted } from '../notes.ts';
import { FORECASTBENCH, outsideIdOf, type QuestionName, startOfDay } from '../question-sets.ts';
import { SOLE_MARKET, type StagedEvent, type StagedMarket } from '../staged.ts';
import { type Cells, stageCells } from './fixed.ts';
import type { Reading, StagedFile } from './format.ts';
import type { Pass } from './pass.ts';

export const SET_COLUMNS = ['id', 'source', 'question_set', 'forecast_due_date'] as const;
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
export interface SetRow<Column extends string> extends Pass {
  cells: Cells<Column | SetColumn>;
  sourceName: string;
  isMarket: boolean;
  /** The due date, as 2026-03-01. */
  due: string;
  /** Stages the question's event: for a data-set question, that of one resolution date. */
  stageEvent(resolutionDate?: string): { event: StagedEvent; market: StagedMarket };
}

/** Spells a date as 2026-03-01. */
export function dayOf<Column extends string>(cells: Cells<Column>, column: Column, text?: string): string {
  return toInstant(cells.time(column, 'start', text) ?? cells.missing(column)).slice(0, 10);
}

function setRowOf<Column extends string>(pass: Pass, cells: Cells<Column | SetColumn>): SetRow<Column> {
  const { row } = cells;
  const [id, source] = [cells.needed('id'), cells.needed('source').toLowerCase()];
  const known = SOURCES.get(source);
  if (!known) {
    throw new BadRow(`${quoted(source)} is not a known source. These are: ${[...SOURCES.keys()].join(', ')}.`, {
      column: 'source',
    });
  }
  const named = /^\d{4}-\d\d-\d\d/.exec(cells.text('question_set'))?.[0];
  const due = dayOf(cells, 'forecast_due_date', cells.text('forecast_due_date') || named);
  const stageEvent: SetRow<Column>['stageEvent'] = (resolution) => {
    const name: QuestionName = { source, id, dates: !known.isMarket && resolution ? { due, resolution } : undefined };
    const event = pass.staging.event(outsideIdOf(name), row);
    if (name.dates) event.terms.cluster = `${FORECASTBENCH}:${outsideIdOf({ source, id })}`;
    return { event, market: pass.staging.market(event, SOLE_MARKET, row) };
  };
  return { ...pass, cells, sourceName: known.name, isMarket: known.isMarket, due, stageEvent };
}

export interface StagedSet {
  staged: StagedFile;
  /** Absent if no row could be read. */
  set: { questionSet: string; due: number } | undefined;
}

/** Reads any of ForecastBench's files, whose times are UTC. Combination questions are counted and left out. */
export async function stageSet<Column extends string>(
  reading: Reading,
  columns: readonly Column[],
  stageRow: (row: SetRow<Column>) => void,
): Promise<StagedSet> {
  const combinations = new Set<number>();
  let set: StagedSet['set'];
  let current: Pass | undefined;
  const inUtc = { ...reading, options: { ...reading.options, timeZone: undefined } };
  const staged = await stageCells(inUtc, [...SET_COLUMNS, ...columns], (pass, cells) => {
    if (pass !== current) [current, set] = [pass, undefined];
    if (cells.text('id').startsWith('[')) return void combinations.add(cells.row);
    const setRow = setRowOf(pass, cells);
    const due = startOfDay(setRow.due);
    set ??= { questionSet: cells.text('question_set') || `${setRow.due}-llm.json`, due };
    if (set.due !== due) throw new BadRow('This row has another due date than the first. Import each set by itself.');
    stageRow(setRow);
  });
  if (combinations.size > 0)
    staged.notes.warnings.addFirst(`Left out: ${countOf(combinations.size, 'row')} on combination questions.`, {});
  return { staged: { ...staged, venue: FORECASTBENCH }, set };
}
