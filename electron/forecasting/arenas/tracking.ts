import type { SyncChange, SyncResult } from '../../../shared/contract/markets.ts';
import { required } from '../../../shared/model/errors.ts';
import { resultInWords } from '../../../shared/presentation/event-words.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isAlerted } from '../../ledger/thresholds.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Notify } from '../../platform/scheduler/scheduler.ts';
import { syncEvents } from '../../questions/venues/sync.ts';
import { dueForCheck } from '../../questions/venues/tracked.ts';
import { type NewActivity, noteActivity } from './activity.ts';

const CHANGES: Record<SyncChange, string> = {
  added: 'Recorded.',
  amended: 'The venue changed its terms.',
  closed: 'Closed.',
  reopened: 'The venue reopened it.',
  'partly-resolved': 'Some of its markets are final.',
  resolved: 'Resolved.',
  overturned: 'The venue overturned its result.',
  undone: 'The venue took its result back.',
};

export function arenasWith(db: Reader, event: string): number[] {
  const sql = 'SELECT arena FROM arena_events WHERE arena IN (SELECT id FROM arenas) AND event = ?';
  return db.all<{ arena: number }>(sql, event).map(({ arena }) => arena);
}

function activityIn({ event, changes, error }: SyncResult): NewActivity[] {
  // An outage is its venue's, so it makes one line and not one for each event.
  if (error) return [{ kind: 'fault', event: error.failure === 'outage' ? undefined : event, message: error.message }];
  return changes.length > 0 ? [{ kind: 'change', event, message: changes.map((one) => CHANGES[one]).join(' ') }] : [];
}

/** Tells each arena what syncs found about its events. */
export async function noteSyncs(ledger: Ledger, results: SyncResult[]): Promise<void> {
  const lines = results.flatMap((result) =>
    activityIn(result).flatMap((line) => arenasWith(ledger.db, result.event).map((arena) => ({ arena, line }))),
  );
  if (lines.length === 0) return;
  await ledger.write((tx) => {
    for (const { arena, line } of lines) noteActivity(tx, arena, ledger.now(), line);
  });
}

/** Follows every tracked event that is due, in an arena or not. It takes no round, so no model is asked. */
export async function syncTracked(deps: Dependencies, signal?: AbortSignal): Promise<SyncResult[]> {
  const results: SyncResult[] = [];
  // An arena's events are many, and get their price history with each round.
  const groups = Map.groupBy(dueForCheck(deps), (event) => arenasWith(deps.ledger.db, event).length === 0);
  for (const [withHistory, events] of groups) {
    const synced = await syncEvents(deps, { events, takeRound: false, isRoutine: true, withHistory, signal });
    await noteSyncs(deps.ledger, synced);
    results.push(...synced);
  }
  return results;
}

function resultOf(db: Reader, event: EventRow): string {
  const { outcomes } = readEntry(db, required(event.resolution, 'resolution'), 'resolution').body;
  const { markets } = readVersion(db, event.version).body;
  const results = new Map(outcomes.map(({ market, result }) => [market, result]));
  return `${resultInWords(markets.map(({ id, label }) => ({ label, result: results.get(id) ?? null })))}.`;
}

interface News extends EventRow {
  isKnown: number;
  wasSettled: number;
}

const NEWS = `SELECT ${EVENT_COLUMNS}, announced.event IS NOT NULL AS isKnown, told IS NOT NULL AS wasSettled
  FROM tracked JOIN events ON key = tracked.event LEFT JOIN announced ON announced.event = key
  WHERE announced.event IS NULL OR (settled_at IS NOT NULL AND told IS NOT outcomes)`;

/**
 * Tells the user once of each result that has come or changed, whichever process or sync recorded it.
 * An event that had resolved when it was first seen here is no news.
 */
export async function announceResults(ledger: Ledger, notify: Notify): Promise<void> {
  if (!ledger.db.get(NEWS)) return;
  const news = await ledger.write((tx) => {
    const events = tx.all<News>(NEWS);
    for (const { key, settledAt, outcomes } of events) {
      tx.run('INSERT OR REPLACE INTO announced VALUES (?, ?)', key, settledAt === null ? null : outcomes);
    }
    return events.filter(({ isKnown }) => isKnown);
  });
  if (!isAlerted(ledger.db, 'settled')) return;
  for (const event of news) {
    const title = `${event.wasSettled ? 'Result overturned' : 'Resolved'}: ${event.title}`;
    notify({ title, body: resultOf(ledger.db, event), event: event.key });
  }
}
