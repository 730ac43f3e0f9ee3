import { Option } from '@commander-js/extra-typings';
import { z } from 'zod';
import {
  type Activity,
  ARENA_DEFAULTS,
  type Arena,
  type ArenaSettings,
  arenaSettings,
  type ChallengeStandings,
  DEFAULT_MIN_GAP_HOURS,
} from '../../shared/contract/arenas.ts';
import type { Client } from '../../shared/contract/index.ts';
import { type VenueId, venueId } from '../../shared/contract/markets.ts';
import type { Leaderboard } from '../../shared/contract/scores.ts';
import { formatCount, formatUsd, NO_VALUE } from '../../shared/model/format.ts';
import { recordTable } from '../../shared/presentation/challenge-records.ts';
import { arenaState } from '../../shared/presentation/run-words.ts';
import { LEADERBOARD, rankColumn } from '../../shared/presentation/score-tables.ts';
import {
  type Command,
  type CommandContext,
  type Declared,
  misuse,
  numeral,
  numeric,
  type OptionsOf,
  parsedBy,
  sharedOptions,
} from './command.ts';
import { formatTable, lines, paragraphs, tableInWords, warn } from './output.ts';
import { SITE_OPTIONS } from './publish.ts';

const SHOWN_ACTIVITY = 20;

type SettingOptions = {
  forecaster?: string[];
  budget?: number;
  venue?: VenueId[] | false;
  template?: string[];
  challenges?: boolean;
  perDay?: number;
  query?: string;
  category?: string[];
  minVolume?: number;
  nearCertain?: number;
  maxDays?: number;
  minGap?: number;
  horizons?: number[];
  news?: boolean;
  timestamp?: boolean;
  publish?: string | false;
} & OptionsOf<typeof SITE_OPTIONS>;

function publishingWith(base: ArenaSettings['publish'], options: SettingOptions): ArenaSettings['publish'] {
  const { publish, title, url, include } = options;
  const directory = publish ?? base?.directory;
  if (publish === '') misuse("Name the site's folder with --publish, or stop with --no-publish.");
  if (!directory)
    return (title ?? url ?? include) === undefined ? null : misuse("Name the site's folder with --publish.");
  // What was let into one folder is not let into another unasked.
  const included = include ?? (publish === undefined ? base?.include : undefined) ?? [];
  return {
    directory,
    title: (title ?? base?.title) || undefined,
    url: (url ?? base?.url) || undefined,
    include: included,
  };
}

function withOptions(base: ArenaSettings, options: SettingOptions): ArenaSettings {
  const { horizons: hoursBefore, minGap: minGapHours } = options;
  const halfway = minGapHours === undefined ? base.rounds : { kind: 'halfway' as const, minGapHours };
  return {
    forecasters: options.forecaster ?? base.forecasters,
    dailyBudgetUsd: options.budget ?? base.dailyBudgetUsd,
    venues: options.venue === false ? [] : (options.venue ?? base.venues),
    templates: options.template?.filter(Boolean) ?? base.templates,
    challenges: options.challenges ?? base.challenges,
    eventsPerDay: options.perDay ?? base.eventsPerDay,
    query: options.query ?? base.query,
    categories: options.category?.filter(Boolean) ?? base.categories,
    minVolume: options.minVolume ?? base.minVolume,
    nearCertain: options.nearCertain ?? base.nearCertain,
    maxDaysToEnd: options.maxDays ?? base.maxDaysToEnd,
    rounds: hoursBefore ? { kind: 'horizons', hoursBefore } : halfway,
    gatherNews: options.news ?? base.gatherNews,
    timestamp: options.timestamp ?? base.timestamp,
    publish: publishingWith(base.publish, options),
  };
}

