import { Option } from 'commander';
import type { RunEstimate } from '../../shared/contract/runs.ts';
import { askedMode, type ContextMode } from '../../shared/model/common.ts';
import { countOf, formatCount, formatUsd } from '../../shared/model/format.ts';
import { type Command, type CommandContext, parsedBy } from './command.ts';
import { formatTable, warn } from './output.ts';
import { dollars, finishRun, outcomeInWords } from './runs.ts';

interface ForecastOptions {
  forecaster: string[];
  event?: string[];
  context?: ContextMode[];
  maxCost?: number;
  dryRun?: boolean;
}

function costInWords({ costUsd }: Pick<RunEstimate, 'costUsd'>): string {
  if (!costUsd) return 'unknown';
  return costUsd.low === costUsd.high
    ? formatUsd(costUsd.low)
    : `${formatUsd(costUsd.low)} to ${formatUsd(costUsd.high)}`;
}

export function headline(estimate: RunEstimate): string {
  const { calls, rounds, events, alreadyAnswered } = estimate;
  const work = `${countOf(calls, 'call')} on ${rounds > 0 || events === 0 ? countOf(rounds, 'round') : countOf(events, 'event')}`;
  return `${work}, ${formatCount(alreadyAnswered)} already answered. Cost: ${costInWords(estimate)}.`;
}

export function estimateInWords(estimate: RunEstimate): string {
  const table = formatTable(estimate.forecasters, [
    { header: 'Forecaster', value: ({ name }) => name },
    { header: 'Calls', value: ({ calls }) => formatCount(calls), right: true },
    { header: 'Answered', value: ({ alreadyAnswered }) => formatCount(alreadyAnswered), right: true },
    { header: 'Cost', value: costInWords },
  ]);
  return `${table}\n\n${headline(estimate)} Nothing was sent.`;
}

export function warnOf({ skipped, warnings, problems }: RunEstimate): void {
  for (const { reason, rounds } of skipped) warn(`skipped ${formatCount(rounds)}: ${reason}.`);
  for (const warning of [...warnings, ...problems]) warn(`warning: ${warning}`);
}

async function forecast(context: CommandContext, options: ForecastOptions): Promise<void> {
  const { client, show } = context;
  const { forecaster: forecasters, event: events, context: modes, maxCost: maxCostUsd } = options;
  const request = { forecasters, events, modes, maxCostUsd };
  if (options.dryRun) {
    const estimate = await client.runs.estimate(request);
    warnOf(estimate);
    return show(estimate, estimateInWords);
  }
  const { run, estimate } = await client.runs.start(request);
  warnOf(estimate);
  warn(headline(estimate));
  const outcome = run ? await finishRun(context, run.id) : { run, failures: [] };
  show({ ...outcome, estimate }, outcomeInWords);
}

export function addForecast(program: Command): void {
  program
    .command('forecast')
    .description('ask forecasters about every round that they have not answered; running it again continues')
    .requiredOption('--forecaster <name...>', 'who is asked')
    .option('--event <id...>', 'only these events, by key or outside id')
    .addOption(new Option('--context <mode...>', 'what they are shown (default: both)').choices(askedMode.options))
    .option('--max-cost <usd>', 'never spend more than this on the run', parsedBy(dollars))
    .option('--dry-run', 'show the number of calls and their cost, and send nothing')
    .run(forecast);
}
