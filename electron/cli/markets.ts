import { Option } from 'commander';
import { z } from 'zod';
import type { Client } from '../../shared/contract/index.ts';
import {
  type Listing,
  type SyncResult,
  type TrackedEvent,
  type VenueId,
  venueId,
} from '../../shared/contract/markets.ts';
import { messageOf } from '../../shared/model/errors.ts';
import { formatCount, formatPercent, NO_VALUE } from '../../shared/model/format.ts';
import { everyVenue } from '../../shared/venues/index.ts';
import { type Command, numeral, parsedBy } from './command.ts';
import { formatTable, warn } from './output.ts';
import { showSyncResults } from './sync.ts';

const MOST_PAGES = 20;

interface Found {
  events: Listing[];
  errors: { venue: VenueId; message: string }[];
}

function minuteOf(instant: string | null): string {
  return instant?.slice(0, 16).replace('T', ' ') ?? NO_VALUE;
}

function leaderOf({ markets: [first], pricesHidden }: Listing): string {
  if (pricesHidden) return 'hidden';
  return first && first.price !== null ? `${formatPercent(first.price)} ${first.label.slice(0, 30)}` : NO_VALUE;
}

function foundInWords({ events, errors }: Found): string {
  if (events.length === 0) return errors.length > 0 ? 'The search is incomplete.' : 'No open event was found.';
  return formatTable(events, [
    { header: 'Event', value: ({ key, tracked }) => (tracked ? `${key} (tracked)` : key) },
    { header: 'Closes (UTC)', value: ({ scheduledClose }) => minuteOf(scheduledClose) },
    {
      header: 'Volume',
      right: true,
      value: ({ volume, volumeUnit }) =>
        volume === null ? NO_VALUE : `${formatCount(Math.round(volume))} ${volumeUnit}`,
    },
    { header: 'Leading market', value: leaderOf },
    { header: 'Title', value: ({ title }) => title },
  ]);
}

function trackedInWords(events: TrackedEvent[]): string {
  if (events.length === 0) return 'No event is tracked. Find one with: reckoner markets search WORDS';
  const table = formatTable(events, [
    { header: 'Event', value: ({ event }) => event },
    { header: 'Status', value: ({ status }) => status },
    { header: 'Closes (UTC)', value: ({ scheduledClose }) => minuteOf(scheduledClose) },
    { header: 'Synced (UTC)', value: ({ lastSuccessAt }) => minuteOf(lastSuccessAt) },
    { header: 'Title', value: ({ title }) => title },
  ]);
  const failures = events.filter(({ failing }) => failing);
  return [table, ...failures.map(({ event, lastError }) => `${event} failed to sync: ${lastError?.message}`)].join(
    '\n',
  );
}

/** One venue's failure is reported beside what the others found. */
async function searchVenue(client: Client, venue: VenueId, query: string, limit: number): Promise<Found> {
  const events = new Map<string, Listing>();
  const errors: Found['errors'] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  try {
    do {
      cursors.add(cursor);
      const page = await client.markets.browse({ venue, query, cursor });
      for (const warning of page.warnings) warn(`warning: ${warning}`);
      for (const event of page.events) events.set(event.key, event);
      cursor = page.nextCursor ?? undefined;
    } while (!cursors.has(cursor) && events.size < limit && cursors.size < MOST_PAGES);
    if (cursor !== undefined && events.size < limit) warn(`warning: Not all of ${venue}'s events were searched.`);
  } catch (error) {
    errors.push({ venue, message: messageOf(error) });
  }
  return { events: [...events.values()].slice(0, limit), errors };
}

function fail(message: string): void {
  warn(`error: ${message}`);
  process.exitCode = 1;
}

function addSearch(markets: Command): void {
  markets
    .command('search')
    .description('search open events, or with no words browse them')
    .argument('[words...]')
    .addOption(new Option('--venue <venue>', 'one venue (default: all)').choices(venueId.options))
    .option('--limit <n>', 'at most this many from each venue', parsedBy(numeral.pipe(z.int().positive())), 20)
    .runCreating(async ({ client, show }, words: string[], { venue, limit }: { venue?: VenueId; limit: number }) => {
      const venues = venue ? [venue] : venueId.options;
      const all = await Promise.all(venues.map((id) => searchVenue(client, id, words.join(' '), limit)));
      const found = { events: all.flatMap(({ events }) => events), errors: all.flatMap(({ errors }) => errors) };
      for (const { message } of found.errors) fail(message);
      show(found, foundInWords);
    });
}

export function addMarkets(program: Command): void {
  const markets = program.command('markets').description(`find and track events on ${everyVenue('conjunction')}`);
  addSearch(markets);
  markets
    .command('track')
    .description("record an event's rule, prices and price history, and keep it for sync")
    .argument('<links...>', "links to events' pages, or keys such as kalshi:TICKER")
    .runCreating(async ({ client, show }, links: string[]) => {
      const results: SyncResult[] = [];
      for (const link of links) {
        try {
          results.push(await client.markets.track({ link }));
        } catch (error) {
          fail(`${link}: ${messageOf(error)}`);
        }
      }
      if (results.length > 0) showSyncResults(show, results);
    });
  markets
    .command('untrack')
    .description('stop syncing an event; its entries stay')
    .argument('<event>', "the event's key")
    .run(async ({ client, show }, event: string) => {
      await client.markets.untrack({ event });
      show({ untracked: event }, () => `${event} is no longer tracked. Its entries stay.`);
    });
  markets
    .command('list', { isDefault: true })
    .description('list the tracked events')
    .runCreating(async ({ client, show }) => show(await client.markets.tracked(), trackedInWords));
}
