import { required } from '../../../shared/model/errors.ts';
import { HOUR, MINUTE } from '../../../shared/model/time.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { worstCase } from '../calls/cost.ts';
import type { ModelSetup } from '../calls/model.ts';
import { serverOf } from '../calls/send.ts';
import type { Refusal } from '../calls/spend.ts';
import { refusalOf, reserve } from '../calls/spend.ts';
import type { ModelRequest, ToolRequest } from '../forecasters/forecaster.ts';
import { isEnding } from '../forecasters/forecaster.ts';
import { missingKey } from '../forecasters/keys.ts';
import { moveJob, TWINS } from './jobs.ts';
import type { RecordedStep } from './steps.ts';
import { pendingSteps } from './steps.ts';
import type { Work } from './work.ts';
import { conclude, nextStep } from './work.ts';

/** No pause is longer, so one that ends further off was set before the clock went back, and is over. */
export const LONGEST_PAUSE = HOUR;
/** A job that someone is waiting for does without a call that would take longer to send. */
export const LONGEST_ATTENDED_PAUSE = MINUTE;

/** A job's next call. */
interface Due extends Work {
  steps: RecordedStep[];
  request: ModelRequest | ToolRequest;
}

/** A leased job, with its next call paid for in advance. */
export interface Claim extends Due {
  reservation: number;
  /** Why the call is not to be sent. That is then what came of it. */
  refusal?: string;
}

export interface Claimant {
  deps: Dependencies;
  /** Takes the lease on first use. */
  worker(): string;
}

/** A job waits out its back-off, and while another asks the same. A challenge takes one answer, in whatever way it is asked. */
export const IS_DUE = `job.state = 'queued' AND job.due_at - ? NOT BETWEEN 1 AND ${LONGEST_PAUSE}
  AND NOT EXISTS (SELECT 1 FROM jobs twin INDEXED BY jobs_twins WHERE ${TWINS} AND twin.state = 'running'
    AND (twin.prompt IS job.prompt AND twin.mode IS job.mode OR job.study IS NULL AND (SELECT sealed FROM events WHERE seq = job.event)))`;

function heldFor(db: Reader, { settings }: ModelSetup, now: number): number {
  const sql = 'SELECT until FROM holds WHERE server = ? AND until - ? BETWEEN 1 AND ?';
  return (db.get<{ until: number }>(sql, serverOf(settings), now, LONGEST_PAUSE)?.until ?? now) - now;
}

/** A run leaves a place for each job that someone is waiting for, or it would refill every place as it came free. */
export function hasRoom(db: Reader, model: ModelSetup, now: number, isForRun: boolean): boolean {
  const sql = `SELECT (SELECT count(*) FROM jobs WHERE state = 'running' AND server = ?)
    + (SELECT count(*) FROM jobs WHERE state = 'queued' AND run IS NULL AND server = ? AND ?) AS calls`;
  const server = serverOf(model.settings);
  const busy = db.get<{ calls: number }>(sql, server, server, Number(isForRun));
  return (busy?.calls ?? 0) < model.options.concurrency && heldFor(db, model, now) === 0;
}

/** Null if the job has ended without one, as when its steps already hold the answer. */
export function dueCall(tx: Transaction, { deps }: Claimant, work: Work): Due | null {
  const steps = work.unrecorded ?? pendingSteps(tx, work.job.id);
  const next = nextStep(work, steps);
  if (!isEnding(next)) return { ...work, steps, request: next };
  moveJob(tx, work.job.id, conclude(tx, next, steps, deps.ledger.stamp()));
  return null;
}

function worstCaseOf({ model, request }: Due): number | null {
  return 'call' in request ? worstCase(required(model, 'model').options.price, request.call) : 0;
}

export function refusalFor(db: Reader, { deps }: Claimant, due: Due): Refusal | null {
  return 'call' in due.request
    ? refusalOf(db, due.payer, required(due.model, 'model').name, worstCaseOf(due), deps.ledger.now())
    : null;
}

function hold(
  db: Writer,
  claimant: Claimant,
  { job }: Work,
  state: 'queued' | 'running',
  model: ModelSetup | null,
): void {
  const sql = 'UPDATE jobs SET state = ?, error = NULL, worker = ?, server = ? WHERE id = ?';
  db.run(sql, state, claimant.worker(), model && serverOf(model.settings), job.id);
}

/** A run's job keeps its place at the server while a tool runs, which bounds how many tools run at once. */
export function lease(db: Writer, claimant: Claimant, due: Due, refusal?: string): Claim {
  const isTool = 'tool' in due.request;
  hold(db, claimant, due, 'running', isTool && due.payer.run === null ? null : due.model);
  const call = { worstUsd: refusal ? 0 : worstCaseOf(due), isTool };
  return { ...due, refusal, reservation: reserve(db, due.payer, due.job.id, call, claimant.deps.ledger.now()) };
}

/** Leases the next call of a job that is in no run. Nobody could raise a cap for it, so what would stop a run is refused. */
export function claimAttended(tx: Transaction, claimant: Claimant, work: Work): Claim | null {
  const { deps } = claimant;
  const now = deps.clock.now();
  const job = tx.get<Work['job']>(`SELECT id, setbacks FROM jobs job WHERE id = ? AND ${IS_DUE}`, work.job.id, now);
  const due = job && dueCall(tx, claimant, { ...work, job });
  if (!due) return null;
  if ('tool' in due.request) return lease(tx, claimant, due);
  const model = required(work.model, 'model');
  const pause = heldFor(tx, model, now);
  const lack = model.key ? null : missingKey(deps, model);
  const refusal = refusalFor(tx, claimant, due);
  if (lack) return lease(tx, claimant, due, lack);
  if (refusal && !refusal.mayPass) return lease(tx, claimant, due, refusal.reason);
  if (pause > LONGEST_ATTENDED_PAUSE) {
    return lease(
      tx,
      claimant,
      due,
      `The server is limiting requests for another ${Math.ceil(pause / MINUTE)} minutes.`,
    );
  }
  if (!refusal && hasRoom(tx, model, now, false)) return lease(tx, claimant, due);
  hold(tx, claimant, due, 'queued', model);
  return null;
}
