import { randomBytes } from 'node:crypto';
import type { Price } from '../../../shared/contract/forecasters.ts';
import { required } from '../../../shared/model/errors.ts';
import { HOUR, MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { backOff } from '../../platform/net/retry.ts';
import type { Failure, ModelCall } from '../calls/call.ts';
import { holdLine, type LineKey } from './jobs.ts';
import type { Task } from './kinds.ts';

/**
 * A batch is closed once it reaches either. OpenAI takes 50,000 calls in 200 MB, Anthropic 100,000 in 256 MB and Google
 * 2 GB, but a batch is built in memory, and must fit the account's limit on queued tokens too.
 */
export const FULL = { calls: 5000, bytes: 16 * 2 ** 20 };
/** Calls that come free one by one, as under a cap, gather for this long behind a batch that was not full. */
const GATHER_MS = 5 * MINUTE;
const MOST_REFUSALS = 8;
const LONGEST_WAIT = HOUR;

/** The calls of one forecaster in one run that go to its provider together. It is deleted once each is settled. */
export interface Batch extends LineKey {
  id: number;
  tag: string;
  /** JSON. Its calls were reserved at this price, and are billed at it. */
  price: string;
  viaChat: number;
  /** Nothing is at the provider until it is `sent`. From then on something may be, with or without `remote`. */
  state: 'open' | 'packing' | 'sent' | 'ended';
  remote: string | null;
  size: number;
  sentAt: number;
  isCancelled: number;
}

const BATCH_COLUMNS = `id, run, forecaster, tag, price, via_chat AS viaChat, state, remote, size, sent_at AS sentAt,
  is_cancelled AS isCancelled`;

const IS_FULL = `(size >= ${FULL.calls} OR bytes >= ${FULL.bytes})`;

/** Whether one more call may join a batch now. A run's replies are all stored first, so that their repairs go together. */
export function hasBatchRoom(db: Reader, { run, forecaster }: LineKey, worker: string | null, now: number): boolean {
  const sql = `SELECT 1 FROM run_forecasters line WHERE run = +? AND forecaster = +?
    AND batch_due_at - ? NOT BETWEEN 1 AND ${LONGEST_WAIT}
    AND (batch_room IS NULL OR batch_room > (SELECT total(size) FROM batches WHERE run = line.run AND forecaster = line.forecaster))
    AND NOT EXISTS (SELECT 1 FROM batches WHERE run = line.run AND CASE state
      WHEN 'ended' THEN worker IS NOT NULL
      WHEN 'open' THEN forecaster = line.forecaster AND (worker IS NOT ? OR ${IS_FULL})
      WHEN 'packing' THEN forecaster = line.forecaster
      ELSE forecaster = line.forecaster AND NOT ${IS_FULL} AND ? - sent_at BETWEEN 0 AND ${GATHER_MS} END)`;
  return db.get(sql, run, forecaster, now, worker, now) !== undefined;
}

interface Joining {
  job: number;
  reservation: number;
  about: Task['about'];
  call: ModelCall;
}

/** Puts a reserved call in the worker's open batch, and returns that. */
export function joinBatch(
  db: Writer,
  worker: string,
  price: Price | null,
  { job, reservation, about, call }: Joining,
): number {
  const sql = "UPDATE jobs SET state = 'batched', error = NULL WHERE id = ? RETURNING run, forecaster";
  const { run, forecaster } = required(db.get<LineKey>(sql, job), 'job');
  const key = [run, forecaster, worker, JSON.stringify(price), Number(call.viaChat ?? false)];
  const open =
    "SELECT id FROM batches WHERE (run, forecaster, worker, price, via_chat) = (?, ?, ?, ?, ?) AND state = 'open'";
  const insert =
    'INSERT INTO batches (run, forecaster, worker, price, via_chat, tag) VALUES (?, ?, ?, ?, ?, ?) RETURNING id';
  const batch =
    db.column(open, ...key)[0] ?? required(db.column(insert, ...key, randomBytes(16).toString('hex'))[0], 'batch');
  db.run(
    'UPDATE batches SET size = size + 1, bytes = bytes + ? WHERE id = ?',
    Buffer.byteLength(JSON.stringify(call)),
    batch,
  );
  db.run(
    'INSERT INTO batch_calls (job, batch, call, about) VALUES (?, ?, ?, ?)',
    job,
    batch,
    reservation,
    JSON.stringify(about),
  );
  return batch;
}

/** Closes the worker's open batches, but for those whose lines have more to add. */
export function closeBatches(db: Writer, worker: string | null, growing: LineKey[]): Batch[] {
  const open = db.all<Batch>(`SELECT ${BATCH_COLUMNS} FROM batches WHERE state = 'open' AND worker = ?`, worker);
  const closed = open.filter(
    ({ run, forecaster }) => !growing.some((line) => line.run === run && line.forecaster === forecaster),
  );
  for (const { id } of closed) db.run("UPDATE batches SET state = 'packing' WHERE id = ?", id);
  return closed.map((batch) => ({ ...batch, state: 'packing' }));
}

/** Those that no worker holds, and that it is time to ask the provider about. */
export function dueBatches(db: Reader, now: number): (Batch & { kind: string | null })[] {
  const sql = `SELECT ${BATCH_COLUMNS}, (SELECT kind FROM jobs WHERE run = batches.run LIMIT 1) AS kind FROM batches
    WHERE worker IS NULL AND due_at - ? NOT BETWEEN 1 AND ${LONGEST_WAIT}`;
  return db.all(sql, now);
}

/** Lets go of a batch until it is next due, which is later as it ages. A cancellation meanwhile is due at once. */
export function restBatch(db: Writer, batch: Batch, now: number, error: string | null = null, isStuck = false): void {
  const dueAt = now + Math.round(Math.min(MINUTE, Math.max(SECOND, (now - batch.sentAt) / 4)));
  const sql =
    'UPDATE batches SET worker = NULL, due_at = iif(is_cancelled = ?, ?, 0), error = ?, is_stuck = ? WHERE id = ?';
  db.run(sql, batch.isCancelled, dueAt, error, Number(isStuck), batch.id);
}

/** Undoes a batch of which no call was made. Its jobs wait again, and nothing is counted for them. */
export function undoBatch(db: Writer, id: number): void {
  const sql = `UPDATE jobs SET state = iif((SELECT is_cancelled FROM batches WHERE id = ?), 'cancelled', 'queued')
    WHERE id IN (SELECT job FROM batch_calls WHERE batch = ?)`;
  db.run(sql, id, id);
  db.run('DELETE FROM calls WHERE id IN (SELECT call FROM batch_calls WHERE batch = ?)', id);
  db.run('DELETE FROM batch_calls WHERE batch = ?', id);
  db.run('DELETE FROM batches WHERE id = ?', id);
}

/** For the batches of a worker that is gone or is stopping. One that it may have sent is never sent again. */
export function releaseBatches(db: Writer, isGone: (worker: string) => boolean): void {
  const held = db.all<Pick<Batch, 'id' | 'state'> & { worker: string }>(
    'SELECT id, state, worker FROM batches WHERE worker IS NOT NULL',
  );
  for (const { id, state } of held.filter(({ worker }) => isGone(worker))) {
    if (state === 'open' || state === 'packing') undoBatch(db, id);
    else db.run('UPDATE batches SET worker = NULL WHERE id = ?', id);
  }
}

const PASSING: Failure['kind'][] = ['limited', 'unavailable', 'unreachable', 'timeout'];

/** Undoes a batch that the provider did not take. After a limit, only half as many calls are out at once. */
export function refuseBatch(db: Writer, batch: Batch, name: string, failure: Failure, now: number): void {
  const { kind, message, retryAfterMs = 0 } = failure;
  const line = [batch.run, batch.forecaster];
  const [out = 0] = db.column('SELECT total(size) FROM batches WHERE run = ? AND forecaster = ?', ...line);
  const [refusals = 0] = db.column(
    'SELECT batch_refusals FROM run_forecasters WHERE run = ? AND forecaster = ?',
    ...line,
  );
  undoBatch(db, batch.id);
  const mayPass = PASSING.includes(kind) && refusals < MOST_REFUSALS;
  const wait = Math.min(LONGEST_WAIT, Math.max(retryAfterMs, backOff(refusals, 5 * SECOND, 10 * MINUTE)));
  const room = kind === 'limited' ? Math.ceil(out / 2) : null;
  // While others are out, it is they that fill the account's queue.
  const counted = refusals + Number(out === batch.size);
  const sql =
    'UPDATE run_forecasters SET batch_room = coalesce(?, batch_room), batch_refusals = ?, batch_due_at = ? WHERE run = ? AND forecaster = ?';
  db.run(sql, room, mayPass ? counted : 0, mayPass ? now + wait : 0, ...line);
  if (!mayPass)
    holdLine(
      db,
      batch,
      `"${name}" is paused, as its batch was not taken. ${message} Resume the run, or ask again without batches.`,
    );
}

export function endBatch(db: Writer, { id, run, forecaster }: Batch): void {
  db.run('DELETE FROM batches WHERE id = ?', id);
  db.run('UPDATE run_forecasters SET batch_refusals = 0 WHERE run = ? AND forecaster = ?', run, forecaster);
}
