import type { Stamp } from '../../../shared/model/common.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Exchange, Failure } from '../calls/call.ts';
import { serverOf } from '../calls/send.ts';
import { recordAttempt } from '../calls/spend.ts';
import { type Claim, LONGEST_PAUSE } from './claim.ts';
import { type JobChange, moveJob } from './jobs.ts';

/** A claim whose call has ended. */
export interface Landing {
  claim: Claim;
  exchange: Exchange;
  /** Taken when the reply arrived. */
  written: Stamp;
  /** By the computer's clock, which times pauses: the ledger's stands still while the computer's is behind it. */
  landedAt: number;
}

const RETRIES: Partial<Record<Failure['kind'], number>> = { limited: 8, unavailable: 3, unreachable: 2, timeout: 1 };
/** Every other call to the forecaster would end the same way. */
const DEAD_ENDS: Failure['kind'][] = ['denied', 'absent', 'unreachable'];

function afterFailure(tx: Transaction, { job, model }: Claim, failure: Failure, now: number): JobChange {
  const { kind, retryAfterMs, message } = failure;
  if (kind === 'stopped') return { state: 'queued', setbacks: job.setbacks };
  const wait = retryAfterMs ?? Math.min(MINUTE, SECOND * 2 ** job.setbacks);
  const isTooLong = wait > LONGEST_PAUSE;
  if (job.setbacks < (RETRIES[kind] ?? 0) && !isTooLong) {
    if (kind === 'limited' || retryAfterMs !== undefined) {
      tx.run('DELETE FROM holds WHERE until > ?', now + LONGEST_PAUSE);
      const sql = 'INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)';
      tx.run(sql, serverOf(model.settings), now + wait);
    }
    return { state: 'queued', error: message, dueAt: now + wait, setbacks: job.setbacks + 1 };
  }
  const error = isTooLong ? `${message} It asks for a pause of ${Math.round(wait / MINUTE)} minutes.` : message;
  // An agent may answer 404 for one event that it does not know.
  const mayBeEvent = kind === 'absent' && model.settings.provider === 'prophet-agent';
  if (isTooLong || (DEAD_ENDS.includes(kind) && !mayBeEvent)) {
    const sql = "UPDATE jobs SET state = 'failed', error = ? WHERE state = 'queued' AND run = ? AND forecaster = ?";
    tx.run(sql, `Given up, as another call to this forecaster failed. ${error}`, job.run, job.forecaster);
  }
  return { state: 'failed', error };
}

/** The attempt, its cost, any answer and the job's state go into one transaction. */
export function settle(tx: Transaction, { claim, exchange, written, landedAt }: Landing): void {
  const { job, model, step, reservation } = claim;
  const change = step.land(tx, {
    exchange,
    written,
    record: (about) => recordAttempt(tx, { reservation, model, exchange, written, about }),
  });
  moveJob(tx, job.id, 'failure' in change ? afterFailure(tx, claim, change.failure, landedAt) : change);
}