function settingOptions(isNew: boolean): Declared<[], SettingOptions> {
  const { shape } = arenaSettings;
  const note = (value: unknown): string => (isNew ? ` (default: ${String(value)})` : '');
  const hourList = z
    .string()
    .transform((text) => text.split(',').map((part) => part.trim()))
    .pipe(z.array(numeral));
  const { venues, eventsPerDay, minVolume, nearCertain, maxDaysToEnd } = ARENA_DEFAULTS;
  return sharedOptions()
    .addOption(new Option('--forecaster <name...>', 'who is asked').makeOptionMandatory(isNew))
    .addOption(
      new Option('--budget <usd>', 'the most that model calls and searches may cost in a UTC day')
        .argParser(numeric(shape.dailyBudgetUsd))
        .makeOptionMandatory(isNew),
    )
    .addOption(new Option('--venue <venue...>', `where events come from${note(venues)}`).choices(venueId.options))
    .option('--no-venue', `take no events from venues${isNew ? ' (default with --template or --challenges)' : ''}`)
    .option('--template <id...>', 'publish these recurring challenges, and ask about each once; "" for none')
    .option('--challenges', 'ask once about every open challenge that this workspace published')
    .option('--no-challenges', `ask about no challenges but those of its templates${isNew ? ' (default)' : ''}`)
    .option('--per-day <n>', `events to add from venues each day${note(eventsPerDay)}`, numeric(shape.eventsPerDay))
    .option('--query <words>', 'only events that match these words')
    .option('--category <name...>', 'only these categories; "" for all')
    .option('--min-volume <n>', `skip events that have traded less${note(minVolume)}`, numeric(shape.minVolume))
    .option('--near-certain <p>', `skip events priced this surely${note(nearCertain)}`, numeric(shape.nearCertain))
    .option('--max-days <n>', `skip events that end later${note(maxDaysToEnd)}`, numeric(shape.maxDaysToEnd))
    .option(
      '--min-gap <hours>',
      `rounds fall halfway to the end, down to this gap${note(DEFAULT_MIN_GAP_HOURS)}`,
      parsedBy(numeral),
    )
    .addOption(
      new Option('--horizons <hours>', 'rounds fall at fixed hours before the end, such as 168,24,6')
        .argParser(parsedBy(hourList))
        .conflicts('minGap'),
    )
    .option('--timestamp', 'have an authority timestamp a checkpoint after each round')
    .option('--no-timestamp', `take no timestamps${isNew ? ' (default)' : ''}`)
    .option('--news', `gather news for each round${isNew ? ' (default)' : ''}`)
    .option('--no-news', 'show forecasters the question and prices alone')
    .option('--publish <dir>', 'keep a static site of the arena in this folder, updated after each round')
    .option('--no-publish', `publish no site${isNew ? ' (default)' : '; its files stay'}`)
    .include(SITE_OPTIONS);
}

export function warnOfArenas(arenas: Arena[]): void {
  for (const { name, problems, warnings } of arenas)
    for (const text of [...problems, ...warnings]) warn(`warning: ${name}: ${text}`);
}

function arenasInWords(arenas: Arena[]): string {
  if (arenas.length === 0) return 'There are no arenas yet. Add one with "reckoner arenas add".';
  warnOfArenas(arenas);
  return formatTable(arenas, [
    { header: 'Arena', value: ({ name }) => name },
    { header: 'State', value: (one) => arenaState(one) },
    { header: 'Today', value: (one) => `${formatUsd(one.spentTodayUsd)} of ${formatUsd(one.settings.dailyBudgetUsd)}` },
    { header: 'Events', value: ({ events }) => formatCount(events), right: true },
    { header: 'Forecasts', value: ({ forecasts }) => formatCount(forecasts), right: true },
    { header: 'Next round', value: ({ nextRoundAt }) => nextRoundAt ?? NO_VALUE },
    { header: 'Forecasters', value: ({ settings }) => settings.forecasters.join(', ') },
  ]);
}

function arenaInWords(arena: Arena): string {
  const { venues, templates, challenges, publish } = arena.settings;
  const taken = [...(challenges ? ['every open one'] : []), ...templates];
  const holds = `Markets: ${venues.join(', ') || 'none; add some with --venue'}. Challenges: ${taken.join(', ') || 'none'}.`;
  const extras = publish?.include.length ? `, with ${publish.include.join(', ')}` : '';
  const site = publish && `Publishes to ${publish.directory} after each round${extras}.`;
  return paragraphs(arenasInWords([arena]), lines(holds, site));
}

export function activityInWords({ kind, event, message }: Activity): string {
  return [kind === 'fault' ? 'fault' : null, event, message].filter(Boolean).join(': ');
}

