import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { Progress, ReportProgress } from '../../shared/contract/progress.ts';
import { UserError } from '../../shared/errors.ts';
import { SECOND } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import type { Task, TaskInput, TaskName, TaskResult } from './table.ts';

export interface TaskOptions {
  report?: ReportProgress;
  signal?: AbortSignal;
}

export type RunTask = <Name extends TaskName>(
  deps: Dependencies,
  name: Name,
  input: TaskInput<Name>,
  options?: TaskOptions,
) => Promise<TaskResult<Name>>;

export interface TaskRequest {
  directory: string;
  name: TaskName;
  input: TaskInput<TaskName>;
  /** Shared memory, set to 1 to cancel: a task in a transaction never yields, so it would read no message. */
  cancelled: Int32Array;
}

export type TaskMessage<Result = unknown> =
  { progress: Progress } | { result: Result } | { error: string; isUserError: boolean };

/** For the command line, whose process has nothing else to do. */
export async function runInline<Name extends TaskName>(
  deps: Dependencies,
  name: Name,
  input: TaskInput<Name>,
  options?: TaskOptions,
): Promise<TaskResult<Name>> {
  const { tasks } = await import('./table.ts');
  const task: Task<Name> = tasks[name];
  return task(deps, input, options?.report ?? ((): void => {}));
}

/** How long a cancelled task gets to roll back and remove its temporary files, before its worker is ended. */
const GRACE_MS = 2 * SECOND;
const NOTHING_LOST = 'The ledger holds either all of its work or none.';

function crashOf(name: TaskName, error: Error): UserError {
  const isOutOfMemory = 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY';
  const what = isOutOfMemory ? 'ran out of memory' : `crashed (${error.message})`;
  return new UserError(`The ${name} task ${what}. ${NOTHING_LOST}`);
}

/** Runs each task in a worker thread, and keeps one idle worker warm. A task that commits before it sees a cancel succeeds. */
export function workerRunner(workerFile: URL, workerOptions?: WorkerOptions): RunTask {
  let idle: Worker | undefined;

  function start(): Worker {
    const worker = new Worker(workerFile, workerOptions);
    // Unheard, the error of a worker between tasks would end the whole app.
    worker.on('error', () => {});
    worker.once('exit', () => {
      if (idle === worker) idle = undefined;
    });
    return worker;
  }

  return <Name extends TaskName>(
    deps: Dependencies,
    name: Name,
    input: TaskInput<Name>,
    { report, signal }: TaskOptions = {},
  ) =>
    new Promise<TaskResult<Name>>((resolve, reject) => {
      signal?.throwIfAborted();
      const worker = idle ?? start();
      idle = undefined;
      const cancelled = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      let grace: NodeJS.Timeout | undefined;
      const finish = (isReusable: boolean): void => {
        clearTimeout(grace);
        worker.off('message', onMessage).off('error', onError).off('exit', onExit).unref();
        signal?.removeEventListener('abort', onAbort);
        if (isReusable && !idle) idle = worker;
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
      const onMessage = (message: TaskMessage<TaskResult<Name>>): void => {
        if ('progress' in message) return report?.(message.progress);
        finish(!signal?.aborted);
        if ('result' in message) resolve(message.result);
        else if (signal?.aborted) reject(new UserError('Cancelled.'));
        else reject(message.isUserError ? new UserError(message.error) : new Error(message.error));
      };
      worker.on('message', onMessage).on('error', onError).on('exit', onExit).ref();
      signal?.addEventListener('abort', onAbort);
      const request: TaskRequest = { directory: deps.ledger.directory, name, input, cancelled };
      worker.postMessage(request);
    });
}
