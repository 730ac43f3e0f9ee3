import { Option } from 'commander';
import { z } from 'zod';
import type { Client } from '../../shared/contract/index.ts';
import { follow } from '../../shared/contract/progress.ts';
import {
  type BackEndId,
  backEndId,
  droppedInWords,
  type Edited,
  type Gathered,
  LEAK_WARNING,
  type ResearchSetup,
  type SourceList,
} from '../../shared/contract/research.ts';
import { UserError } from '../../shared/model/errors.ts';
import { countOf } from '../../shared/model/format.ts';
import { type Command, type CommandContext, collect, interruption, inWorkspace, numeral, parsedBy } from './command.ts';
import { formatTable, showProgress, warn } from './output.ts';

interface Place {
  round?: string;
}

interface SetupOptions {
  backEnds?: BackEndId[];
  addFeed?: string[];
  removeFeed?: string[];
  model?: string | false;
  maxSources?: number;
  lookBack?: number;
  languages?: 'english' | 'all';
}

const EXISTING = { mustExist: true };
const ROUND = ['--round <id>', "a round's entry id (default: the event's latest round)"] as const;
const backEndList = z
  .string()
  .transform((text) => text.split(','))
  .pipe(z.array(backEndId));
const date = z.union([z.iso.datetime({ offset: true }), z.iso.date().transform((day) => `${day}T00:00:00Z`)], {
  error: 'Expected a day such as 2026-03-01, or a time such as 2026-03-01T09:30:00Z',
});

function sourcesInWords({ round, takenAt, sources, search }: SourceList): string {
  const table = formatTable(
    sources.map((source, index) => ({ ...source, position: index + 1 })),
    [
      { header: '#', value: ({ position }) => String(position), right: true },
      { header: 'Date', value: ({ publishedAt }) => publishedAt?.slice(0, 10) ?? 'undated' },
      { header: 'Via', value: ({ via }) => via ?? 'a file' },
      { header: 'Source', value: ({ title, url }) => (url ? `${title}\n${url}` : title) },
    ],
  );
  const lines = [`Round ${round}, of ${takenAt ?? 'unknown time'}`, sources.length > 0 ? table : 'It has no source.'];
  if (!search) return lines.join('\n');
  const backEnds = search.backEnds.map(({ name, results, error }) =>
    error ? `${name} failed: ${error}` : `${name}: ${countOf(results, 'result')}`,
  );
  const dropped = droppedInWords(search.dropped);
  return [
    ...lines,
    `Searched for: ${search.queries.join('; ')}`,
    ...backEnds,
    ...(dropped ? [`Left out: ${dropped}`] : []),
    ...(search.warnings ?? []),
    ...(search.retrospective ? [LEAK_WARNING] : []),
  ].join('\n');
}

function setupInWords({ settings, backEnds }: ResearchSetup): string {
  const table = formatTable(backEnds, [
    { header: 'Back end', value: ({ id }) => id },
    { header: 'On', value: ({ id }) => (settings.backEnds.includes(id) ? 'yes' : 'no') },
    { header: 'State', value: ({ lacks }) => lacks ?? 'Ready' },
  ]);
  return [
    table,
    ...settings.feeds.map((feed) => `Feed: ${feed}`),
    `Search model: ${settings.model ?? 'none'}`,
    `A search keeps up to ${countOf(settings.maxSources, 'source')}, and looks back ${countOf(settings.lookBackDays, 'day')}.`,
    `GDELT's languages: ${settings.englishOnly ? 'English' : 'all'}`,
  ].join('\n');
}

async function configure(client: Client, options: SetupOptions): Promise<ResearchSetup> {
  const { backEnds, addFeed = [], removeFeed = [], model, maxSources, lookBack, languages } = options;
  const { feeds } = (await client.research.setup()).settings;
  const unknown = removeFeed.find((feed) => !feeds.includes(feed));
  if (unknown) throw new UserError(`${unknown} is not one of your feeds.`);
  return client.research.configure({
    backEnds,
    feeds: [...feeds.filter((feed) => !removeFeed.includes(feed)), ...addFeed],
    model: model === false ? null : model,
    maxSources,
    lookBackDays: lookBack,
    englishOnly: languages && languages === 'english',
  });
}

