import {
  type SyncError,
  type TrackedEvent,
  type VenueId,
  type VenueStatus,
  venueId,
} from '../../../shared/contract/markets.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { DAY, earliest, HOUR, MINUTE, toInstant, toMillis } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { latest } from '../../../shared/venues/venue.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { closeOf, isOpenAt, statusOf } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { addressOf } from './venues.ts';

type Health = Pick<VenueStatus, 'lastSuccessAt' | 'lastError' | 'failing'>;

interface HealthRow extends SyncError {
  successAt: number | null;
  errorAt: number | null;
  failing: number;
}

/** `subject` is a venue, or an event's key. */
export function readHealth(db: Reader, subject: string): Health {
  const row = db.get<HealthRow>(
    'SELECT success_at AS successAt, error_at AS errorAt, failure, message, failing FROM sync_health WHERE subject = ?',
    subject,
  );
  if (!row) return { lastSuccessAt: null, lastError: null, failing: false };
  const { successAt, errorAt, failure, message, failing } = row;
  return {
    lastSuccessAt: toInstant(successAt),
    lastError: errorAt === null ? null : { failure, message, at: toInstant(errorAt) },
    failing: failing === 1,
  };
}

export function noteSuccess(db: Writer, subject: string, at: number): void {
  db.run(
    `INSERT INTO sync_health (subject, success_at, failing) VALUES (?, ?, 0)
     ON CONFLICT DO UPDATE SET success_at = excluded.success_at, failing = 0`,
    subject,
    at,
  );
}

export function noteError(db: Writer, subject: string, at: number, { failure, message }: SyncError): void {
  db.run(
    `INSERT INTO sync_health (subject, error_at, failure, message, failing) VALUES (?, ?, ?, ?, 1)
     ON CONFLICT DO UPDATE SET error_at = excluded.error_at, failure = excluded.failure, message = excluded.message, failing = 1`,
    subject,
    at,
    failure,
    message,
  );
}

/** Throws what is no fault of the venue or its record, such as a cancellation. */
export function asSyncError(error: unknown): SyncError {
  if (!(error instanceof UserError)) throw error;
  return { failure: error instanceof ServiceError ? error.failure : 'unreadable', message: error.message };
}

/** One missing or malformed event says nothing of its venue. */
export function concernsVenue({ failure }: SyncError): boolean {
  return failure === 'outage' || failure === 'refusal';
}

/** Notes a venue going out or coming back. It writes only then, as every write makes the window read again. */
export async function watchingVenue<T>(ledger: Ledger, venue: VenueId, call: Promise<T>): Promise<T> {
  try {
    const result = await call;
    const { failing, lastSuccessAt } = readHealth(ledger.db, venue);
    if (failing || lastSuccessAt === null) await ledger.write((tx) => noteSuccess(tx, venue, ledger.now()));
    return result;
  } catch (error) {
    const problem = asSyncError(error);
    if (concernsVenue(problem) && !readHealth(ledger.db, venue).failing) {
      await ledger.write((tx) => noteError(tx, venue, ledger.now(), problem));
    }
    throw error;
  }
}

const CHECK_EVERY = { failing: 10 * MINUTE, ending: 15 * MINUTE, open: HOUR, resolved: 6 * HOUR, stuck: DAY };
/** A result is most likely to come within this time of the close. */
const ENDING_SPAN = DAY;
const STUCK_AFTER = 7 * DAY;
/** A result can be overturned, so a resolved event is rechecked for this long after its latest resolution. */
const RECHECK_SPAN = 14 * DAY;

interface TrackedRow extends EventRow {
  trackedAt: number;
  /** Its expected end, as the venue last gave it. */
  endsAt: number | null;
  quotedAt: number | null;
}

export function isTracked(db: Reader, key: string): boolean {
  return db.get('SELECT 1 FROM tracked WHERE event = ?', key) !== undefined;
}

