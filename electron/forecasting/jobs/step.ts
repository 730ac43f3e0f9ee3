import type { Stamp } from '../../../shared/model/common.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Call, Exchange, Failure } from '../calls/call.ts';
import type { FinishedCall } from '../calls/spend.ts';
import type { JobChange } from './jobs.ts';

export interface Arrival {
  exchange: Exchange;
  written: Stamp;
  /** Appends the attempt, and returns its id. */
  record(about: FinishedCall['about']): string;
}

/** A job's next call, and what to make of its result. The queue decides whether a failure is tried again. */
export interface Step {
  call: Call;
  land(tx: Transaction, arrival: Arrival): JobChange | { failure: Failure };
}

export type NextStep = Step | { skip: string };
