import { type Command, Option } from 'commander';
import { z } from 'zod';
import { type ScoreSettings, scoreSettings } from '../../shared/contract/scores.ts';
import { contextMode, provenance } from '../../shared/model/common.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';
import { type DataTable, formatTable, TABLE_FORMATS, type TableFormat } from '../../shared/presentation/tables.ts';
import { HORIZONS } from '../../shared/scoring/lead-bands.ts';
import { BASELINES } from '../../shared/scoring/price.ts';
import { shape } from '../../shared/shapes/index.ts';
import { type CommandContext, collect, numeral, parsedBy } from './command.ts';

export interface ScoreOptions {
  baseline?: string;
  minLead?: number;
  common?: boolean;
  afterScheduledClose?: boolean;
  seed?: number;
  shape?: string;
  forecaster?: string[];
  event?: string[];
  category?: string[];
  venue?: string[];
  provenance?: string[];
  context?: string[];
  horizon?: string[];
  prompt?: string[];
  study?: string;
  from?: string;
  to?: string;
}

const hours = z
  .string()
  .regex(/^(0|\d+(\.\d+)?[mhd])$/, 'Expected 0, or a span such as 90m, 3h or 2d')
  .transform((text) => {
    const amount = Number.parseFloat(text);
    if (text.endsWith('m')) return amount / 60;
    return text.endsWith('d') ? amount * 24 : amount;
  });

/** A bare date stands for the UTC day's start plus `intoDay`. */
function moment(intoDay: number): z.ZodType<string> {
  return z
    .union(
      [z.iso.date(), z.iso.datetime({ offset: true })],
      'Expected a date such as 2026-03-01, or a time with a zone',
    )
    .transform((text) => toInstant(Date.parse(text) + (text.includes('T') ? 0 : intoDay)));
}

/** The settings and filters of every command that reads scores. */
export function withScoreOptions<Given extends Command>(command: Given): Given {
  return command
    .addOption(new Option('--baseline <kind>', "the market's probability (default: normalized)").choices(BASELINES))
    .option('--min-lead <span>', 'leave out rounds nearer the close than this (default: 3h)', parsedBy(hours))
    .option('--common', 'keep only the rounds that every forecaster answered')
    .option('--after-scheduled-close', 'count an event only after its scheduled close, as YES tends to resolve early')
    .option('--seed <n>', 'the seed of what is resampled (default: 1)', parsedBy(numeral.pipe(z.int32())))
    .addOption(
      new Option('--shape <kind>', 'challenges of this shape, in place of yes/no markets').choices(shape.options),
    )
    .option('--forecaster <name...>', 'only these forecasters', collect)
    .option('--event <id...>', 'only these events', collect)
    .option('--category <name...>', 'only these categories', collect)
    .option('--venue <name...>', 'only these venues or data sets', collect)
    .addOption(new Option('--provenance <kind...>', 'only these provenances').choices(provenance.options))
    .addOption(new Option('--context <mode...>', 'only forecasts that were shown this').choices(contextMode.options))
    .addOption(new Option('--horizon <band...>', 'only forecasts made this far ahead').choices(HORIZONS))
    .option('--prompt <name...>', 'only these prompts: NAME, or NAME@VERSION', collect)
    .option('--study <name>', "only this study's arms, which are otherwise left out")
    .option('--from <date>', 'only forecasts from this time on', parsedBy(moment(0)))
    .option('--to <date>', 'only forecasts up to this time', parsedBy(moment(DAY - 1)));
}

export function toScoreSettings(options: ScoreOptions): ScoreSettings {
  return scoreSettings.parse({
    baseline: options.baseline,
    minLeadHours: options.minLead,
    common: options.common,
    afterScheduledClose: options.afterScheduledClose,
    seed: options.seed,
    filter: {
      shape: options.shape,
      forecasters: options.forecaster,
      events: options.event,
      categories: options.category,
      venues: options.venue,
      provenances: options.provenance,
      modes: options.context,
      horizons: options.horizon,
      prompts: options.prompt,
      study: options.study,
      from: options.from,
      to: options.to,
    },
  });
}

export interface FormatOptions {
  format?: TableFormat;
}

export function formatOption(): Option {
  return new Option('--format <kind>', 'print the table for a spreadsheet or a paper').choices(TABLE_FORMATS);
}

/** Printing would turn the carriage return of a CSV line into a visible mark. */
export function printable(table: DataTable, format: TableFormat): string {
  return formatTable(table, format).replaceAll('\r\n', '\n').replace(/\n$/, '');
}

/** Puts a result as `--format` asks; null without it. */
export async function inFormat<Result>(
  { client }: CommandContext,
  { format }: FormatOptions,
  tableOf: (result: Result) => DataTable,
): Promise<((result: Result) => string) | null> {
  if (!format) return null;
  const { simulated } = await client.workspace.info();
  return (result) => {
    const table = tableOf(result);
    const title = simulated ? `Simulated: ${table.title}` : table.title;
    return printable({ ...table, title }, format);
  };
}
