import type { Stamp } from '../../../shared/model/common.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { HOUR, MINUTE, SECOND, toMillis } from '../../../shared/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Exchange, Failure } from '../calls/call.ts';
import { serverOf } from '../calls/send.ts';
import { recordAttempt } from '../calls/spend.ts';
import { afresh, type Dialogue, type Outcome } from '../dialogue/state.ts';
import { advance } from '../dialogue/turns.ts';
import type { Claim } from './claim.ts';
import { poolOf, statementOf } from './forecasts.ts';
import { type JobChange, moveJob, writeDialogue } from './jobs.ts';

/** A claim whose call has ended. */
export interface Landing {
  claim: Claim;
  exchange: Exchange;
  /** Taken when the reply arrived. */
  written: Stamp;
}

const RETRIES: Partial<Record<Failure['kind'], number>> = { limited: 8, unavailable: 3, unreachable: 2, timeout: 1 };
const LONGEST_PAUSE = HOUR;
/** Every other call to the forecaster would end the same way. */
const DEAD_ENDS: Failure['kind'][] = ['denied', 'absent', 'unreachable'];

function subjectOf(tx: Transaction, { job }: Claim): Pick<Forecast, 'round' | 'context' | 'prompt' | 'mode'> {
  return {
    round: idAt(tx, job.roundEntry),
    context: job.context === null ? undefined : idAt(tx, job.context),
    prompt: job.prompt === null ? undefined : idAt(tx, job.prompt),
    mode: job.mode,
  };
}

function keepAnswer(
  tx: Transaction,
  { claim, written }: Landing,
  dialogue: Dialogue,
  { answer, shown, note }: Outcome & { next: 'answer' },
): JobChange {
  const { job, model, topic } = claim;
  const { samples } = model.settings;
  const own = tx.append('forecast', {
    forecaster: model.id,
    ...subjectOf(tx, claim),
    ...statementOf(tx, topic.brief, answer, shown),
    attempts: dialogue.attempts,
    sample: samples && dialogue.members.length + 1,
    written,
  });
  const members = [...dialogue.members, own.id];
  const isComplete = members.length >= (samples ?? 1);
  writeDialogue(tx, job, isComplete ? null : { ...afresh(dialogue), members });
  if (!isComplete) return { state: 'queued' };
  if (!samples) return { state: 'done', forecast: own.seq, error: note };
  return { state: 'done', forecast: tx.append('forecast', poolOf(tx, members, written)).seq };
}

function afterFailure(tx: Transaction, { job, model }: Claim, failure: Failure, now: number): JobChange {
  const { kind, retryAfterMs, message } = failure;
  if (kind === 'stopped') return { state: 'queued', setbacks: job.setbacks };
  const wait = retryAfterMs ?? Math.min(MINUTE, SECOND * 2 ** job.setbacks);
  const isTooLong = wait > LONGEST_PAUSE;
  if (job.setbacks < (RETRIES[kind] ?? 0) && !isTooLong) {
    if (kind === 'limited' || retryAfterMs !== undefined) {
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

/** The attempt, its cost, any forecast and the job's state go into one transaction. */
export function settle(tx: Transaction, landing: Landing): void {
  const { claim, exchange, written } = landing;
  const { job, model, topic, turn, reservation } = claim;
  const { outcome, error, ...advanced } = advance(topic, claim.dialogue, turn, exchange);
  const about = { purpose: turn.purpose, ...subjectOf(tx, claim), error: error?.toWellFormed() };
  const attempt = recordAttempt(tx, { reservation, model, exchange, written, about });
  const dialogue = { ...advanced.dialogue, attempts: [...advanced.dialogue.attempts, attempt] };
  if (outcome.next === 'answer') return moveJob(tx, job.id, keepAnswer(tx, landing, dialogue, outcome));
  writeDialogue(tx, job, dialogue);
  if (outcome.next === 'call') return moveJob(tx, job.id, { state: 'queued' });
  const { failure, reason } = outcome;
  moveJob(
    tx,
    job.id,
    failure ? afterFailure(tx, claim, failure, toMillis(written.at)) : { state: 'failed', error: reason },
  );
}
