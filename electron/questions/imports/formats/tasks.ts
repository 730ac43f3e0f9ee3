import { z } from 'zod';
import { countOf } from '../../../../shared/model/format.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { paragraphs } from '../../../../shared/venues/wire.ts';
import { BadRow, quoted } from '../notes.ts';
import type { StagedEvent } from '../staged.ts';
import { tidyName } from '../values/cells.ts';
import { type Cells, recognisedBy, stageCells } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';
import type { Pass } from './pass.ts';
import { labels } from './subset-rows.ts';

const COLUMNS = ['task_id', 'title', 'outcomes', 'context', 'predict_by', 'metadata', 'resolved_outcome'] as const;

const text = z.string().nullish();
const label = z.union([z.string(), z.number().transform(String)]);
const origin = z.object({ event_ticker: text, category: text, rules: text });
const metadata = z.object({
  category: text,
  original_title: text,
  source: z.union([origin, z.string().transform(() => null)]).nullish(),
});
const resolved = z.object({
  value: z.union([z.array(label), label.transform((one) => [one])]).nullish(),
  resolved_at: text,
});

interface Task {
  row: number;
  id: string;
  isKalshi: boolean;
  terms: Pick<StagedEvent['terms'], 'category' | 'criteria' | 'resolutionSource'> & { title: string };
  /** Its title or rule is the data set's own wording, and not the venue's. */
  isReworded: boolean;
  outcomes: string[];
  winners: string[] | undefined;
  predictBy: number | undefined;
  resolvedAt: number | undefined;
}

function readTask(cells: Cells<(typeof COLUMNS)[number]>): Task {
  const { row } = cells;
  const id = cells.needed('task_id');
  const outcomes = cells.nested('outcomes', labels);
  if (!outcomes) throw new BadRow('The outcomes are missing.', { column: 'outcomes' });
  const { category, original_title: title, source } = cells.nested('metadata', metadata) ?? {};
  const resolution = cells.nested('resolved_outcome', resolved);
  const rule = source?.rules || cells.text('context');
  const isOfOneMarket = outcomes.length > 1 && /^If .* the market resolves to Yes\.$/s.test(rule);
  return {
    row,
    id,
    isKalshi: source?.event_ticker === id,
    terms: {
      // A resolved task's own title is written afterwards, in the past tense.
      title: tidyName(title || cells.needed('title')),
      category: tidyName(category || source?.category || '') || undefined,
      criteria: paragraphs(isOfOneMarket ? 'The rule of one of the markets, as a pattern for the others:' : '', rule),
      resolutionSource: source?.event_ticker ? 'Kalshi' : 'Prophet Arena',
    },
    isReworded: !title || (rule !== '' && !source?.rules),
    outcomes,
    winners: resolution?.value ?? undefined,
    predictBy: cells.time('predict_by', 'end'),
    resolvedAt: cells.time('resolved_outcome', 'end', resolution?.resolved_at ?? ''),
  };
}

/** The other markets are NO only if every winner is found: a renamed one must not make losers of all. */
function stageWinners({ staging, notes }: Pass, event: StagedEvent, task: Task, winners: string[]): void {
  const cell = { row: task.row, column: 'resolved_outcome' };
  const stray = winners.find((winner) => !task.outcomes.includes(winner));
  if (winners.length === 0 || stray !== undefined) {
    const cause = stray === undefined ? 'names no winner' : `has no outcome ${quoted(stray)}`;
    notes.warnings.add(`${quoted(task.id)} ${cause}, so it stays unresolved.`, cell);
  }
  for (const outcome of task.outcomes) {
    if (winners.includes(outcome)) staging.outcome(event, outcome, { result: 'yes' }, cell);
    else if (winners.length > 0 && stray === undefined) staging.outcome(event, outcome, { result: 'no' }, cell);
  }
  event.knownAt ??= task.resolvedAt;
}

function stageTask(pass: Pass, task: Task, now: number): void {
  const { staging } = pass;
  const { row, predictBy, winners } = task;
  const event = staging.event(task.id, row);
  staging.title(event, task.terms.title, { row, column: 'title' });
  event.terms = { ...task.terms, ...event.terms };
  staging.round(event, null, row);
  // Once a task has closed, `predict_by` is overwritten with the actual close.
  const isScheduled = predictBy !== undefined && predictBy > now && !winners;
  if (isScheduled) event.terms.scheduledClose ??= toInstant(predictBy);
  for (const outcome of task.outcomes) {
    const market = staging.market(event, outcome, row);
    if (predictBy !== undefined && !isScheduled) staging.close(event, market, predictBy, { row, column: 'predict_by' });
  }
  if (winners) stageWinners(pass, event, task, winners);
}

async function stage(reading: Reading): Promise<StagedFile> {
  const reworded = new Set<string>();
  let isKalshi = true;
  const staged = await stageCells(reading, COLUMNS, (pass, cells) => {
    const task = readTask(cells);
    stageTask(pass, task, reading.now);
    isKalshi &&= task.isKalshi;
    if (task.winners && task.isReworded) reworded.add(task.id);
  });
  if (reworded.size > 0) {
    staged.notes.warnings.add(
      `The file lacks the venue's own title or rule for ${countOf(reworded.size, 'resolved task')}. Its own may have been written after the outcome: read them before you trust a backtest.`,
    );
  }
  return { ...staged, venue: isKalshi ? 'kalshi' : undefined, dataset: 'tasks' };
}

/** Prophet Arena's task files: an event on each line, with no prices. */
export const tasks: Format = {
  id: 'prophet-tasks',
  name: 'Prophet Arena tasks',
  ...recognisedBy(['task_id', 'outcomes'], COLUMNS),
  stage,
};
