import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { z } from 'zod';
import {
  challengeDraft,
  challengeStatus,
  type ManualSettlement,
  type Publication,
} from '../../shared/contract/challenges.ts';
import { askedMode, decimal } from '../../shared/model/common.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { countOf } from '../../shared/model/format.ts';
import { isWebLink } from '../../shared/model/links.ts';
import { formatUtc } from '../../shared/model/time.ts';
import { type Answer, answer, shape } from '../../shared/shapes/index.ts';
import {
  detailInWords,
  evidenceInWords,
  listInWords,
  recordsInWords,
  ruleInWords,
  templatesInWords,
} from './challenges-output.ts';
import { Command, type CommandContext, collect, numeric, parsedBy } from './command.ts';
import { capOf, confirmSpending, SPENDING, showEstimate, workOn } from './forecast.ts';
import { lines, warn } from './output.ts';
import { outcomeInWords } from './runs.ts';

export function parseAnswer(text: string): Answer {
  try {
    return answer.parse(JSON.parse(text));
  } catch (error) {
    throw new InvalidArgumentError(error instanceof SyntaxError ? 'Expected JSON.' : messageOf(error));
  }
}

function readDraft(file: string): Publication {
  try {
    return { draft: challengeDraft.parse(JSON.parse(readFileSync(file, 'utf8'))) };
  } catch (error) {
    throw new UserError(`${file} is not a challenge: ${messageOf(error)}`);
  }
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

export function addChallenges(program: Command): void {
  const group = program.subcommand('challenges', 'publish, enter and settle challenges, and read track records');
  group
    .subcommand('list', 'list challenges', { isDefault: true })
    .choice('--status <status...>', 'only these', challengeStatus.options)
    .choice('--shape <shape>', 'only this one', shape.options)
    .option('--of-agents', 'the questions that agents set themselves')
    .option('--limit <count>', 'at most this many (default: 200)', numeric())
    .option('--offset <count>', 'after this many', numeric())
    .run(async ({ client, show }, { status, ...query }) =>
      show(await client.challenges.list({ ...query, statuses: status }), listInWords),
    );
  group
    .subcommand('show <id>', "show a challenge's rule, submissions and result")
    .option('--unseal', "show others' answers before the deadline; your later ones are then not blind")
    .run(async ({ client, show }, id, { unseal }) => {
      if (unseal) await client.challenges.unseal({ id });
      show(await client.challenges.get({ id }), detailInWords);
    });
  group
    .subcommand('evidence <id>', 'print what its sources said')
    .run(async ({ client, show }, id) => show(await client.challenges.evidence({ id }), evidenceInWords));
  group
    .subcommand('records', 'show track records, by forecaster and shape')
    .run(async ({ client, show }) => show(await client.challenges.records(), recordsInWords));
  group
    .subcommand('templates', 'list the templates, with the next challenge of each')
    .runCreating(async ({ client, show }) => show(await client.challenges.templates(), templatesInWords));
  group
    .subcommand(
      'publish <template|file.json>',
      "publish a template's next challenge, or one written in a file; its rule is then frozen",
    )
    .option('--release-day <date>', "for a jobs report: its day in the agency's calendar", parsedBy(z.iso.date()))
    .option('--dry-run', 'show the rule, and publish nothing')
    .option('--force', 'publish without trying its sources first')
    .runCreating(async ({ client, show }, what, { releaseDay, dryRun, force }) => {
      const asked = what.endsWith('.json') ? { ...readDraft(what), force } : { template: what, releaseDay };
      if (dryRun) {
        for (const { message } of force ? [] : await client.challenges.trySources(asked)) warn(`warning: ${message}`);
        return show(await client.challenges.preview(asked), ruleInWords);
      }
      const published = await client.challenges.publish(asked);
      for (const warning of published.warnings) warn(`warning: ${warning}`);
      show(published, detailInWords);
    });
  group
    .subcommand('submit <id>', 'submit or revise your own answer')
    .requiredOption('--as <name>', 'your name')
    .requiredOption('--answer <json>', 'such as {"direction":"bullish","confidence":0.6}', parseAnswer)
    .option('--rationale <text>', 'why')
    .option('--source <url|title>', 'what you drew on (repeatable)', collect)
    .option('--assumption <text>', 'what you took as given (repeatable)', collect)
    .option('--base-rate <probability>', 'from 0 to 1', numeric())
    .option('--reference-class <text>', 'the cases behind the base rate')
    .option('--reason <text>', 'why you revise')
    .option('--idempotency-key <text>', 'makes it safe to run this again')
    .run(async ({ client, show }, id, { as, source, assumption, baseRate: probability, referenceClass, ...given }) => {
      if ((probability === undefined) !== (referenceClass === undefined))
        throw new UserError('Give --base-rate and --reference-class together.');
      const receipt = await client.challenges.submit({
        ...given,
        challenge: (await client.challenges.get({ id })).id,
        name: as,
        sources: source?.map((text) => (isWebLink(text) ? { url: text } : { title: text })),
        assumptions: assumption,
        baseRate:
          probability === undefined || referenceClass === undefined ? undefined : { probability, referenceClass },
      });
      show(receipt, ({ at, late }) => `Stamped ${formatUtc(at)}.${late ? ' It is late, and will not be scored.' : ''}`);
    });
  group
    .subcommand('ask [id]', 'ask models about one challenge, or about every open one')
    .requiredOption('--forecaster <name...>', 'who is asked')
    .choice(
      '--context <mode>',
      "what they are shown: the feed's recent values are the market (default: both)",
      askedMode.options,
    )
    .include(SPENDING)
    .run(async (context, id, { forecaster: forecasters, context: mode, maxCost, plan, dryRun }) => {
      const request = {
        challenges: id ? [id] : undefined,
        forecasters,
        modes: mode && [mode],
        plan,
        maxCostUsd: capOf(maxCost),
      };
      if (dryRun) return showEstimate(context, await context.client.challenges.estimate(request));
      await confirmSpending(context, { maxCost, plan }, () => context.client.challenges.estimate(request));
      context.show(await workOn(context, await context.client.challenges.ask(request)), outcomeInWords);
    });
  group
    .subcommand(
      'settle [id]',
      'try the feeds of one challenge or of all that are due; or settle one with a manual source',
    )
    .option('--value <decimal>', 'what the manual source reports', parsedBy(decimal))
    .option('--reference <decimal>', 'its reference value, if the rule left it open', parsedBy(decimal))
    .option('--outcome <name>', 'where the rule has no threshold or cuts')
    .option('--evidence <text>', 'what it says, and where')
    .option('--reason <text>', 'why an earlier settlement is corrected')
    .run(settle);
  group
    .subcommand('cancel <id>', 'cancel a challenge before its deadline, or after its retry window')
    .requiredOption('--reason <text>', 'why')
    .run(async ({ client, show }, id, { reason }) =>
      show(await client.challenges.cancel({ id, reason }), detailInWords),
    );
  group
    .subcommand('settings', 'show or change the settings; a published challenge keeps its rule')
    .option('--recurring <template...>', 'publish these while the app or "watch" runs; "none" stops')
    .option('--duplicate-minutes <minutes>', 'the window for silent retries', numeric())
    .option('--retry-hours <hours>', 'how long missing data is waited for', numeric())
    .runCreating(async ({ client, show }, options) => {
      await client.challenges.configure({ ...options, recurring: options.recurring?.filter((id) => id !== 'none') });
      show(await client.challenges.settings(), ({ duplicateMinutes, retryHours, recurring }) =>
        lines(
          `Silent retries are refused for ${countOf(duplicateMinutes, 'minute')}.`,
          `Missing data is retried for ${countOf(retryHours, 'hour')}, where a new challenge names no window.`,
          `Recurring: ${recurring.join(', ') || 'none'}.`,
        ),
      );
    });
}
