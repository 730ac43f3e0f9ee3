import { readFileSync } from 'node:fs';
import { InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import {
  type ChallengeQuery,
  challengeDraft,
  challengeStatus,
  type ManualSettlement,
  type Publication,
} from '../../shared/contract/challenges.ts';
import type { ContextMode } from '../../shared/model/common.ts';
import { askedMode, decimal } from '../../shared/model/common.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { countOf, formatUsd } from '../../shared/model/format.ts';
import { isWebLink } from '../../shared/model/links.ts';
import type { Answer } from '../../shared/shapes/index.ts';
import { answer, shape } from '../../shared/shapes/index.ts';
import {
  detailInWords,
  evidenceInWords,
  listInWords,
  recordsInWords,
  ruleInWords,
  templatesInWords,
} from './challenges-output.ts';
import { type Command, type CommandContext, collect, numeral, parsedBy } from './command.ts';
import { warnOf } from './forecast.ts';
import { warn } from './output.ts';
import { dollars, finishRun, outcomeInWords } from './runs.ts';

function parseAnswer(text: string): Answer {
  try {
    return answer.parse(JSON.parse(text));
  } catch (error) {
    throw new InvalidArgumentError(error instanceof z.ZodError ? z.prettifyError(error) : 'Expected JSON.');
  }
}

function readDraft(file: string): Publication {
  try {
    return { draft: challengeDraft.parse(JSON.parse(readFileSync(file, 'utf8'))) };
  } catch (error) {
    throw new UserError(
      `${file} is not a challenge: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
    );
  }
}

async function publish(
  { client, show }: CommandContext,
  what: string,
  options: { releaseDay?: string; dryRun?: boolean },
): Promise<void> {
  const asked = what.endsWith('.json') ? readDraft(what) : { template: what, releaseDay: options.releaseDay };
  if (options.dryRun) show(await client.challenges.preview(asked), ruleInWords);
  else show(await client.challenges.publish(asked), detailInWords);
}

interface SubmitOptions {
  as: string;
  answer: Answer;
  rationale?: string;
  source?: string[];
  assumption?: string[];
  baseRate?: number;
  referenceClass?: string;
  reason?: string;
  idempotencyKey?: string;
}

async function submit({ client, show }: CommandContext, id: string, options: SubmitOptions): Promise<void> {
  const { baseRate: probability, referenceClass } = options;
  if ((probability === undefined) !== (referenceClass === undefined))
    throw new UserError('Give --base-rate and --reference-class together.');
  const receipt = await client.challenges.submit({
    challenge: (await client.challenges.get({ id })).id,
    name: options.as,
    answer: options.answer,
    rationale: options.rationale,
    sources: options.source?.map((text) => (isWebLink(text) ? { url: text } : { title: text })),
    assumptions: options.assumption,
    baseRate: probability !== undefined && referenceClass !== undefined ? { probability, referenceClass } : undefined,
    reason: options.reason,
    idempotencyKey: options.idempotencyKey,
  });
  show(receipt, ({ at, late }) => `Stamped ${at}.${late ? ' It is late, and will not be scored.' : ''}`);
}

async function ask(
  context: CommandContext,
  id: string | undefined,
  options: { forecaster: string[]; context?: ContextMode; maxCost?: number; dryRun?: boolean },
): Promise<void> {
  const { client, show } = context;
  const request = {
    challenges: id ? [id] : undefined,
    forecasters: options.forecaster,
    modes: options.context && [options.context],
    maxCostUsd: options.maxCost,
  };
  const { run, estimate } = options.dryRun
    ? { run: null, estimate: await client.challenges.estimate(request) }
    : await client.challenges.ask(request);
  warnOf(estimate);
  const cost = estimate.costUsd
    ? `${formatUsd(estimate.costUsd.low)} to ${formatUsd(estimate.costUsd.high)}`
    : 'unknown';
  if (options.dryRun) show(estimate, ({ calls }) => `${countOf(calls, 'call')}. Cost: ${cost}. Nothing was sent.`);
  else show({ ...(run ? await finishRun(context, run.id) : { run, failures: [] }), estimate }, outcomeInWords);
}

async function settle(
  { client, show }: CommandContext,
  id: string | undefined,
  options: Partial<ManualSettlement>,
): Promise<void> {
  const { evidence } = options;
  if (Object.keys(options).length > 0) {
    if (!id || !evidence) throw new UserError('To settle by hand, name the challenge and give --evidence.');
    return show(await client.challenges.settleByHand({ ...options, id, evidence }), detailInWords);
  }
  if (id) {
    const detail = await client.challenges.settle({ id });
    if (detail.status === 'due') process.exitCode = 1;
    return show(detail, detailInWords);
  }
  const ended = await client.challenges.settleDue();
  const due = await client.challenges.list({ statuses: ['due'], limit: 1000 });
  const challenges = await Promise.all(
    [...ended, ...due.challenges.map((one) => one.id)].map((one) => client.challenges.get({ id: one })),
  );
  for (const { id: one, waiting } of challenges) if (waiting) warn(`waiting: ${one.slice(0, 8)}: ${waiting.problem}`);
  show({ total: challenges.length, challenges }, (list) => (list.total > 0 ? listInWords(list) : 'Nothing is due.'));
}

async function configure(
  { client, show }: CommandContext,
  options: { duplicateMinutes?: number; retryHours?: number; recurring?: string[] },
): Promise<void> {
  await client.challenges.configure({ ...options, recurring: options.recurring?.filter((id) => id !== 'none') });
  show(await client.challenges.settings(), ({ duplicateMinutes, retryHours, recurring }) =>
    [
      `Silent retries are refused for ${countOf(duplicateMinutes, 'minute')}.`,
      `Missing data is retried for ${countOf(retryHours, 'hour')}, where a new challenge names no window.`,
      `Recurring: ${recurring.join(', ') || 'none'}.`,
    ].join('\n'),
  );
}

function addReading(group: Command): void {
  group
    .command('list', { isDefault: true })
    .description('list challenges')
    .addOption(new Option('--status <status...>', 'only these').choices(challengeStatus.options))
    .addOption(new Option('--shape <shape>', 'only this one').choices(shape.options))
    .option('--limit <count>', 'at most this many (default: 200)', parsedBy(numeral))
    .option('--offset <count>', 'after this many', parsedBy(numeral))
    .run(async ({ client, show }, { status, ...query }: ChallengeQuery & { status?: ChallengeQuery['statuses'] }) =>
      show(await client.challenges.list({ ...query, statuses: status }), listInWords),
    );
  group
    .command('show <id>')
    .description("show a challenge's rule, submissions and result")
    .option('--unseal', "show others' answers before the deadline; your later ones are then not blind")
    .run(async ({ client, show }, id: string, { unseal }: { unseal?: boolean }) => {
      if (unseal) await client.challenges.unseal({ id });
      show(await client.challenges.get({ id }), detailInWords);
    });
  group
    .command('evidence <id>')
    .description('print what its sources said')
    .run(async ({ client, show }, id: string) => show(await client.challenges.evidence({ id }), evidenceInWords));
  group
    .command('records')
    .description('show track records, by forecaster and shape')
    .run(async ({ client, show }) => show(await client.challenges.records(), recordsInWords));
  group
    .command('templates')
    .description('list the templates, with the next challenge of each')
    .runCreating(async ({ client, show }) => show(await client.challenges.templates(), templatesInWords));
}

function addEntering(group: Command): void {
  group
    .command('publish <template|file.json>')
    .description("publish a template's next challenge, or one written in a file; its rule is then frozen")
    .option('--release-day <date>', "for a jobs report: its day in the agency's calendar", parsedBy(z.iso.date()))
    .option('--dry-run', 'show the rule, and publish nothing')
    .runCreating(publish);
  group
    .command('submit <id>')
    .description('submit or revise your own answer')
    .requiredOption('--as <name>', 'your name')
    .requiredOption('--answer <json>', 'such as {"direction":"bullish","confidence":0.6}', parseAnswer)
    .option('--rationale <text>', 'why')
    .option('--source <url|title>', 'what you drew on (repeatable)', collect)
    .option('--assumption <text>', 'what you took as given (repeatable)', collect)
    .option('--base-rate <probability>', 'from 0 to 1', parsedBy(numeral))
    .option('--reference-class <text>', 'the cases behind the base rate')
    .option('--reason <text>', 'why you revise')
    .option('--idempotency-key <text>', 'makes it safe to run this again')
    .run(submit);
  group
    .command('ask [id]')
    .description('ask models about one challenge, or about every open one')
    .requiredOption('--forecaster <name...>', 'who is asked')
    .addOption(
      new Option(
        '--context <mode>',
        "what they are shown: the feed's recent values are the market (default: both)",
      ).choices(askedMode.options),
    )
    .option('--max-cost <usd>', 'never spend more than this on the run', parsedBy(dollars))
    .option('--dry-run', 'show the number of calls and their cost, and send nothing')
    .run(ask);
}

function addEnding(group: Command): void {
  group
    .command('settle [id]')
    .description('try the feeds of one challenge or of all that are due; or settle one with a manual source')
    .option('--value <decimal>', 'what the manual source reports', parsedBy(decimal))
    .option('--reference <decimal>', 'its reference value, if the rule left it open', parsedBy(decimal))
    .option('--outcome <name>', 'where the rule has no threshold or cuts')
    .option('--evidence <text>', 'what it says, and where')
    .option('--reason <text>', 'why an earlier settlement is corrected')
    .run(settle);
  group
    .command('cancel <id>')
    .description('cancel a challenge before its deadline, or after its retry window')
    .requiredOption('--reason <text>', 'why')
    .run(async ({ client, show }, id: string, { reason }: { reason: string }) =>
      show(await client.challenges.cancel({ id, reason }), detailInWords),
    );
}

export function addChallenges(program: Command): void {
  const group = program
    .command('challenges')
    .description('publish, enter and settle challenges, and read track records');
  for (const add of [addReading, addEntering, addEnding]) add(group);
  group
    .command('settings')
    .description('show or change the settings; a published challenge keeps its rule')
    .option('--recurring <template...>', 'publish these while the app or "watch" runs; "none" stops')
    .option('--duplicate-minutes <minutes>', 'the window for silent retries', parsedBy(numeral))
    .option('--retry-hours <hours>', 'how long missing data is waited for', parsedBy(numeral))
    .runCreating(configure);
}
