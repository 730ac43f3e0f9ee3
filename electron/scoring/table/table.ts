import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { readHead, readRoot } from '../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, VOID } from '../../ledger/vectors.ts';
import { areSame, type Columns, columnsIn, LAYOUT_NAME, TRAITS } from './columns.ts';
import { clusterOf, endOf, isShaped } from './load.ts';
import { eventScorer } from './score-event.ts';
import { type Position, readStore, SCORES_FILE, type StoredEvent, writeStore } from './store.ts';

/** Goes up whenever the same ledger and settings would give another number. */
export const SCORING_VERSION = 2;

const EVENTS_A_REPORT = 200;

/** One read of the ledger. `report` throws once the work is no longer wanted. */
export type Source = Reader & { report?: ReportProgress };

/** An event with its part of the table. It never changes: scoring the event again makes another. */
export interface ScoredEvent {
  row: EventRow;
  cluster: string;
  /** What leads are measured to; null if unknown. */
  end: number | null;
  voids: number;
  hasPrices: boolean;
  scoredAt: number;
  columns: Columns;
}

interface Table {
  position: Position;
  /** In order of key. */
  events: ScoredEvent[];
  /** That of the file when it was last read or written. */
  storedLineage: string | undefined;
}

/** The table that this thread used last. Its position is checked at every use, so it serves only the ledger that it reflects. */
let latest: (Table & { file: string | null }) | undefined;

/** Every projection that an event's rows are scored from. Jobs, successful calls and viewing are none of them. */
const TOUCHED = `
  SELECT event FROM versions WHERE seq > ?
  UNION SELECT event FROM round_entries e JOIN rounds ON rounds.seq = e.round WHERE e.seq > ?
  UNION SELECT event FROM attempts a JOIN rounds ON rounds.seq = a.round WHERE a.seq > ? AND error IS NOT NULL
  UNION SELECT event FROM forecasts WHERE seq > ?
  UNION SELECT event FROM assessments WHERE seq > ? AND forecast IS NULL
  UNION SELECT event FROM resolutions WHERE seq > ?
  UNION SELECT event FROM rulings WHERE seq > ?`;

function touchedSince(db: Reader, size: number): number[] {
  const sizes = TOUCHED.split('?')
    .slice(1)
    .map(() => size);
  return db.all<{ event: number }>(TOUCHED, ...sizes).map(({ event }) => event);
}

function fileBeside(db: Reader): string | null {
  const ledger = db.get<{ file: string }>("SELECT file FROM pragma_database_list WHERE name = 'main'")?.file;
  return ledger ? join(dirname(ledger), SCORES_FILE) : null;
}

function positionOf(db: Reader, lineage: string): Position {
  const { author, size } = readHead(db);
  return { lineage, scheme: `${SCORING_VERSION} ${author} ${LAYOUT_NAME}`, size, root: readRoot(db, size) };
}

/** Whether the ledger has only grown since. One that was restored or replaced has another root at that size. */
function leadsTo(db: Reader, { scheme, size, root }: Position, now: Position): boolean {
  return scheme === now.scheme && size <= now.size && root === readRoot(db, size);
}

export function scoredEvent(row: EventRow, columns: Columns, scoredAt: number): ScoredEvent {
  let voids = 0;
  for (const outcome of unpackVector(row.outcomes)) if (outcome === VOID) voids += 1;
  const hasPrices = columns.traits.some((traits) => traits & TRAITS.roundHasPrices);
  return { row, cluster: clusterOf(row), end: endOf(row), voids, hasPrices, scoredAt, columns };
}

function readEvents(db: Reader, only?: number[]): EventRow[] {
  const select = `SELECT ${EVENT_COLUMNS} FROM events`;
  return only
    ? db.all(`${select} WHERE seq IN (SELECT value FROM json_each(?))`, JSON.stringify(only))
    : db.all(select);
}

/** So that the order in which events arrived changes no sum and no draw. */
function inKeyOrder(events: ScoredEvent[]): ScoredEvent[] {
  return events.sort((a, b) => (a.row.key < b.row.key ? -1 : 1));
}

function scoreEvents(db: Source, rows: EventRow[], size: number): ScoredEvent[] {
  if (rows.length === 0) return [];
  const score = eventScorer(db);
  return rows.map((row, done) => {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Scoring forecasts', done, total: rows.length });
    return scoredEvent(row, score(row), size);
  });
}

