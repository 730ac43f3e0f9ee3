import { Option } from 'commander';
import { z } from 'zod';
import { type Study, type StudyKind, type StudyResults, studyDraft } from '../../shared/contract/studies.ts';
import { askedMode } from '../../shared/model/common.ts';
import { formatCount, formatUsd } from '../../shared/model/format.ts';
import { differencesTable, scoresTable } from '../../shared/presentation/studies/tables.ts';
import { STUDY_WORDS } from '../../shared/presentation/studies/wording.ts';
import { TABLE_FORMATS, type TableFormat } from '../../shared/presentation/tables.ts';
import { countsInWords, EXCLUSIONS } from '../../shared/scoring/wording.ts';
import { shape } from '../../shared/shapes/index.ts';
import { type Command, type CommandContext, inWorkspace, numeral, parsedBy } from './command.ts';
import { estimateInWords, headline, warnOf } from './forecast.ts';
import { formatTable, tableInWords, warn } from './output.ts';
import { capOrNone, finishRun, outcomeInWords } from './runs.ts';
import { printable } from './score-options.ts';

interface Showing {
  byCategory?: boolean;
  table?: 'scores' | 'differences';
  format?: TableFormat;
}

interface Running extends Showing {
  maxCost?: number | 'none';
  dryRun?: boolean;
}

interface Defining extends Running {
  name?: string;
  forecaster: string[];
  category?: string[];
  venue?: string[];
  open?: boolean;
  context?: string;
  prompt?: string[];
}

const whole = parsedBy(numeral.pipe(z.int()));

function resultsInWords(results: StudyResults, { byCategory = false, table, format }: Showing): string {
  const all = { scores: scoresTable(results, byCategory), differences: differencesTable(results, byCategory) };
  // One CSV holds one table.
  const only = table ?? (format === 'csv' ? 'scores' : undefined);
  const tables = only ? [all[only]] : Object.values(all).filter(({ rows }) => rows.length > 0);
  if (format) return tables.map((one) => printable(one, format)).join('\n\n');
  const leftOut = countsInWords(EXCLUSIONS, results.excluded).map((line) => `Left out: ${line}.`);
  const body = results.scores.length > 0 ? tables.map(tableInWords) : ['There are no results yet.'];
  return [`Study ${results.name}`, ...body, leftOut.join('\n')].join('\n\n').trimEnd();
}

function listInWords(studies: Study[]): string {
  if (studies.length === 0) return 'There are no studies yet. See "reckoner study --help".';
  return formatTable(studies, [
    { header: 'Study', value: ({ name }) => name },
    { header: 'Kind', value: ({ definition }) => definition.kind },
    { header: 'Events', value: ({ sample }) => formatCount(sample.length), right: true },
    { header: 'Last run', value: ({ run }) => (run ? `${run.state}, ${run.counts.done}/${run.total}` : 'none') },
    { header: 'Cost', value: ({ spentUsd }) => formatUsd(spentUsd) },
    { header: 'Forecasters', value: ({ definition }) => definition.forecasters.join(', ') },
  ]);
}

function capOf({ maxCost }: Running): number | null | undefined {
  return maxCost === 'none' ? null : maxCost;
}

async function run(context: CommandContext, name: string, options: Running): Promise<void> {
  const { client, show } = context;
  const request = { name, maxCostUsd: capOf(options) };
  if (options.dryRun) {
    const estimate = await client.studies.remaining(request);
    warnOf(estimate);
    return show(estimate, estimateInWords);
  }
  const started = await client.studies.start(request);
  warnOf(started.estimate);
  warn(headline(started.estimate));
  const outcome = started.run ? await finishRun(context, started.run.id) : { run: null, failures: [] };
  warn(outcomeInWords(outcome));
  const results = await client.studies.results({ name });
  show({ ...results, ...outcome, estimate: started.estimate }, () => resultsInWords(results, options));
}

function define(kind: StudyKind, options: Defining, command: Command): Promise<void> {
  const {
    name,
    forecaster: forecasters,
    category: categories,
    venue: venues,
    context: mode,
    prompt: prompts,
  } = options;
  const status = options.open ? 'open' : undefined;
  const definition = { ...options, kind, forecasters, categories, venues, mode, prompts, status };
  const { data: draft, error } = studyDraft.safeParse({ name, definition, maxCostUsd: capOf(options) });
  if (!draft) return command.error(`error: ${z.prettifyError(error)}`);
  const work = async (context: CommandContext): Promise<void> => {
    if (!options.dryRun) return run(context, (await context.client.studies.save(draft)).name, options);
    const estimate = await context.client.studies.estimate(draft);
    warnOf(estimate);
    context.show(estimate, estimateInWords);
  };
  return inWorkspace(command, work, { mustExist: true });
}

function withShowing(command: Command): Command {
  return command
    .option('--by-category', 'break the tables down by category')
    .addOption(new Option('--table <name>', 'print only this table').choices(['scores', 'differences']))
    .addOption(new Option('--format <format>', 'print the tables for a paper').choices(TABLE_FORMATS));
}

function withRunning(command: Command): Command {
  return withShowing(command)
    .option('--max-cost <usd>', 'never spend more than this on the study, or "none" (default: its last cap)', capOrNone)
    .option('--dry-run', 'show the number of calls and their cost, and send nothing');
}

function addKind(group: Command, kind: StudyKind): Command {
  const command = group
    .command(kind)
    .description(STUDY_WORDS[kind].question)
    .requiredOption('--forecaster <name...>', kind === 'judge' ? 'whose rationales are judged' : 'who is asked')
    .option('--name <name>', 'what to save it as')
    .option('--events <count>', 'how many events to sample (default: 100)', whole)
    .option('--seed <number>', 'of the sample (default: 1)', whole)
    .option('--category <name...>', 'sample from these categories only')
    .option('--venue <name...>', 'sample from these venues or data sets only');
  if (kind !== 'recall')
    command.addOption(
      new Option('--shape <kind>', 'sample challenges of this shape, in place of yes/no markets').choices(
        shape.options,
      ),
    );
  return withRunning(command).action((options: Defining) => define(kind, options, command));
}

export function addStudy(program: Command): void {
  const group = program.command('study').description('run a study that calls models; running it again continues');
  const open = ['--open', 'sample open events, to be scored when they resolve'] as const;
  addKind(group, 'context').option(...open);
  addKind(group, 'elicitation')
    .option(...open)
    .addOption(new Option('--context <mode>', 'what every arm is shown (default: both)').choices(askedMode.options))
    .option('--prompt <name...>', 'also ask with these saved prompts, as name or name@version')
    .option('--no-rewordings', 'leave out the two built-in rewordings')
    .option('--no-both-ways', 'do not ask for the probability of NO')
    .option('--votes <count>', 'how often to ask for a plain YES or NO, or 0 (default: 5)', whole);
  addKind(group, 'recall');
  addKind(group, 'judge').requiredOption('--judge <name>', 'the model that scores');

  group
    .command('list')
    .description('list the saved studies')
    .run(async ({ client, show }) => show(await client.studies.list(), listInWords));
  withRunning(group.command('run <name>').description('ask whatever a saved study still lacks')).run(run);
  withShowing(group.command('show <name>').description("print a study's results")).run(
    async ({ client, show }, name: string, options: Showing) =>
      show(await client.studies.results({ name }), (results) => resultsInWords(results, options)),
  );
  group
    .command('remove <name>')
    .description('forget a study; its answers stay in the ledger')
    .run(async ({ client, show }, name: string) => {
      await client.studies.remove({ name });
      show({ removed: name }, () => `Removed the study ${name}.`);
    });
}
