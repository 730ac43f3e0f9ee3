import type { Attempt } from '../../../shared/model/attempt.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Model } from '../calls/model.ts';
import { converse, type Question } from '../forecasters/converse.ts';
import { type Next, type Step, thenAnswer } from '../forecasters/forecaster.ts';
import type { ToolScope } from '../tools/tool.ts';
import type { JobChange } from './jobs.ts';

/** What stands behind an answer. */
export interface Evidence {
  /** Ids of the model calls, oldest first. */
  attempts: string[];
  /** Ids of the tool calls, if there were any. */
  steps?: string[];
  /** Taken when the last of them ended. */
  written: Stamp;
}

/**
 * Appends an answer's entries, in the transaction of the step that gave it. A `UserError` undoes them and fails the
 * job. The job is done unless it says otherwise: `queued` starts the forecaster afresh, for another sample.
 */
export type Keep = (tx: Transaction, evidence: Evidence) => JobChange | undefined;

/** A job, made ready for the queue. */
export interface Task {
  /** What each of its attempts says that it was for. A tool's step takes the round. */
  about: Pick<Attempt, 'purpose' | 'round' | 'context' | 'prompt' | 'mode' | 'arm'>;
  /** Absent if it calls no tool. */
  scope?: ToolScope;
  /** A `Forecaster`, given its job. */
  next(steps: Step[]): Next<Keep>;
}

/**
 * A kind of job other than a forecast, which a run may hold.
 *
 * 1. Write a constant of this type in your feature, and add it to `JOB_KINDS` in electron/api/job-kinds.ts.
 * 2. Start a `RunOrder` that has `subjects`, with the `runSteps` of your kind (runs/start.ts). A job's `subject` is any
 *    text from which `prepare` can find what to ask, such as a forecast's id.
 */
export interface JobKind {
  /** Stored with each job. */
  name: string;
  /** The length of a short but complete answer, for the estimate. */
  answerTokens: number;
  /**
   * Called for the estimate, and again before each step in whichever process takes it, so it must read only the
   * ledger. Skip what has been answered or is no longer open: that is what makes a run resume. A `UserError` fails the job.
   */
  prepare(db: Reader, job: { subject: string; model: Model }, now: number): Task | { skip: string };
}

export function kindNamed(kinds: readonly JobKind[] | undefined, name: string): JobKind {
  const kind = kinds?.find((known) => known.name === name);
  return required(kind, 'job kind');
}

/** The task of putting one question about a round to an assessor. */
export function assessing(round: string, question: Question<Keep>): Task {
  return {
    about: { purpose: 'assessment', round },
    next: (steps) => thenAnswer(converse(question, steps), ({ last }) => last),
  };
}