/** Takes what still holds of the stored events, and scores the rest. */
function restore(db: Source, stored: StoredEvent[], since: number, size: number): ScoredEvent[] {
  const held = new Map(stored.map((one) => [one.event, one]));
  if (held.size > 0) for (const event of touchedSince(db, since)) held.delete(event);
  const rows = readEvents(db);
  const kept = rows.flatMap((row) => {
    const one = held.get(row.seq);
    return one ? scoredEvent(row, columnsIn(one.bytes, isShaped(row)), one.scoredAt) : [];
  });
  return inKeyOrder([
    ...kept,
    ...scoreEvents(
      db,
      rows.filter(({ seq }) => !held.has(seq)),
      size,
    ),
  ]);
}

function rescoreTouched(db: Source, { events, position }: Table, size: number): ScoredEvent[] {
  const touched = new Set(position.size === size ? [] : touchedSince(db, position.size));
  if (touched.size === 0) return events;
  const rescored = scoreEvents(db, readEvents(db, [...touched]), size);
  return inKeyOrder([...events.filter(({ row }) => !touched.has(row.seq)), ...rescored]);
}

/** Writes the events that the file lacks, and `mended`, which it held damaged. A newer state of the same table stays. */
function save(db: Reader, file: string | null, table: Table, mended: Set<number> = new Set()): void {
  const { position, events } = table;
  const plan: Parameters<typeof writeStore>[2] = (stored) => {
    const isSame = stored?.lineage === position.lineage;
    if (isSame && stored.size > position.size) return null;
    const since = isSame && leadsTo(db, stored, position) ? stored.size : -1;
    const changed = events.filter(({ row, scoredAt }) => scoredAt > since || mended.has(row.seq));
    return {
      events: changed.map(({ row, scoredAt, columns }) => ({ event: row.seq, scoredAt, bytes: columns.bytes })),
      replacesAll: since === -1,
    };
  };
  if (file && writeStore(file, position, plan)) table.storedLineage = position.lineage;
}

function load(db: Source, file: string | null, now: Position, trustsFile: boolean): Table {
  latest = undefined;
  const found = file
    ? readStore(file, (stored, events) => ({ stored, events: trustsFile && leadsTo(db, stored, now) ? events() : [] }))
    : null;
  const stored = found?.events ?? [];
  const from = found && stored.length > 0 ? found.stored : { lineage: randomUUID(), size: 0 };
  const events = restore(db, stored, from.size, now.size);
  const table = { position: { ...now, lineage: from.lineage }, events, storedLineage: found?.stored.lineage };
  const held = new Set(stored.map(({ event, scoredAt }) => `${event} ${scoredAt}`));
  const scored = events.filter(({ row, scoredAt }) => !held.has(`${row.seq} ${scoredAt}`));
  if (scored.length > 0 || (found && !trustsFile)) save(db, file, table, new Set(scored.map(({ row }) => row.seq)));
  return table;
}

/** Every event's scores, in order of key. Only those that entries have touched since they were stored are scored again. */
export function readTable(db: Source): ScoredEvent[] {
  const [file, now] = [fileBeside(db), positionOf(db, latest?.position.lineage ?? '')];
  const storedLineage = (file && readStore(file, ({ lineage }) => lineage)) ?? undefined;
  if (latest?.file !== file || latest.storedLineage !== storedLineage || !leadsTo(db, latest.position, now)) {
    return (latest = { ...load(db, file, now, true), file }).events;
  }
  const events = rescoreTouched(db, latest, now.size);
  const hasChanged = events !== latest.events;
  latest = { ...latest, position: now, events };
  if (hasChanged) save(db, file, latest);
  return events;
}

export function refreshTable(db: Source): void {
  readTable(db);
}

/** Scores everything anew, whatever is stored. */
export function rebuildTable(db: Source): void {
  const file = fileBeside(db);
  latest = { ...load(db, file, positionOf(db, ''), false), file };
}

/** The first event whose stored scores a reader would be given, though its projections give others. */
export function firstWrongEvent(db: Source): EventRow | undefined {
  const [file, now] = [fileBeside(db), positionOf(db, '')];
  const found = file && readStore(file, (stored, events) => leadsTo(db, stored, now) && { stored, events: events() });
  if (!found) return undefined;
  const held = new Map(found.events.map(({ event, bytes }) => [event, bytes]));
  for (const event of touchedSince(db, found.stored.size)) held.delete(event);
  const score = eventScorer(db);
  return readEvents(db).find((row, done, { length: total }) => {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Checking scores', done, total });
    const bytes = held.get(row.seq);
    return bytes !== undefined && !areSame(columnsIn(bytes, isShaped(row)), score(row));
  });
}
