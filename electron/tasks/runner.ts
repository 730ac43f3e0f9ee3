import { Worker } from 'node:worker_threads';
import type { Progress, ReportProgress } from '../../shared/contract/progress.ts';
import { UserError } from '../../shared/errors.ts';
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

/** Runs each task in a worker thread, and keeps one idle worker warm. Aborting ends the worker, which rolls it back. */
export function workerRunner(workerFile: URL): RunTask {
  let idle: Worker | undefined;

  function start(): Worker {
    const worker = new Worker(workerFile);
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
      const finish = (isReusable: boolean): void => {
        worker.off('message', onMessage).off('error', onError).off('exit', onExit).unref();
        signal?.removeEventListener('abort', onAbort);
        if (isReusable && !idle) idle = worker;
        else void worker.terminate();
      };
      const fail = (error: Error): void => {
        finish(false);
        reject(error);
      };
      const onAbort = (): void => fail(new UserError('Cancelled.'));
      const onError = (error: Error): void => fail(new UserError(`The ${name} task crashed: ${error.message}`));
      const onExit = (): void => fail(new UserError(`The ${name} task stopped before it had finished.`));
      const onMessage = (message: TaskMessage<TaskResult<Name>>): void => {
        if ('progress' in message) return report?.(message.progress);
        finish(true);
        if ('result' in message) resolve(message.result);
        else reject(message.isUserError ? new UserError(message.error) : new Error(message.error));
      };
      worker.on('message', onMessage).on('error', onError).on('exit', onExit).ref();
      signal?.addEventListener('abort', onAbort);
      const request: TaskRequest = { directory: deps.ledger.directory, name, input };
      worker.postMessage(request);
    });
}
