import { z } from 'zod';
import {
  EVENT_SORTS,
  type EventPage,
  eventStatus,
  type EventSummary,
  type EventTag,
  type Facets,
} from '../../shared/contract/events.ts';
import { formatCount, formatPercent, formatPoints, NO_VALUE } from '../../shared/model/format.ts';
import { readTags } from '../../shared/model/tag.ts';
import { toMillis } from '../../shared/model/time.ts';
import { ageInWords } from '../../shared/presentation/age-words.ts';
import type { Column } from '../../shared/presentation/tables.ts';
import { requireKnown } from '../scoring/table/load.ts';
import { type Command, collect, numeric } from './command.ts';
import { formatTable, lines, listing } from './output.ts';

/** The named forecaster's, or else the widest. */
function gapInWords({ forecasts }: EventSummary, name: string | undefined): string {
  const [said] = forecasts
    .filter(({ forecaster, currentGap }) => currentGap !== null && forecaster === (name ?? forecaster))
    .sort((a, b) => Math.abs(b.currentGap ?? 0) - Math.abs(a.currentGap ?? 0));
  if (!said) return NO_VALUE;
  return `${formatPoints(said.currentGap)} (${said.forecaster} ${formatPercent(said.probability)})`;
}

function pageInWords({ at, total, items }: EventPage, forecaster: string | undefined): string {
  if (total === 0) return 'No event matches.';
  const columns: Column<EventSummary>[] = [
    { header: 'Event', value: ({ key }) => key },
    { header: 'Status', value: ({ status }) => status },
    { header: 'Market', value: ({ lead }) => lead?.label ?? NO_VALUE },
    { header: 'Price', right: true, value: (one) => (one.hidden ? 'hidden' : formatPercent(one.lead?.price ?? null)) },
    { header: 'As of', value: ({ priceAge }) => (priceAge ? ageInWords(priceAge, toMillis(at)) : NO_VALUE) },
    { header: '24 h', right: true, value: ({ lead }) => formatPoints(lead?.move ?? null) },
    { header: 'Gap', value: (event) => gapInWords(event, forecaster) },
    { header: 'Title', value: ({ title, tags }) => [title, ...ownTags(tags)].join(' ') },
  ];
  const rest = items.length < total && `${formatCount(items.length)} of ${formatCount(total)}. For more, pass --limit.`;
  return lines(formatTable(items, columns), rest);
}

function ownTags(tags: EventTag[]): string[] {
  return tags.filter(({ isOwn }) => isOwn).map(({ tag }) => `#${tag}`);
}

function tagsInWords(tags: EventTag[]): string {
  return `Your tags: ${ownTags(tags).join(' ') || 'none'}`;
}

const countsInWords = listing<Facets['tags'][number]>(
  'No event has a tag. Add one with: reckoner events tag EVENT TAG',
  [
    { header: 'Tag', value: ({ tag }) => tag },
    { header: 'Events', right: true, value: ({ events }) => formatCount(events) },
    { header: 'Set by', value: ({ isOwn }) => (isOwn ? 'you' : 'a venue') },
  ],
);

export function addEvents(program: Command): void {
  const events = program.subcommand('events', 'list events with their prices, gaps and moves, and tag them');
  events
    .subcommand('list [words...]', 'list the events, or those that match the words', { isDefault: true })
    .option('--tag <tag>', 'only those with this tag; may be repeated', collect)
    .choice('--status <status>', 'only those in this state', eventStatus.options)
    .option('--venue <venue>', 'only those of this venue or data set')
    .choice('--sort <order>', 'gap and move put the largest first (default: close)', EVENT_SORTS)
    .option('--reverse', 'turn the order round')
    .option('--forecaster <name>', 'whose gap to show and sort by (default: the widest)')
    .option('--limit <n>', 'at most this many, up to 500', numeric(z.int().min(1).max(500)), 50)
    .option('--offset <n>', 'skip this many', numeric(z.int().nonnegative()), 0)
    .run(async ({ client, show }, words, { tag = [], ...query }) => {
      const [known, tags] = [await client.events.facets(), readTags(tag)];
      requireKnown('forecaster', query.forecaster ? [query.forecaster] : [], known.forecasters);
      requireKnown('venue or data set', query.venue ? [query.venue] : [], known.venues);
      const page = await client.events.list({ ...query, search: words.join(' '), tags });
      show(page, () => pageInWords(page, query.forecaster));
    });
  events
    .subcommand('tag <event> <tags...>', 'give an event tags of your own, which stay in this workspace')
    .run(async ({ client, show }, event, tags) =>
      show(await client.events.tag({ event, add: readTags(tags) }), tagsInWords),
    );
  events
    .subcommand('untag <event> <tags...>', 'take tags of your own off an event')
    .run(async ({ client, show }, event, tags) =>
      show(await client.events.tag({ event, remove: readTags(tags) }), tagsInWords),
    );
  events
    .subcommand('tags', "list your tags and the venues'")
    .run(async ({ client, show }) => show((await client.events.facets()).tags, countsInWords));
}
