import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { ModelSetup } from '../calls/model.ts';
import type { Payer } from '../calls/spend.ts';
import type { Ending, Next, Step } from '../forecasters/forecaster.ts';
import { isModelStep } from '../forecasters/forecaster.ts';
import type { JobChange } from './jobs.ts';
import type { Keep, Task } from './kinds.ts';
import type { RecordedStep } from './steps.ts';
import { closeSteps } from './steps.ts';

/** A job that a worker has in hand. */
export interface Work {
  job: { id: number; setbacks: number };
  task: Task;
  /** Null if it calls tools alone. Settings that are not saved have no id, and may bring their own key. */
  model: (ModelSetup & { id?: string; key?: string }) | null;
  payer: Payer;
  /** For a test, which gets no retry, and whose steps stay out of the ledger: they are kept here. */
  unrecorded?: RecordedStep[];
}

/** Asks the job's forecaster, with any step that has only just ended. */
export function nextStep({ task }: Work, steps: RecordedStep[], ...latest: Step[]): Next<Keep> {
  try {
    return task.next([...steps.flatMap(({ step, retried }) => (retried ? [] : step)), ...latest]);
  } catch (error) {
    if (error instanceof UserError) return { fail: error.message };
    throw error;
  }
}

function hasFailed({ step }: RecordedStep): boolean {
  return isModelStep(step) && step.failure !== undefined;
}

/** The calls are paid for, so their entries stay even where the answer is refused. */
function keepOrFail(tx: Transaction, keep: Keep, steps: RecordedStep[], written: Stamp): JobChange {
  const { attempts = [], tools } = Object.groupBy(steps, ({ step }) => (isModelStep(step) ? 'attempts' : 'tools'));
  tx.run('SAVEPOINT answer');
  try {
    return (
      keep(tx, { attempts: attempts.map(({ id }) => id), steps: tools?.map(({ id }) => id), written }) ?? {
        state: 'done',
      }
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tx.run('ROLLBACK TO answer');
    return { state: 'failed', error: error.message };
  } finally {
    tx.run('RELEASE answer');
  }
}

/** Keeps the answer or gives up, and closes the steps that another try or sample must not go on from. */
export function conclude(tx: Transaction, ending: Ending<Keep>, steps: RecordedStep[], written: Stamp): JobChange {
  // What the server refused before its first reply, such as an overlong prompt, it would refuse again.
  const firstReply = steps.findIndex((step) => !hasFailed(step));
  if ('fail' in ending) {
    closeSteps(tx, ending.failure && firstReply >= 0 ? steps.slice(-1) : steps);
    return { state: 'failed', error: ending.fail };
  }
  const change = keepOrFail(tx, ending.answer, steps, written);
  closeSteps(tx, change.state === 'queued' ? steps.slice(firstReply) : steps);
  return change;
}
