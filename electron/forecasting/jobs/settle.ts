import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { backOff } from '../../platform/net/retry.ts';
import type { Failure } from '../calls/call.ts';
import { billOf } from '../calls/cost.ts';
import { serverOf } from '../calls/send.ts';
import { settleReservation } from '../calls/spend.ts';
import type { Step } from '../forecasters/forecaster.ts';
import { isEnding, isModelStep } from '../forecasters/forecaster.ts';
import type { Claim } from './claim.ts';
import { LONGEST_ATTENDED_PAUSE, LONGEST_PAUSE } from './claim.ts';
import type { JobChange } from './jobs.ts';
import { moveJob } from './jobs.ts';
import type { RecordedStep, StepNotes } from './steps.ts';
import { recordStep } from './steps.ts';
import { conclude, nextStep } from './work.ts';

/** A claim whose call has ended. */
export interface EndedCall {
  claim: Claim;
  step: Step;
  /** The worker dropped it. */
  wasStopped: boolean;
  latencyMs: number;
  /** Taken when it ended. */
  written: Stamp;
  /** By the computer's clock, which times pauses: the ledger's stands still while the computer's is behind it. */
  endedAt: number;
}

const RETRIES: Partial<Record<Failure['kind'], number>> = { limited: 8, unavailable: 3, unreachable: 2, timeout: 1 };
/** Every other call to the forecaster would end the same way. */
const DEAD_ENDS: Failure['kind'][] = ['denied', 'absent', 'unreachable'];

/** Holds the server back if it asks for that, and says when the call is made again. Null if it is not. */
function retryOf(tx: Transaction, claim: Claim, failure: Failure, now: number): JobChange | null {
  const { job, model, payer, unrecorded } = claim;
  const { kind, retryAfterMs, message } = failure;
  const wait = retryAfterMs ?? backOff(job.setbacks, SECOND, MINUTE);
  if (job.setbacks >= (RETRIES[kind] ?? 0) || wait > LONGEST_PAUSE) return null;
  if (kind === 'limited' || retryAfterMs !== undefined) {
    tx.run('DELETE FROM holds WHERE until > ?', now + LONGEST_PAUSE);
    const sql = 'INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)';
    tx.run(sql, serverOf(required(model, 'model').settings), now + wait);
  }
  if (unrecorded || (payer.run === null && wait > LONGEST_ATTENDED_PAUSE)) return null;
  return { state: 'queued', error: message, dueAt: now + wait, setbacks: job.setbacks + 1 };
}

/** Words a job's failure, and fails the forecaster's other jobs of the run where they could only meet it too. */
function giveUp(tx: Transaction, { job, model }: Claim, { kind, retryAfterMs = 0, message }: Failure): string {
  const isTooLong = retryAfterMs > LONGEST_PAUSE;
  const error = isTooLong ? `${message} It asks for a pause of ${Math.round(retryAfterMs / MINUTE)} minutes.` : message;
  // An agent may answer 404 for one event that it does not know.
  const mayBeEvent = kind === 'absent' && !abilitiesOf(required(model, 'model').settings).takesPrompt;
  if (isTooLong || (DEAD_ENDS.includes(kind) && !mayBeEvent)) {
    const sql = `UPDATE jobs SET state = 'failed', error = ?
      WHERE state = 'queued' AND (run, forecaster) = (SELECT run, forecaster FROM jobs WHERE id = ?)`;
    tx.run(sql, `Given up, as another call to this forecaster failed. ${error}`, job.id);
  }
  return error;
}

function record(
  tx: Transaction,
  { claim, step, latencyMs, written }: EndedCall,
  retried: boolean,
  problem?: string,
): RecordedStep[] {
  const { task, model, request, reservation, steps, unrecorded } = claim;
  const costUsd = isModelStep(step) ? billOf(required(model, 'model').options.price, step) : null;
  settleReservation(tx, reservation, isModelStep(step) ? costUsd : 0);
  if (unrecorded) {
    unrecorded.push({ call: reservation, id: '', step, latencyMs });
    return unrecorded;
  }
  const isRepair = 'call' in request && request.isRepair && task.about.purpose === 'forecast';
  const notes: StepNotes = {
    about: isRepair ? { ...task.about, purpose: 'repair' } : task.about,
    forecaster: model?.id,
    follows: steps.at(-1)?.id,
    costUsd: costUsd ?? undefined,
    error: (isModelStep(step) ? (step.failure?.message ?? problem) : step.error)?.toWellFormed(),
    retried: retried || undefined,
    latencyMs,
    written,
  };
  return [...steps, recordStep(tx, reservation, step, notes)];
}

function changeAfter(tx: Transaction, ended: EndedCall): JobChange {
  const { claim, step, wasStopped, written, endedAt } = ended;
  const failure = isModelStep(step) ? step.failure : undefined;
  const retry = wasStopped
    ? ({ state: 'queued', setbacks: claim.job.setbacks } as const)
    : failure && retryOf(tx, claim, failure, endedAt);
  if (retry) {
    record(tx, ended, true);
    return retry;
  }
  const next = nextStep(claim, claim.steps, step);
  const steps = record(tx, ended, false, next.problem);
  if (!isEnding(next)) return { state: 'queued' };
  const ending = 'fail' in next && next.failure ? { ...next, fail: giveUp(tx, claim, next.failure) } : next;
  return conclude(tx, ending, steps, written);
}

/** The step, its cost, any answer and the job's state go into one transaction. */
export function settle(tx: Transaction, ended: EndedCall): void {
  moveJob(tx, ended.claim.job.id, changeAfter(tx, ended));
}
