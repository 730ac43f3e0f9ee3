import type { Activity } from '../../../shared/contract/arenas.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';

const KEPT = 500;

export interface NewActivity extends Pick<Activity, 'kind' | 'message'> {
  event?: string;
}

/** A fault that goes on is noted once an hour, so that it does not crowd out the rest. */
export function noteActivity(db: Writer, arena: number, at: number, { kind, event, message }: NewActivity): void {
  const same = 'SELECT 1 FROM arena_activity WHERE arena = ? AND at > ? AND event IS ? AND message = ?';
  if (kind === 'fault' && db.get(same, arena, at - HOUR, event ?? null, message)) return;
  db.run(
    'INSERT INTO arena_activity (arena, at, kind, event, message) SELECT id, ?, ?, ?, ? FROM arenas WHERE id = ?',
    at,
    kind,
    event ?? null,
    message,
    arena,
  );
  db.run(
    `DELETE FROM arena_activity WHERE arena = ?
       AND id <= (SELECT id FROM arena_activity WHERE arena = ? ORDER BY id DESC LIMIT 1 OFFSET ${KEPT})`,
    arena,
    arena,
  );
}

/** Makes an event one of the arena's. */
export function enter(db: Writer, arena: number, event: string, at: number): void {
  db.run('INSERT INTO arena_events (arena, event, added_at) VALUES (?, ?, ?)', arena, event, at);
  noteActivity(db, arena, at, { kind: 'added', event, message: 'Added.' });
}

/** Newest first. */
export function readActivity(db: Reader, { arena, after = 0 }: { arena?: number; after?: number }): Activity[] {
  const sql = `SELECT line.id, arenas.name AS arena, at, kind, event, title, message
    FROM arena_activity line JOIN arenas ON arenas.id = line.arena LEFT JOIN events ON events.key = event
    WHERE line.id > ? AND line.arena = coalesce(?, line.arena) ORDER BY line.id DESC`;
  return db
    .all<Omit<Activity, 'at'> & { at: number }>(sql, after, arena ?? null)
    .map((line) => ({ ...line, at: toInstant(line.at) }));
}
