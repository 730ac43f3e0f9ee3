import type { Job, RunEstimate, Started } from '../../shared/contract/runs.ts';
import { askedMode } from '../../shared/model/common.ts';
import { countOf, formatCount, formatUsd } from '../../shared/model/format.ts';
import { type Command, type CommandContext, parsedBy, sharedOptions } from './command.ts';
import { formatTable, warn } from './output.ts';
import { dollars, finishRun, outcomeInWords } from './runs.ts';

export const SPENDING = sharedOptions()
  .option('--max-cost <usd>', 'never spend more than this on the run', parsedBy(dollars))
  .option('--dry-run', 'show the number of calls and their cost, and send nothing');

function costInWords({ costUsd }: Pick<RunEstimate, 'costUsd'>): string {
  if (!costUsd) return 'unknown';
  return costUsd.low === costUsd.high
    ? formatUsd(costUsd.low)
    : `${formatUsd(costUsd.low)} to ${formatUsd(costUsd.high)}`;
}

function headline(estimate: RunEstimate): string {
  const { calls, rounds, events, alreadyAnswered } = estimate;
  const work = `${countOf(calls, 'call')} on ${rounds > 0 || events === 0 ? countOf(rounds, 'round') : countOf(events, 'event')}`;
  return `${work}, ${formatCount(alreadyAnswered)} already answered. Cost: ${costInWords(estimate)}.`;
}

function estimateInWords(estimate: RunEstimate): string {
  const table = formatTable(estimate.forecasters, [
    { header: 'Forecaster', value: ({ name }) => name },
    { header: 'Calls', value: ({ calls }) => formatCount(calls), right: true },
    { header: 'Answered', value: ({ alreadyAnswered }) => formatCount(alreadyAnswered), right: true },
    { header: 'Cost', value: costInWords },
  ]);
  return `${table}\n\n${headline(estimate)} Nothing was sent.`;
}

function warnOf({ skipped, warnings, problems }: RunEstimate): void {
  for (const { reason, rounds } of skipped) warn(`skipped ${formatCount(rounds)}: ${reason}.`);
  for (const warning of [...warnings, ...problems]) warn(`warning: ${warning}`);
}

export function showEstimate({ show }: CommandContext, estimate: RunEstimate): void {
  warnOf(estimate);
  show(estimate, estimateInWords);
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

export function addForecast(program: Command): void {
  program
    .subcommand('forecast', 'ask forecasters about every round that they have not answered; running it again continues')
    .requiredOption('--forecaster <name...>', 'who is asked')
    .option('--event <id...>', 'only these events, by key or outside id')
    .choice('--context <mode...>', 'what they are shown (default: both)', askedMode.options)
    .include(SPENDING)
    .run(async (context, { forecaster: forecasters, event: events, context: modes, maxCost, dryRun }) => {
      const request = { forecasters, events, modes, maxCostUsd: maxCost };
      if (dryRun) showEstimate(context, await context.client.runs.estimate(request));
      else context.show(await workOn(context, await context.client.runs.start(request)), outcomeInWords);
    });
}