/** The key of the tracked event that a user means. */
export function trackedKey(db: Reader, name: string): string {
  const { key } = eventNamed(db, name);
  if (!isTracked(db, key)) throw new UserError(`${key} is not tracked.`);
  return key;
}

/** Checks fall on the clock's own marks, so that events come due together and fill the venues' batches. */
function markAfter(checkedAt: number, every: number): number {
  return Math.round(checkedAt / every + 1) * every;
}

function nextCheckAt(db: Reader, event: TrackedRow, { lastSuccessAt, lastError, failing }: Health): number | null {
  const checkedAt = latest([toMillis(lastSuccessAt), toMillis(lastError?.at), event.quotedAt]) ?? event.trackedAt;
  if (failing && lastError?.failure === 'outage') return checkedAt + CHECK_EVERY.failing;
  if (event.settledAt !== null && event.resolution !== null) {
    const isDone = checkedAt >= readEntry(db, event.resolution).recordedAt + RECHECK_SPAN;
    return isDone ? null : markAfter(checkedAt, CHECK_EVERY.resolved);
  }
  const end = earliest(closeOf(event), event.endsAt) ?? Infinity;
  if (checkedAt < end) return Math.min(markAfter(checkedAt, CHECK_EVERY.open), end);
  if (checkedAt < end + ENDING_SPAN) return markAfter(checkedAt, CHECK_EVERY.ending);
  const isStuck = checkedAt > end + STUCK_AFTER && !isOpenAt(event, checkedAt);
  return markAfter(checkedAt, isStuck ? CHECK_EVERY.stuck : CHECK_EVERY.open);
}

/** Passes over most of those that are done with, so that a look for what is due costs no more as they pile up. */
const MAY_FALL_DUE = `NOT EXISTS (SELECT 1 FROM sync_health CROSS JOIN entries ON entries.seq = events.resolution
  WHERE subject = key AND events.settled_at IS NOT NULL AND NOT failing AND success_at >= recorded_at + ${RECHECK_SPAN})`;

/** In the order in which they were tracked. */
export function listTracked({ ledger }: Dependencies, condition: string = 'true'): TrackedEvent[] {
  const now = ledger.now();
  const sql = `SELECT ${EVENT_COLUMNS}, tracked_at AS trackedAt, tracked.expected_end AS endsAt,
      (SELECT max(taken_at) FROM quotes WHERE quotes.event = key) AS quotedAt
    FROM tracked JOIN events ON events.key = tracked.event WHERE ${condition} ORDER BY tracked_at, events.seq`;
  return ledger.read((db) =>
    db.all<TrackedRow>(sql).map((row) => {
      const health = readHealth(db, row.key);
      return {
        event: row.key,
        venue: required(addressOf(row.key), `venue of ${row.key}`).venue,
        title: row.title,
        category: row.category,
        status: statusOf(row, now),
        scheduledClose: toInstant(row.scheduledClose),
        expectedEnd: toInstant(row.endsAt),
        trackedAt: toInstant(row.trackedAt),
        pricedAt: toInstant(row.quotedAt),
        nextCheckAt: toInstant(nextCheckAt(db, row, health)),
        ...health,
      };
    }),
  );
}

/** The keys of the tracked events that a scheduler should sync now. */
export function dueForCheck(deps: Dependencies): string[] {
  const now = deps.ledger.now();
  return listTracked(deps, MAY_FALL_DUE)
    .filter(({ nextCheckAt }) => nextCheckAt !== null && toMillis(nextCheckAt) <= now)
    .map(({ event }) => event);
}

export function listVenues(deps: Dependencies): VenueStatus[] {
  const events = listTracked(deps);
  return venueId.options.map((venue) => ({
    venue,
    name: VENUES[venue].name,
    tracked: events.filter((event) => event.venue === venue).length,
    ...readHealth(deps.ledger.db, venue),
  }));
}

export async function untrackEvent({ ledger }: Dependencies, name: string): Promise<void> {
  await ledger.write((tx) => tx.run('DELETE FROM tracked WHERE event = ?', trackedKey(tx, name)));
}
