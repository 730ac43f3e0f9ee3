import type { Attempt } from '../../../shared/model/attempt.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Model } from '../forecasters/model.ts';

/** What stands behind an answer. */
export interface Evidence {
  /** Ids of the calls, oldest first. */
  attempts: string[];
  /** Taken when the reply arrived. */
  written: Stamp;
}

/** Appends an answer's entries, in the transaction of its attempt. A `UserError` undoes them and fails the job. */
export type Keep = (tx: Transaction, evidence: Evidence) => void;

export interface Inquiry {
  /** The prompt. Put outside text in it through `fence`. */
  text: string;
  /** The length of a short but complete answer. */
  answerTokens: number;
  /** The id of the round entry that it concerns, so that reading the raw reply marks the event as seen. */
  round?: string;
  /** Throws `Unreadable` to earn the one repair. `objectIn` finds the JSON in a reply. */
  read(reply: string): Keep;
}

/**
 * A kind of job other than a forecast: one question to one model, with one repair. It needs no event or round.
 *
 * 1. Write a constant of this type in your feature, and add it to `JOB_KINDS` in electron/api/job-kinds.ts.
 * 2. Give an `InquiryOrder` to `estimateInquiries` and `startInquiries` (inquiries.ts). A job's `subject` is any text
 *    from which `prepare` can find what to ask, such as a challenge's entry id.
 * 3. The window, `serve` and `watch` then work on the run; a command calls `finishRun` (electron/cli/runs.ts), and a
 *    test `drainRuns(deps, { kinds: JOB_KINDS })`. The `runs` routes and the Runs screen show and steer it.
 */
export interface JobKind {
  /** Stored with each job. */
  name: string;
  /** Of every attempt, repairs included. */
  purpose: Exclude<Attempt['purpose'], 'forecast' | 'repair'>;
  /**
   * Called for the estimate, and again before each call in whichever process makes it, so it must read only the
   * ledger. Skip what has been answered or is no longer open: that is what makes a run resume. A `UserError` fails the job.
   */
  prepare(db: Reader, job: { subject: string; model: Model }, now: number): Inquiry | { skip: string };
}
