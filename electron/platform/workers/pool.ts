import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { Progress } from '../../../shared/contract/progress.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Teammate } from '../../../shared/model/role.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { RunTask } from '../host.ts';
import { oneAtATime } from './turns.ts';

export interface TaskRequest {
  directory: string;
  teammate?: Teammate | undefined;
  name: string;
  input: unknown;
  /** Shared memory, set to 1 to cancel: a task in a transaction never yields, so it would read no message. */
  cancelled: Int32Array;
}

export type TaskMessage =
  { progress: Progress } | { result: unknown } | { error: string; isUserError: boolean; stack?: string };

/** How long a cancelled task gets to roll back and remove its temporary files, before its worker is ended. */
const GRACE_MS = 2 * SECOND;
/** A worker that has had nothing to do for this long gives its memory back. */
const IDLE_MS = 10 * MINUTE;
const NOTHING_LOST = 'The ledger holds either all of its work or none.';

/** With the worker's own stack, which the log reads. */
function thrownBy({ error, isUserError, stack }: Extract<TaskMessage, { error: string }>): Error {
  return Object.assign(isUserError ? new UserError(error) : new Error(error), stack && { stack });
}

function crashOf(name: string, error: Error): UserError {
  const isOutOfMemory = 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY';
  const what = isOutOfMemory ? 'ran out of memory' : `crashed (${error.message})`;
  return new UserError(`The ${name} task ${what}. ${NOTHING_LOST}`);
}

/** Runs each task in a worker thread, and keeps one idle worker warm. A task that commits before it sees a cancel succeeds. */
function workerPool(workerFile: URL, workerOptions?: WorkerOptions): RunTask {
  let idle: Worker | undefined;
  let retirement: NodeJS.Timeout | undefined;

  function rest(worker: Worker): void {
    idle = worker;
    retirement = setTimeout(() => {
      if (idle === worker) idle = undefined;
      void worker.terminate();
    }, IDLE_MS).unref();
  }

  function start(): Worker {
    const worker = new Worker(workerFile, workerOptions);
    // Unheard, the error of a worker between tasks would end the whole app.
    worker.on('error', () => {});
    worker.once('exit', () => {
      if (idle === worker) idle = undefined;
    });
    return worker;
  }

  return (deps, name, input, { report, signal, isScoring = false } = {}) =>
    new Promise((resolve, reject) => {
      if (signal?.aborted) throw new UserError('Cancelled.');
      const worker = idle ?? start();
      idle = undefined;
      clearTimeout(retirement);
      const cancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      let grace: NodeJS.Timeout | undefined;
      const finish = (isReusable: boolean): void => {
        clearTimeout(grace);
        worker.off('message', onMessage).off('error', onError).off('exit', onExit).unref();
        signal?.removeEventListener('abort', onAbort);
        if (isReusable && !idle) rest(worker);
        else void worker.terminate();
      };
      const fail = (error: Error): void => {
        finish(false);
        reject(signal?.aborted ? new UserError('Cancelled.') : error);
      };
      const onAbort = (): void => {
        Atomics.store(cancelled, 0, 1);
        grace = setTimeout(() => void worker.terminate(), GRACE_MS);
      };
      const onError = (error: Error): void => fail(crashOf(name, error));
      const onExit = (): void =>
        fail(new UserError(`The ${name} task stopped before it had finished. ${NOTHING_LOST}`));
      const onMessage = (message: TaskMessage): void => {
        if ('progress' in message) return report?.(message.progress);
        finish(isScoring || !signal?.aborted);
        if ('result' in message) resolve(message.result);
        else if (signal?.aborted) reject(new UserError('Cancelled.'));
        else reject(thrownBy(message));
      };
      worker.on('message', onMessage).on('error', onError).on('exit', onExit).ref();
      signal?.addEventListener('abort', onAbort);
      const { directory, db } = deps.ledger;
      const request: TaskRequest = { directory, teammate: db.teammate, name, input, cancelled };
      worker.postMessage(request);
    });
}

/** Scoring has one worker to itself, so that it always meets the table that it holds. A task cancelled as it waits never starts. */
export function workerRunner(workerFile: URL, workerOptions?: WorkerOptions): RunTask {
  const [runAny, runScoring] = [workerPool(workerFile, workerOptions), workerPool(workerFile, workerOptions)];
  const inTurn = oneAtATime();
  return (deps, name, input, options) =>
    options?.isScoring ? inTurn(() => runScoring(deps, name, input, options)) : runAny(deps, name, input, options);
}
