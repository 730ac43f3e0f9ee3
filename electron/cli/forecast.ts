import { z } from 'zod';
import { type EventChoice, moment } from '../../shared/contract/event-choice.ts';
import type { CostCeiling, Job, RunEstimate, Started } from '../../shared/contract/runs.ts';
import { askedMode } from '../../shared/model/common.ts';
import { UserError } from '../../shared/model/errors.ts';
import { countOf, formatCount } from '../../shared/model/format.ts';
import { ceilingInWords, continuationInWords, costInWords } from '../../shared/presentation/run-words.ts';
import { HORIZONS } from '../../shared/scoring/lead-bands.ts';
import { shape } from '../../shared/shapes/index.ts';
import { isPromptFile, readPromptFile } from '../forecasting/prompts/files.ts';
import {
  type Command,
  type CommandContext,
  misuse,
  numeric,
  type OptionsOf,
  parsedBy,
  sharedOptions,
} from './command.ts';
import { agrees, canAsk, formatTable, lines, warn } from './output.ts';
import { capOrNone, finishRun, outcomeInWords } from './runs.ts';

export const PLANNING = sharedOptions()
  .option('--dry-run', 'show the number of calls and their cost, and send nothing')
  .option('--plan <id>', 'send nothing unless the plan is still the one that --dry-run showed');

export const SPENDING = sharedOptions()
  .option('--max-cost <usd>', 'never spend more than this on the run, or "none" (default: its last cap)', capOrNone)
  .include(PLANNING);

export function capOf(maxCost: number | 'none' | undefined): number | null | undefined {
  return maxCost === 'none' ? null : maxCost;
}

function headline(estimate: RunEstimate): string {
  const { calls, rounds, events, alreadyAnswered } = estimate;
  const work = `${countOf(calls, 'call')} on ${rounds > 0 || events === 0 ? countOf(rounds, 'round') : countOf(events, 'event')}`;
  const size = `${work}, ${formatCount(alreadyAnswered)} already answered. Cost: ${costInWords(estimate)}.`;
  return lines(continuationInWords(estimate), size);
}

function estimateInWords(estimate: RunEstimate): string {
  const table = formatTable(estimate.forecasters, [
    { header: 'Forecaster', value: ({ name }) => name },
    { header: 'Calls', value: ({ calls }) => formatCount(calls), right: true },
    { header: 'Answered', value: ({ alreadyAnswered }) => formatCount(alreadyAnswered), right: true },
    { header: 'Cost', value: costInWords },
  ]);
  return `${table}\n\n${headline(estimate)} Nothing was sent.\nTo hold the run to this plan, add --plan ${estimate.plan}`;
}

function warnOf({ skipped, warnings, problems }: RunEstimate): void {
  for (const { reason, rounds } of skipped) warn(`skipped ${formatCount(rounds)}: ${reason}.`);
  for (const warning of [...warnings, ...problems]) warn(`warning: ${warning}`);
}

export function showEstimate({ show }: CommandContext, estimate: RunEstimate): void {
  warnOf(estimate);
  show(estimate, estimateInWords);
}

/** At a terminal, a run that may cost money and has no cap waits for a yes. A script is never asked. */
export async function confirmSpending(
  { json }: CommandContext,
  { maxCost, plan }: OptionsOf<typeof SPENDING>,
  look: () => Promise<RunEstimate>,
): Promise<void> {
  if (json || !canAsk() || (maxCost ?? plan) !== undefined) return;
  const estimate = await look();
  const { calls, costUsd, maxCostUsd, problems } = estimate;
  if (calls === 0 || costUsd?.high === 0 || maxCostUsd !== null || problems.length > 0) return;
  if (!(await agrees(`${headline(estimate)}\nStart with no cap?`)))
    throw new UserError('Nothing was sent. Set a cap with --max-cost USD.');
}

/** Says what a run that has just been queued will cost, and works on it to its end. */
export async function workOn(
  context: CommandContext,
  { run, estimate }: Started,
): Promise<Started & { failures: Job[] }> {
  warnOf(estimate);
  warn(headline(estimate));
  return { ...(run ? await finishRun(context, run.id) : { run, failures: [] }), estimate };
}

const STATUS = { live: 'open', backtest: 'resolved' } as const;

/** Those filters of the scores that say something of an event or a round. */
const CHOOSING = sharedOptions()
  .option('--category <name...>', 'only these categories')
  .option('--venue <name...>', 'only these venues or data sets')
  .choice('--shape <kind>', 'challenges of this shape, in place of yes/no markets', shape.options)
  .choice('--provenance <kind>', 'only open events, or only resolved ones', ['live', 'backtest'] as const)
  .choice('--horizon <band...>', 'only rounds this far ahead of the close', HORIZONS)
  .option('--from <date>', 'only rounds from this time on', parsedBy(moment('start')))
  .option('--to <date>', 'only rounds up to this time', parsedBy(moment('end')))
  .option('--limit <count>', 'only this many events, drawn by the seed', numeric(z.int().min(1)))
  .option('--seed <number>', 'of that draw (default: 1)', numeric(z.int32()));

function choiceOf(options: OptionsOf<typeof CHOOSING>): EventChoice | undefined {
  const { category: categories, venue: venues, horizon: horizons, provenance, from, to, limit, seed } = options;
  if (seed !== undefined && limit === undefined) misuse('--seed draws the events of --limit, so give that too');
  const status = provenance && STATUS[provenance];
  const only = { categories, venues, shape: options.shape, status, horizons, from, to, limit, seed };
  return Object.values(only).some((value) => value !== undefined) ? only : undefined;
}

export function addForecast(program: Command): void {
  program
    .subcommand('forecast', 'ask forecasters about every round that they have not answered; running it again continues')
    .requiredOption('--forecaster <name...>', 'who is asked')
    .option('--event <id...>', 'only these events, by key or outside id')
    .include(CHOOSING)
    .choice('--context <mode...>', 'what they are shown (default: both)', askedMode.options)
    .option('--prompt <prompt...>', 'ask with each of these files, or saved prompts as name or name@version')
    .option('--again', 'also ask those who answered on earlier sources or prices')
    .option('--batch', "send through the providers' batch APIs, at half the price; replies may take a day")
    .include(SPENDING)
    .run(async (context, options) => {
      const { forecaster: forecasters, event: events, context: modes, again, batch, maxCost, plan, dryRun } = options;
      const prompts = options.prompt?.map((typed) => (isPromptFile(typed) ? readPromptFile(typed) : typed));
      const only = choiceOf(options);
      const request = { forecasters, events, only, modes, prompts, again, batch, plan, maxCostUsd: capOf(maxCost) };
      if (dryRun) return showEstimate(context, await context.client.runs.estimate(request));
      await confirmSpending(context, options, () => context.client.runs.estimate(request));
      const outcome = await workOn(context, await context.client.runs.start(request));
      context.show(outcome, outcomeInWords);
      if (!outcome.run && outcome.estimate.outdated > 0) warn('To ask on the latest sources and prices, add --again.');
    });
}

/** Says what work that is in no run may cost, and whether to go on with it. */
export function announceCost({ show }: CommandContext, ceiling: CostCeiling, isDryRun = false): boolean {
  const cost = ceilingInWords(ceiling);
  if (isDryRun) show(ceiling, () => `${cost ?? 'It is free.'} Nothing was sent.`);
  else if (cost) warn(cost);
  return !isDryRun;
}
