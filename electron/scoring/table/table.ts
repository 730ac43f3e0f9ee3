import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { hasGrownFrom, readHead, readRoot } from '../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import { standingLinks } from '../../ledger/queries/links.ts';
import { memoized, type Reader } from '../../ledger/sql.ts';
import { unpackVector, VOID } from '../../ledger/vectors.ts';
import { clustersUnder } from '../links/clusters.ts';
import { type Joined, joinsUnder } from '../links/joins.ts';
import { areSame, type Columns, columnsIn, LAYOUT_NAME, TRAITS } from './columns.ts';
import { clusterOf, DEFAULT_PRICING, endOf, isShaped, type Pricing, type ScoringEvent, weekOf } from './load.ts';
import { eventScorer } from './score-event.ts';
import { fileBeside, type Position, readStore, writeStore } from './store.ts';

/** Goes up whenever the same ledger and settings would give another number. */
export const SCORING_VERSION = 2;

const EVENTS_A_REPORT = 200;

/** One read of the ledger. `report` throws once the work is no longer wanted. */
export type Source = Reader & {
  report?: ReportProgress;
  /** Where nothing can be written during the read, it keeps the table here, which is then checked only once. */
  kept?: { table?: ScoredEvent[] };
};

/** An event with its part of the table. It never changes: scoring the event again makes another. */
export interface ScoredEvent extends Pick<ScoringEvent, 'row' | 'cluster' | 'end' | 'hasPrices'> {
  /** Of a forecast hub's series. */
  week: number | undefined;
  /** Where a link joins it to others. Links also decide its `cluster`. */
  joined?: Joined | undefined;
  voids: number;
  pricing: Pricing;
  scoredAt: number;
  columns: Columns;
}

interface Table {
  position: Position;
  events: ScoredEvent[];
}

/**
 * The table that this thread used last, and the file's lineage when it was last read or written. Its position is checked at
 * every use, so it serves only the ledger that it reflects.
 */
let latest: (Table & { file: string | null; storedLineage: string | null }) | undefined;

/**
 * Every projection that an event's rows are scored from. Jobs, successful calls and viewing are none of them. For a plain
 * UNION, SQLite would read each table whole, in order of event.
 */
const TOUCHED = `
  SELECT event FROM versions WHERE seq > ?
  UNION ALL SELECT event FROM round_entries e JOIN rounds ON rounds.seq = e.round WHERE e.seq > ?
  UNION ALL SELECT event FROM attempts a JOIN rounds ON rounds.seq = a.round WHERE a.seq > ? AND error IS NOT NULL
  UNION ALL SELECT event FROM forecasts WHERE seq > ?
  UNION ALL SELECT event FROM assessments WHERE seq > ? AND forecast IS NULL
  UNION ALL SELECT event FROM cutoffs c CROSS JOIN forecasters f ON c.forecaster IN (f.seq, f.uses)
    CROSS JOIN variants v ON v.forecaster = f.seq CROSS JOIN forecasts ON variant = v.seq WHERE c.seq > ?
  UNION ALL SELECT event FROM resolutions WHERE seq > ?
  UNION ALL SELECT event FROM checks WHERE seq > ?
  UNION ALL SELECT event FROM withdrawn WHERE EXISTS (SELECT 1 FROM withdrawals WHERE seq > ?) AND withdrawal > ?
  UNION ALL SELECT event FROM rulings WHERE seq > ?`;

/** The table's events that no later entry has touched. */
function untouched(db: Reader, table: Table | null): ScoredEvent[] {
  if (!table) return [];
  const sizes = Array.from(TOUCHED.matchAll(/\?/g), () => table.position.size);
  const touched = new Set(db.column(TOUCHED, ...sizes));
  return table.events.filter(({ row }) => !touched.has(row.seq));
}

function schemeOf(db: Reader): string {
  return `${SCORING_VERSION} ${readHead(db).author} ${LAYOUT_NAME}`;
}

/** Whether this ledger has grown from the one that a table was scored from, and scores it the same. */
function leadsHere(db: Reader, position: Position): boolean {
  return position.scheme === schemeOf(db) && hasGrownFrom(db, position);
}

export function scoredEvent(
  row: EventRow,
  columns: Columns,
  scoredAt: number,
  pricing: Pricing = DEFAULT_PRICING,
): ScoredEvent {
  const outcomes = unpackVector(row.outcomes);
  const voids = outcomes.includes(VOID) ? outcomes.filter((outcome) => outcome === VOID).length : 0;
  const hasPrices = columns.traits.some((traits) => traits & TRAITS.roundHasPrices);
  const [cluster, end, week] = [clusterOf(row), endOf(row), weekOf(row)];
  return { row, cluster, end, week, voids, pricing, hasPrices, scoredAt, columns };
}

function eventsOtherThan(db: Reader, held: ScoredEvent[]): EventRow[] {
  // The inner query reads only an index.
  const sql = `SELECT ${EVENT_COLUMNS} FROM events
    WHERE seq IN (SELECT seq FROM events WHERE seq NOT IN (SELECT value FROM json_each(?)))`;
  return db.all(sql, JSON.stringify(held.map(({ row }) => row.seq)));
}

