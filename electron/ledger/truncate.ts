import { reproject } from './replay.ts';
import type { Writer } from './sql.ts';

const SIZE = '(SELECT size FROM head)';
const KEYS = '(SELECT key FROM events)';

/** Work state that refers to a removed entry, whose number the next entry will take. */
const ORPHANS = [
  `DELETE FROM jobs WHERE ${['forecaster', 'event', 'prompt', 'round', 'round_entry', 'context', 'forecast'].map((column) => `${column} > ${SIZE}`).join(' OR ')}`,
  `UPDATE calls SET entry = NULL, is_pending = 0 WHERE entry > ${SIZE}`,
  'UPDATE calls SET job = NULL WHERE job NOT IN (SELECT id FROM jobs)',
  "UPDATE calls SET state = 'assumed' WHERE job IS NULL AND id IN (SELECT call FROM batch_calls)",
  'DELETE FROM batch_calls WHERE job NOT IN (SELECT id FROM jobs)',
  'DELETE FROM batches WHERE id NOT IN (SELECT batch FROM batch_calls)',
  `DELETE FROM run_forecasters WHERE forecaster > ${SIZE}`,
  `DELETE FROM arena_rounds WHERE round > ${SIZE}`,
  `DELETE FROM idempotency_keys WHERE forecast > ${SIZE}`,
  'DELETE FROM agents WHERE forecaster NOT IN (SELECT id FROM entries)',
  ...['tracked', 'quotes', 'tags', 'arena_events', 'announced', 'dismissals', 'alerts'].map(
    (table) => `DELETE FROM ${table} WHERE event NOT IN ${KEYS}`,
  ),
];

/** Work state that would wait for a time which is still far off. What was spent stays, and counts as spent now. */
const WAITS = [
  'UPDATE calls SET sent_at = min(sent_at, ?)',
  'UPDATE batches SET sent_at = min(sent_at, ?)',
  'UPDATE jobs SET due_at = min(due_at, ?)',
  'UPDATE arenas SET intake_at = min(intake_at, ?), spent_until = 0',
  'UPDATE arena_events SET retry_at = min(retry_at, ?)',
  'UPDATE arena_rounds SET retry_at = min(retry_at, ?)',
  'DELETE FROM dismissals WHERE at > ?',
  'UPDATE alerts SET at = min(at, ?)',
  'DELETE FROM holds WHERE until > ?',
  'DELETE FROM studies WHERE saved_at > ?',
  'DELETE FROM settlement_tries WHERE last_at > ?',
  'DELETE FROM quotes WHERE taken_at > ?',
  'DELETE FROM order_books WHERE taken_at > ?',
  'DELETE FROM price_histories WHERE fetched_at > ?',
  'DELETE FROM sync_health WHERE max(coalesce(success_at, 0), coalesce(error_at, 0)) > ?',
];

/** The one way that entries leave a ledger: those recorded after `time`, which are its last. Returns how many. */
export function removeEntriesAfter(db: Writer, time: number, report: (done: number, total: number) => void): number {
  const guards = db.all<{ name: string; sql: string }>(
    "SELECT name, sql FROM sqlite_schema WHERE name IN ('entries_no_delete', 'head_follows')",
  );
  for (const { name } of guards) db.run(`DROP TRIGGER ${name}`);
  const removed = db.run('DELETE FROM entries WHERE recorded_at > ?', time);
  db.run('UPDATE head SET size = size - ?', removed);
  for (const { sql } of guards) db.run(sql);
  reproject(db, report);
  for (const sql of ORPHANS) db.run(sql);
  for (const sql of WAITS) db.run(sql, time);
  return removed;
}
