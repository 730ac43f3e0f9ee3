import { Option } from '@commander-js/extra-typings';
import { z } from 'zod';
import { type Study, studyDraft, type StudyKind } from '../../shared/contract/studies.ts';
import { askedMode } from '../../shared/model/common.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { formatCount, formatUsd } from '../../shared/model/format.ts';
import { STUDY_WORDS } from '../../shared/presentation/studies/wording.ts';
import { shape } from '../../shared/shapes/index.ts';
import {
  type Command,
  type CommandContext,
  type Declared,
  misuse,
  numeric,
  type OptionsOf,
  sharedOptions,
} from './command.ts';
import { capOf, confirmSpending, PLANNING, showEstimate, workOn } from './forecast.ts';
import { listing, warn } from './output.ts';
import { SHOWING, type Showing, showResults } from './results.ts';
import { capOrNone, outcomeInWords } from './runs.ts';

const RUNNING = sharedOptions()
  .include(SHOWING)
  .option('--max-cost <usd>', 'never spend more than this on the study, or "none" (default: its last cap)', capOrNone)
  .include(PLANNING);
type Running = OptionsOf<typeof RUNNING>;

interface Defining extends Running {
  name?: string;
  forecaster?: string[];
  judge?: string;
  category?: string[];
  venue?: string[];
  shape?: string;
  votes?: number;
  open?: boolean;
  context?: string;
  prompt?: string[];
}

const whole = numeric(z.int());

const listInWords = listing<Study>('There are no studies yet. See "reckoner study --help".', [
  { header: 'Study', value: ({ name }) => name },
  { header: 'Kind', value: ({ definition }) => definition.kind },
  { header: 'Events', value: ({ sample }) => formatCount(sample.length), right: true },
  { header: 'Last run', value: ({ run }) => (run ? `${run.state}, ${run.counts.done}/${run.total}` : 'none') },
  { header: 'Cost', value: ({ spentUsd }) => formatUsd(spentUsd) },
  { header: 'Forecasters', value: ({ definition }) => definition.forecasters.join(', ') },
]);

async function run(context: CommandContext, name: string, options: Running): Promise<void> {
  const { client } = context;
  const request = { name, plan: options.plan, maxCostUsd: capOf(options.maxCost) };
  if (options.dryRun) return showEstimate(context, await client.studies.remaining(request));
  await confirmSpending(context, options, () => client.studies.remaining(request));
  const outcome = await workOn(context, await client.studies.start(request));
  warn(outcomeInWords(outcome));
  await showResults(context, name, options, outcome);
}

/** Whoever entered a challenge of this shape, but the judge. */
async function entrantsOf({ client }: CommandContext, options: Defining): Promise<string[]> {
  if (!options.shape) misuse('Name whose rationales are judged with --forecaster, or judge challenges with --shape.');
  const { records } = await client.challenges.records();
  const own = records.filter((one) => one.shape === options.shape && one.forecaster.name !== options.judge);
  if (own.length === 0) throw new UserError(`Nobody but the judge has answered a ${options.shape} challenge.`);
  return [...new Set(own.map(({ forecaster }) => forecaster.displayName))].sort();
}

async function define(context: CommandContext, kind: StudyKind, options: Defining): Promise<void> {
  const { name, category: categories, venue: venues, context: mode } = options;
  const forecasters = options.forecaster ?? (await entrantsOf(context, options));
  const status = options.open ? 'open' : undefined;
  // Only markets are asked for NO and for votes by default.
  const ways = options.shape && { bothWays: false, votes: options.votes ?? 0 };
  const definition = {
    ...options,
    ...ways,
    kind,
    forecasters,
    categories,
    venues,
    mode,
    status,
    prompts: options.prompt,
  };
  const { data: draft, error } = studyDraft.safeParse({ name, definition, maxCostUsd: capOf(options.maxCost) });
  if (!draft) misuse(messageOf(error));
  if (options.dryRun) return showEstimate(context, await context.client.studies.estimate(draft));
  return run(context, (await context.client.studies.save(draft)).name, options);
}

const WHOSE: Partial<Record<StudyKind, string>> = {
  judge: 'whose rationales are judged (default with --shape: every entrant)',
  leak: 'whose searches and pages are read',
};

function addKind(group: Declared<[]>, kind: StudyKind): Declared<[], { forecaster?: string[] }> {
  return group
    .subcommand(kind, STUDY_WORDS[kind].question)
    .addOption(
      new Option('--forecaster <name...>', WHOSE[kind] ?? 'who is asked').makeOptionMandatory(kind !== 'judge'),
    )
    .option('--name <name>', 'what to save it as')
    .option('--events <count>', 'how many events to sample (default: 100)', whole)
    .option('--seed <number>', 'of the sample (default: 1)', whole)
    .option('--category <name...>', 'sample from these categories only')
    .option('--venue <name...>', 'sample from these venues or data sets only')
    .choice('--shape <kind>', 'sample challenges of this shape, in place of yes/no markets', shape.options)
    .include(RUNNING)
    .run((context, options) => define(context, kind, options));
}

export function addStudy(program: Command): void {
  const group = program.subcommand('study', 'run a study that calls models; running it again continues');
  const open = ['--open', 'sample open events, to be scored when they resolve'] as const;
  addKind(group, 'context').option(...open);
  addKind(group, 'elicitation')
    .option(...open)
    .choice('--context <mode>', 'what every arm is shown (default: both)', askedMode.options)
    .option('--prompt <name...>', 'also ask with these saved prompts, as name or name@version')
    .option('--no-rewordings', 'leave out the two built-in rewordings')
    .option('--no-both-ways', 'do not ask for the probability of NO')
    .option('--votes <count>', 'how often to ask for a plain YES or NO, or 0 (default: 5, and 0 with --shape)', whole);
  addKind(group, 'recall');
  addKind(group, 'judge').requiredOption('--judge <name>', 'the model that scores');
  addKind(group, 'leak').requiredOption('--judge <name>', 'the model that is told the outcome, and marks leaks');

  group
    .subcommand('list', 'list the saved studies')
    .run(async ({ client, show }) => show(await client.studies.list(), listInWords));
  group.subcommand('run <name>', 'ask whatever a saved study still lacks').include(RUNNING).run(run);
  group
    .subcommand('show <name>', "print a study's results")
    .include(SHOWING)
    .run(async (context, name: string, options: Showing) => {
      await showResults(context, name, options);
    });
  group
    .subcommand('remove <name>', 'forget a study; its answers stay in the ledger')
    .run(async ({ client, show }, name) => {
      await client.studies.remove({ name });
      show({ removed: name }, () => `Removed the study ${name}.`);
    });
}
