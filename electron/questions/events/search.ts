import type { EventSearch, Facets, FoundEvent } from '../../../shared/contract/events.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent, searchable } from '../../ledger/queries/events.ts';
import { IS_READABLE, privateEvents, unreadableList } from '../../ledger/queries/privacy.ts';
import { countTags } from '../../ledger/queries/tags.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { EVENT_STANDS, withdrawnVariants } from '../../ledger/queries/withdrawals.ts';
import type { Reader } from '../../ledger/sql.ts';
import { closeOf, type EventTimes, statusOf } from '../../ledger/standing.ts';

interface Match extends EventTimes {
  /** What it is sorted by, unless that is its close. */
  measure: string | number | null;
}

const MEASURES: Record<EventSearch['sort'], string> = {
  close: 'NULL',
  title: 'title',
  markets: '(SELECT length(slots) FROM versions WHERE versions.seq = events.version)',
};

/** Every event is read for each search, so no more of it than its place in the list depends on. */
function readMatches(db: Reader, { search, category, venue, shape, tags = [], sort }: EventSearch): Match[] {
  return db.all<Match>(
    `SELECT key, scheduled_close AS scheduledClose, ended_at AS endedAt, settled_at AS settledAt, ${MEASURES[sort]} AS measure
     FROM events WHERE category IS coalesce(?, category) AND collection = coalesce(?, collection) AND shape = coalesce(?, shape)
       AND NOT EXISTS (SELECT 1 FROM json_each(?) word WHERE instr(search, word.value) = 0) AND ${EVENT_STANDS}
       AND NOT EXISTS (SELECT 1 FROM json_each(?) asked
         WHERE NOT EXISTS (SELECT 1 FROM tags WHERE tags.event = events.key AND tag = asked.value)) AND ${IS_READABLE}`,
    category ?? null,
    venue ?? null,
    shape ?? null,
    JSON.stringify(searchable(search).split(/\s+/).filter(Boolean)),
    JSON.stringify(tags),
    unreadableList(db),
  );
}

function comparerFor(sort: EventSearch['sort'], now: number): (a: Match, b: Match) => number {
  if (sort === 'markets') return (a, b) => Number(b.measure) - Number(a.measure);
  if (sort === 'title') {
    const collator = new Intl.Collator(undefined, { numeric: true });
    return (a, b) => collator.compare(String(a.measure), String(b.measure));
  }
  const isPast = (event: Match): number => Number(statusOf(event, now) !== 'open');
  const distance = (event: Match): number => Math.abs((closeOf(event) ?? Number.MAX_SAFE_INTEGER) - now);
  return (a, b) => isPast(a) - isPast(b) || distance(a) - distance(b);
}

/** The events that match, in the order asked for. */
export function searchEvents(db: Reader, query: EventSearch, now: number): EventTimes[] {
  const compare = comparerFor(query.sort, now);
  const found = readMatches(db, query)
    .filter((event) => query.status === undefined || statusOf(event, now) === query.status)
    .sort((a, b) => compare(a, b) || (a.key < b.key ? -1 : 1));
  return query.reverse ? found.reverse() : found;
}

export function findEvents(ledger: Ledger, query: EventSearch): FoundEvent[] {
  return ledger.read((db) => {
    const privates = privateEvents(db, 'agents');
    return searchEvents(db, query, ledger.now())
      .slice(0, query.limit)
      .map((event) => {
        const { seq, key, title } = getEvent(db, event.key);
        return { key, title, close: toInstant(closeOf(event)), isPrivate: privates.has(seq) };
      });
  });
}

export function readFacets(db: Reader): Facets {
  const pairs = db.all<{ category: string | null; venue: string; shape: string }>(
    `SELECT DISTINCT category, collection AS venue, shape FROM events WHERE ${EVENT_STANDS} AND ${IS_READABLE}`,
    unreadableList(db),
  );
  const gone = withdrawnVariants(db);
  const variants = readVariants(db)
    .filter(({ seq }) => !gone.has(seq))
    .sort((a, b) => a.forecaster - b.forecaster);
  return {
    categories: [...new Set(pairs.flatMap(({ category }) => category ?? []))].sort(),
    venues: [...new Set(pairs.map(({ venue }) => venue))].sort(),
    shapes: [...new Set(pairs.map(({ shape }) => shape))].sort(),
    forecasters: [...new Set(variants.map(({ displayName }) => displayName))],
    tags: countTags(db),
  };
}