async function gather({ client, show }: CommandContext, event: string, { round }: Place): Promise<void> {
  const signal = interruption();
  const subject = round === undefined ? { event } : { round: (await client.research.sources({ event, round })).round };
  let result: Gathered;
  try {
    result = await follow(client.research.gather(subject, { signal }), showProgress);
  } catch (error) {
    throw signal.aborted ? new Error('Stopped. The sources are as they were.') : error;
  }
  for (const { error } of result.search.backEnds) if (error) warn(`warning: ${error}`);
  show(await client.research.sources({ event, round: result.round }), sourcesInWords);
}

/** Makes one edit to a round's sources, and prints them as they then stand. */
function edit(
  command: Command,
  event: string,
  change: (client: Client, list: SourceList) => Promise<Edited>,
): Promise<void> {
  const work = async ({ client, show }: CommandContext): Promise<void> => {
    const list = await client.research.sources({ event, round: command.opts<Place>().round });
    const { warning } = await change(client, list);
    if (warning) warn(`warning: ${warning}`);
    show(await client.research.sources({ event, round: list.round }), sourcesInWords);
  };
  return inWorkspace(command, work, EXISTING);
}

function addEdits(sources: Command): void {
  sources
    .command('add')
    .description('add a source of your own, in a new context of the same round')
    .argument('<event>')
    .requiredOption('--title <text>')
    .option('--url <address>')
    .option('--date <date>', 'when it was published', parsedBy(date))
    .option('--text <text>', 'what forecasters read')
    .option(...ROUND)
    .action((event: string, own: { title: string; url?: string; date?: string; text?: string }, command: Command) =>
      edit(command, event, (client, { round }) =>
        client.research.add({ round, title: own.title, url: own.url, publishedAt: own.date, text: own.text }),
      ),
    );
  sources
    .command('drop')
    .description('drop a source, here and from later searches for the event')
    .argument('<event>')
    .argument('<number>', 'as listed', parsedBy(numeral))
    .option(...ROUND)
    .action((event: string, position: number, _options: Place, command: Command) =>
      edit(command, event, (client, { context }) => {
        if (context === null) throw new UserError('This round has no sources.');
        return client.research.drop({ context, position });
      }),
    );
}

function addSetup(sources: Command): void {
  sources
    .command('setup')
    .description('show or change where and how news is searched')
    .option(
      '--back-ends <list>',
      `those that are on, with commas: ${backEndId.options.join(',')}`,
      parsedBy(backEndList),
    )
    .option('--add-feed <url>', 'an RSS, Atom or JSON feed', collect)
    .option('--remove-feed <url>', 'one of your feeds', collect)
    .option('--model <name>', 'the configured model that writes queries, ranks and summarises')
    .option('--no-model', 'search with a plain query')
    .option('--max-sources <n>', 'how many results a search keeps', parsedBy(numeral))
    .option('--look-back <days>', 'how far before the round to ask for news', parsedBy(numeral))
    .addOption(new Option('--languages <which>', "of GDELT's results").choices(['english', 'all']))
    .runCreating(async ({ client, show }, options: SetupOptions) =>
      show(await configure(client, options), setupInWords),
    );
}

export function addSources(program: Command): void {
  const sources = program.command('sources').description('gather and edit the news that forecasters are given');
  sources
    .command('list')
    .description("show a round's sources and how they were found")
    .argument('<event>')
    .option(...ROUND)
    .run(async ({ client, show }, event: string, { round }: Place) =>
      show(await client.research.sources({ event, round }), sourcesInWords),
    );
  sources
    .command('gather')
    .description('search the news; a tracked, open event gets a fresh round first')
    .argument('<event>')
    .option('--round <id>', "search as of this round's moment")
    .run(gather);
  addEdits(sources);
  addSetup(sources);
}