/** Null unless the file reflects this ledger, as it is or as it was. */
function readStored(db: Reader, file: string | null): Table | null {
  const found = readStore(file, (position, read) => (leadsHere(db, position) ? { position, stored: read() } : null));
  if (!found) return null;
  const stored = new Map(found.stored.map((one) => [one.event, one]));
  const events = eventsOtherThan(db, []).flatMap((row) => {
    const one = stored.get(row.seq);
    return one ? scoredEvent(row, columnsIn(one.bytes, isShaped(row)), one.scoredAt) : [];
  });
  return { position: found.position, events };
}

/** Writes the events that the file lacks or held damaged. A newer state of the same table stays. */
function save(db: Reader, file: string | null, { position, events }: Table): boolean {
  return writeStore(file, position, (stored) => {
    const isSame = stored?.lineage === position.lineage;
    if (isSame && stored.size > position.size) return null;
    const since = isSame && leadsHere(db, stored) ? stored.size : -1;
    const changed = events.filter(({ scoredAt }) => scoredAt > since || scoredAt === position.size);
    return {
      events: changed.map(({ row, scoredAt, columns }) => ({ event: row.seq, scoredAt, bytes: columns.bytes })),
      replacesAll: since === -1,
    };
  });
}

/** Links change no score, so they are laid over the table and never stored in it. */
function withLinks(db: Reader, events: ScoredEvent[]): ScoredEvent[] {
  const links = standingLinks(db);
  const [linkedCluster, joins] = [clustersUnder(db, links), joinsUnder(db, links)];
  return events.map((event) => {
    const [cluster, joined] = [linkedCluster(event.row), joins.get(event.row.key)];
    return cluster === event.cluster && isDeepStrictEqual(joined, event.joined) ? event : { ...event, cluster, joined };
  });
}

/** Takes what still holds of an earlier table, and scores the rest. */
function advance(db: Source, from: Table | null, file: string | null, storedLineage: string | null): ScoredEvent[] {
  const { size } = readHead(db);
  const lineage = from?.position.lineage ?? randomUUID();
  const kept = untouched(db, from);
  const score = eventScorer(db);
  const scored = eventsOtherThan(db, kept).map((row, done, { length: total }) => {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Scoring forecasts', done, total });
    return scoredEvent(row, score(row, DEFAULT_PRICING), size);
  });
  // By key, so that the order in which events arrived changes no sum and no draw.
  const events = withLinks(db, [...kept, ...scored]).sort((a, b) => (a.row.key < b.row.key ? -1 : 1));
  const table = { position: { lineage, scheme: schemeOf(db), size, root: readRoot(db, size) }, events };
  const isSaved = scored.length > 0 && save(db, file, table);
  latest = { ...table, file, storedLineage: isSaved ? lineage : storedLineage };
  return events;
}

function currentTable(db: Source): ScoredEvent[] {
  const file = fileBeside(db);
  const storedLineage = readStore(file, ({ lineage }) => lineage);
  if (latest?.file !== file || latest.storedLineage !== storedLineage || !leadsHere(db, latest.position))
    latest = undefined;
  if (latest?.position.size === readHead(db).size) return latest.events;
  return advance(db, latest ?? readStored(db, file), file, storedLineage);
}

/** Every event's scores, in order of key. Only those that entries have touched since they were stored are scored again. */
export function readTable(db: Source): ScoredEvent[] {
  return db.kept ? (db.kept.table ??= currentTable(db)) : currentTable(db);
}

/** By event, and then by what was changed. They go when the event is scored again. */
const variations = new WeakMap<ScoredEvent, Map<string, ScoredEvent>>();

type Rescore = (
  event: ScoredEvent,
  name: string,
  change: (row: EventRow) => EventRow,
  pricing?: Pricing,
) => ScoredEvent;

/** Scores an event under other outcomes or prices than the table holds. The same name must mean the same change. */
export function rescorer(db: Reader): Rescore {
  let score: ReturnType<typeof eventScorer> | undefined;
  return (event, name, change, pricing = event.pricing) => {
    const known = variations.get(event) ?? new Map<string, ScoredEvent>();
    variations.set(event, known);
    return memoized(known, name, () => {
      const row = change(event.row);
      const scored = scoredEvent(row, (score ??= eventScorer(db))(row, pricing), event.scoredAt, pricing);
      return { ...scored, cluster: event.cluster, joined: event.joined };
    });
  };
}

/** These events of the table, with other quotes taken for prices. */
export function pricedBy(db: Source, pricing: Pricing, events: ScoredEvent[]): ScoredEvent[] {
  const name = JSON.stringify(pricing);
  if (name === JSON.stringify(DEFAULT_PRICING)) return events;
  const rescore = rescorer(db);
  return events.map((event, done) => {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Scoring forecasts', done, total: events.length });
    return rescore(event, name, (row) => row, pricing);
  });
}

export function refreshTable(db: Source): void {
  readTable(db);
}

/** Scores everything anew, whatever is stored. */
export function rebuildTable(db: Source): void {
  const file = fileBeside(db);
  const storedLineage = readStore(file, ({ lineage }) => lineage);
  latest = undefined;
  advance(db, null, file, storedLineage);
}

/** The first event whose stored scores a reader would be given, though its projections give others. */
export function firstWrongEvent(db: Source): EventRow | undefined {
  const score = eventScorer(db);
  return untouched(db, readStored(db, fileBeside(db))).find(({ row, columns }, done, { length: total }) => {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Checking scores', done, total });
    return !areSame(columns, score(row, DEFAULT_PRICING));
  })?.row;
}
