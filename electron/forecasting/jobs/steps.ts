import type { Attempt } from '../../../shared/model/attempt.ts';
import { callFailure } from '../../../shared/model/attempt.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { required } from '../../../shared/model/errors.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Appended, Transaction } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Step } from '../forecasters/forecaster.ts';
import { isModelStep } from '../forecasters/forecaster.ts';
import { TWINS } from './jobs.ts';
import type { Task } from './kinds.ts';

/** A step, with where it is on record. */
export interface RecordedStep {
  /** Its row of `calls`. */
  call: number;
  id: string;
  step: Step;
  latencyMs?: number;
  /** The queue was to make the call again, so its forecaster is not shown it. */
  retried?: true;
}

function stepOf(db: Reader, body: Body<'attempt' | 'step'>): Step {
  if ('tool' in body) {
    const read = (hash?: string): unknown => hash && JSON.parse(readBlob(db, hash));
    return { tool: body.tool, input: read(body.input), output: read(body.output), error: body.error };
  }
  const { request, reply, cutOff = false, failure, error = '', servedModel, inputTokens, outputTokens } = body;
  return {
    servedModel,
    inputTokens,
    outputTokens,
    request: readBlob(db, request),
    reply: reply && readBlob(db, reply),
    wasCutOff: cutOff,
    failure: failure && { ...failure, message: error },
  };
}

/** The steps that have led to nothing yet, of this job and of any other that asked the very same. Oldest first. */
export function pendingSteps(db: Reader, job: number): RecordedStep[] {
  const sql = `SELECT calls.id AS call, entry FROM jobs job
      CROSS JOIN jobs twin INDEXED BY jobs_twins ON ${TWINS} AND twin.prompt IS job.prompt AND twin.mode IS job.mode
        AND twin.round_entry IS job.round_entry AND twin.context IS job.context AND twin.is_live IS job.is_live
      CROSS JOIN calls ON calls.job = twin.id
    WHERE job.id = +? AND is_pending ORDER BY calls.id`;
  return db.all<{ call: number; entry: number }>(sql, job).map(({ call, entry }) => {
    const { id, body } = readEntry(db, entry, 'attempt', 'step');
    return { call, id, step: stepOf(db, body), retried: body.retried };
  });
}

export function closeSteps(db: Writer, steps: RecordedStep[]): void {
  for (const { call } of steps) db.run('UPDATE calls SET is_pending = 0 WHERE id = ?', call);
}

/** What the queue knows of a step beside what came of its call. */
export interface StepNotes
  extends Pick<Attempt, 'follows' | 'costUsd' | 'error' | 'retried' | 'latencyMs' | 'written'> {
  forecaster: string | undefined;
  about: Task['about'];
}

function appendStep(tx: Transaction, step: Step, { about, forecaster, ...notes }: StepNotes): Appended {
  const put = (text: string): string => tx.putBlob(text, 'private');
  if (!isModelStep(step)) {
    const output = step.output === undefined ? undefined : put(JSON.stringify(step.output));
    const round = required(about.round, 'round');
    return tx.append('step', {
      ...notes,
      forecaster,
      round,
      tool: step.tool,
      input: put(JSON.stringify(step.input)),
      output,
    });
  }
  const { request, reply, wasCutOff, failure, ...usage } = step;
  return tx.append('attempt', {
    ...about,
    ...usage,
    ...notes,
    forecaster: required(forecaster, 'forecaster'),
    request: put(request),
    reply: reply === undefined ? undefined : put(reply),
    cutOff: wasCutOff || undefined,
    failure: failure && callFailure.strip().parse(failure),
  });
}

export function recordStep(tx: Transaction, call: number, step: Step, notes: StepNotes): RecordedStep {
  const { id, seq } = appendStep(tx, step, notes);
  tx.run('UPDATE calls SET entry = ?, is_pending = 1 WHERE id = ?', seq, call);
  return { call, id, step, retried: notes.retried };
}
