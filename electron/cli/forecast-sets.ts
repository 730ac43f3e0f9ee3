import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import type { ForecastSetChoice } from '../../shared/contract/forecast-sets.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { countOf, formatCount } from '../../shared/model/format.ts';
import { type Command, type CommandContext, numeral, parsedBy } from './command.ts';
import { formatTable, jsonText, warn } from './output.ts';

interface Flags {
  forecaster?: string;
  round?: string;
  variant?: number;
  organization: string;
  modelOrganization: string;
}

function tableOf(choices: ForecastSetChoice[]): string {
  if (choices.length === 0) return 'Nobody has answered a ForecastBench round. Import a question set, and ask a model.';
  return formatTable(choices, [
    { header: 'Round', value: ({ round }) => round },
    { header: 'Variant', value: ({ variant }) => String(variant), right: true },
    { header: 'Forecaster', value: ({ label }) => label },
    { header: 'Answered', value: ({ answered, questions }) => `${formatCount(answered)} of ${formatCount(questions)}` },
  ]);
}

function choose(all: ForecastSetChoice[], flags: Flags): ForecastSetChoice {
  const fitting = all.filter((choice) =>
    (['forecaster', 'round', 'variant'] as const).every((key) => (flags[key] ?? choice[key]) === choice[key]),
  );
  const [only] = fitting;
  if (!only) throw new UserError(`No forecasts fit.\n${tableOf(all)}`);
  if (fitting.length > 1)
    throw new UserError(`Choose one with --forecaster, --round or --variant.\n${tableOf(fitting)}`);
  return only;
}

async function writeSet({ client, show }: CommandContext, file: string, flags: Flags): Promise<void> {
  const { round, variant, questions } = choose(await client.forecastSets.list(), flags);
  const set = await client.forecastSets.build({ ...flags, round, variant });
  await writeFile(file, `${jsonText(set, 2)}\n`, { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(error.code === 'EEXIST' ? `${file} exists, and was left as it is.` : messageOf(error));
  });
  const answered = set.forecasts.length;
  if (answered < questions) warn(`warning: ${countOf(questions - answered, 'question')} left out, with no answer.`);
  show({ file, round, answered, questions }, () => `Wrote ${countOf(answered, 'forecast')} to ${file}.`);
}

export function addForecastSets(program: Command): void {
  const sets = program.command('forecast-sets').description('write answers to a ForecastBench round in its own format');
  sets
    .command('list', { isDefault: true })
    .description('who has answered which round')
    .run(async ({ client, show }) => show(await client.forecastSets.list(), tableOf));
  sets
    .command('write')
    .description("write one forecaster's answers to one round")
    .argument('<file>', 'a new JSON file')
    .requiredOption('--organization <name>', 'who submits the set')
    .requiredOption('--model-organization <name>', 'who made the model')
    .option('--forecaster <name>', 'needed if several have answered')
    .option('--round <date>', "the round's due date, if there are several", parsedBy(z.iso.date()))
    .option('--variant <number>', 'from the list, if the forecaster answered in several ways', parsedBy(numeral))
    .run(writeSet);
}