type Detail = Awaited<ReturnType<Client['arenas']['get']>> & {
  standings: Leaderboard | null;
  challengeStandings: ChallengeStandings;
};

function standingsInWords(standings: Leaderboard | null): string {
  if (!standings?.rows.some(({ events }) => events > 0)) return '';
  const { forecaster, events, coverage, brier, gap, verdict } = LEADERBOARD;
  const columns = [rankColumn(standings.rows), forecaster, events, coverage, brier, gap, verdict];
  return tableInWords({ title: 'Standings on markets', columns, rows: standings.rows });
}

function detailInWords({ arena, events, activity, standings, challengeStandings }: Detail): string {
  const table = formatTable(events, [
    { header: 'Event', value: ({ event }) => event },
    { header: 'Status', value: ({ status, tracked }) => (tracked ? status : 'untracked') },
    { header: 'Rounds', value: ({ rounds }) => formatCount(rounds), right: true },
    { header: 'Next round', value: ({ nextRoundAt }) => nextRoundAt ?? NO_VALUE },
    { header: 'Title', value: ({ title }) => title },
  ]);
  const log = activity.slice(0, SHOWN_ACTIVITY).map((line) => `${line.at} ${activityInWords(line)}`);
  const records = challengeStandings.map((one) => tableInWords(recordTable(one.shape, one.records)));
  return [arenaInWords(arena), standingsInWords(standings), ...records, events.length > 0 ? table : '', log.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

function savedInWords(arena: Arena): string {
  const hint = arena.paused ? '' : '\n\nIt runs while the app is open, or "reckoner watch" is running.';
  return arenaInWords(arena) + hint;
}

function addSaving(arenas: Declared<[]>): void {
  arenas
    .subcommand('add <name>', 'add an arena')
    .include(settingOptions(true))
    .option('--paused', 'save it without starting it')
    .run(async ({ client, show }, name, options) => {
      const { forecaster, budget } = options as Required<SettingOptions>;
      // Someone who names challenges alone does not expect to pay for markets too.
      const venues = options.template || options.challenges ? [] : ARENA_DEFAULTS.venues;
      const base = { ...ARENA_DEFAULTS, venues, forecasters: forecaster, dailyBudgetUsd: budget };
      const settings = withOptions(base, options);
      show(await client.arenas.add({ name, settings, paused: options.paused }), savedInWords);
    });
  arenas
    .subcommand('edit <name>', 'change the settings that are named')
    .include(settingOptions(false))
    .option('--rename <name>', 'give it another name')
    .run(async ({ client, show }, name, options) => {
      const settings = withOptions((await client.arenas.get({ name })).arena.settings, options);
      show(await client.arenas.edit({ name, newName: options.rename, settings }), savedInWords);
    });
}

export function addArenas(program: Command): void {
  const arenas = program
    .command('arenas')
    .description('forecast markets and challenges on a schedule, within a daily budget');
  const onOne = (
    verb: string,
    about: string,
    work: (context: CommandContext, name: string) => Promise<void>,
  ): unknown => arenas.command(verb).description(about).argument('<name>').run(work);
  arenas
    .command('list', { isDefault: true })
    .description("list the arenas, with today's spend")
    .run(async ({ client, show }) => show(await client.arenas.list(), arenasInWords));
  addSaving(arenas);
  onOne('show', "show an arena's standings, events and recent activity", async ({ client, show }, name) => {
    const detail = await client.arenas.get({ name });
    const standings = await client.arenas.standings({ name });
    show({ ...detail, standings, challengeStandings: await client.arenas.challengeStandings({ name }) }, detailInWords);
  });
  onOne('pause', 'stop adding events and asking; its events still resolve', async ({ client, show }, name) =>
    show(await client.arenas.setPaused({ name, paused: true }), savedInWords),
  );
  onOne('resume', 'go on after a pause', async ({ client, show }, name) =>
    show(await client.arenas.setPaused({ name, paused: false }), savedInWords),
  );
  onOne('remove', 'remove an arena; its forecasts stay', async ({ client, show }, name) => {
    await client.arenas.remove({ name });
    show({ removed: name }, () => `Removed "${name}". Its forecasts stay, and its events stay tracked.`);
  });
}
