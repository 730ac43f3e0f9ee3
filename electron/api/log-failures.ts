import { mapEventIterator } from '@orpc/client';
import type { Log } from '../platform/host.ts';
import type { RunTask } from '../platform/host.ts';

interface Call {
  context: { host: { log?: Log } };
  /** Of a route that exists: a request for any other never gets here. */
  path: readonly string[];
  signal?: AbortSignal;
  next(): Promise<unknown>;
}

function isStream(output: unknown): output is AsyncIterableIterator<unknown> {
  return typeof output === 'object' && output !== null && Symbol.asyncIterator in output && 'next' in output;
}

/** An oRPC client interceptor. A route that reports progress can fail long after it has answered. */
export async function logFailedRoute(call: Call): Promise<unknown> {
  function logged(error: unknown): unknown {
    if (!call.signal?.aborted) call.context.host.log?.failed(`route ${call.path.join('.')}`, error);
    return error;
  }
  try {
    const output = await call.next();
    if (!isStream(output)) return output;
    return mapEventIterator(output, { value: async (value: unknown) => value, error: async (error) => logged(error) });
  } catch (error) {
    throw logged(error);
  }
}

export function loggingFailedTasks(runTask: RunTask, log: Log): RunTask {
  return (deps, name, input, options) =>
    runTask(deps, name, input, options).catch((error: unknown) => {
      if (!options?.signal?.aborted) log.failed(`task ${name}`, error);
      throw error;
    });
}
