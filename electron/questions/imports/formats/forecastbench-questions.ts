import { z } from 'zod';
import { toInstant } from '../../../../shared/model/time.ts';
import { paragraphs } from '../../../../shared/venues/wire.ts';
import { BadRow, quoted } from '../notes.ts';
import { endOfDay } from '../question-sets.ts';
import type { StagedEvent, StagedRound, StagedSource } from '../staged.ts';
import { tidyName } from '../values/cells.ts';
import { ShareColumn } from '../values/numbers.ts';
import { columnsNamed, recognisedBy } from './fixed.ts';
import { dayOf, SET_COLUMNS, type SetRow, stageSet } from './forecastbench-rows.ts';
import type { Format, Reading, StagedFile } from './format.ts';

const VALUE = 'freeze_datetime_value';
const COLUMNS = [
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
type QuestionRow = SetRow<(typeof COLUMNS)[number]>;

interface Wording {
  question: string;
  rule: string | undefined;
  close: number | undefined;
  background: string | undefined;
}

function stageWording(row: QuestionRow, event: StagedEvent, frozenAt: number, wording: Wording): StagedRound {
  const { cells, staging, sourceName } = row;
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

function stageMarket(row: QuestionRow, question: string, frozenAt: number): void {
  const { cells, staging } = row;
  const price = new ShareColumn(VALUE, 'fraction').read(cells.text(VALUE), cells.row);
  const close = cells.time('market_info_close_datetime', 'end');
  const [ownRule, background] = [cells.text('market_info_resolution_criteria'), cells.text('background')];
  const { event, market } = row.stageEvent();
  // Where a venue has one text for a market, that text is its rule.
  const round = stageWording(row, event, frozenAt, {
    question,
    close,
    rule: paragraphs(ownRule || background, cells.text('resolution_criteria')),
    background: ownRule && background,
  });
  if (price !== undefined) staging.quote(event, round, market, 'probability', price, { row: cells.row, column: VALUE });
}

function stageSeries(row: QuestionRow, question: string, frozenAt: number): void {
  const { cells, due } = row;
  const dates = cells
    .nested('resolution_dates', z.array(z.string()))
    ?.map((date) => dayOf(cells, 'resolution_dates', date));
  if (!dates?.length) throw new BadRow(`${quoted(question)} has no resolution dates.`, { column: 'resolution_dates' });
  const latest =
    cells.text(VALUE) &&
    `Value on ${toInstant(frozenAt).slice(0, 10)}: ${cells.text(VALUE)}. ${cells.text('freeze_datetime_value_explanation')}`;
  for (const date of dates) {
    const fill = (text: string): string =>
      text.replaceAll('{resolution_date}', date).replaceAll('{forecast_due_date}', due);
    stageWording(row, row.stageEvent(date).event, frozenAt, {
      question: fill(question),
      close: endOfDay(date),
      rule: fill(cells.text('resolution_criteria')),
      background: paragraphs(latest, fill(cells.text('background'))),
    });
  }
}

function stageQuestion(row: QuestionRow): void {
  const { cells } = row;
  const frozenAt = cells.time('freeze_datetime', 'start') ?? cells.missing('freeze_datetime');
  (row.isMarket ? stageMarket : stageSeries)(row, cells.needed('question'), frozenAt);
}

async function stage(reading: Reading): Promise<StagedFile> {
  const { staged, set } = await stageSet(reading, COLUMNS, stageQuestion);
  return { ...staged, due: set && toInstant(set.due).slice(0, 10), revealing: columnsNamed(reading, VALUE) };
}

export const questionSet: Format = {
  id: 'forecastbench-questions',
  name: 'ForecastBench question set',
  ...recognisedBy(['id', 'source', 'question', 'freeze_datetime'], [...SET_COLUMNS, ...COLUMNS]),
  stage,
};
