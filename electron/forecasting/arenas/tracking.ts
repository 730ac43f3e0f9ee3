import type { SyncChange, SyncResult } from '../../../shared/contract/markets.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { syncEvents } from '../../questions/venues/sync.ts';
import { dueForCheck } from '../../questions/venues/tracked.ts';
import { type Happening, noteActivity } from './activity.ts';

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

function arenasWith(db: Reader, event: string): number[] {
  const sql = 'SELECT arena FROM arena_events WHERE arena IN (SELECT id FROM arenas) AND event = ?';
  return db.all<{ arena: number }>(sql, event).map(({ arena }) => arena);
}

function happeningsIn({ event, changes, error }: SyncResult): Happening[] {
  // An outage is its venue's, so it makes one line and not one for each event.
  if (error) return [{ kind: 'fault', event: error.failure === 'outage' ? undefined : event, message: error.message }];
  return changes.length > 0 ? [{ kind: 'change', event, message: changes.map((one) => CHANGES[one]).join(' ') }] : [];
}

/** Tells each arena what syncs found about its events. */
export async function noteSyncs(ledger: Ledger, results: SyncResult[]): Promise<void> {
  const lines = results.flatMap((result) =>
    happeningsIn(result).flatMap((line) => arenasWith(ledger.db, result.event).map((arena) => ({ arena, line }))),
  );
  if (lines.length === 0) return;
  await ledger.write((tx) => {
    for (const { arena, line } of lines) noteActivity(tx, arena, ledger.now(), line);
  });
}

/** Checks the rule and result of every tracked event that is due, in an arena or not. It takes no round. */
export async function syncTracked(deps: Dependencies, signal?: AbortSignal): Promise<SyncResult[]> {
  const results: SyncResult[] = [];
  // An arena's events are many, and get their price history with each round.
  const groups = Map.groupBy(dueForCheck(deps), (event) => arenasWith(deps.ledger.db, event).length === 0);
  for (const [withHistory, events] of groups) {
    const synced = await syncEvents(deps, { events, takeRound: false, withHistory, signal });
    await noteSyncs(deps.ledger, synced);
    results.push(...synced);
  }
  return results;
}
