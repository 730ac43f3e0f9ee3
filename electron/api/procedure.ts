import { implement, ORPCError, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { contract } from '../../shared/contract/index.ts';
import type { Progress, ReportProgress } from '../../shared/contract/progress.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { explainFault } from '../ledger/faults.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { inFlight } from './in-flight.ts';
import type { Log } from './log.ts';
import type { RunTask } from './tasks/runner.ts';

/** What the window, the HTTP server and the command line each give the API. */
export interface Host {
  /** The workspace that is open now. */
  current(): Dependencies;
  /** The user's own workspace, where the host can show another in front of it. */
  own?(): Dependencies;
  runTask: RunTask;
  /** Absent for a short command, whose faults are on its terminal. */
  log?: Log;
  /** Absent where the host serves one workspace only. A bundle's folder is the host's to remove. */
  open?(target: { directory: string } | { bundle: string } | { place: 'demo' | 'own' }): Promise<void>;
}

/** oRPC would hide every message behind "Internal server error". */
export function toApiError(thrown: unknown): unknown {
  const error = explainFault(thrown, 'the workspace');
  if (error instanceof UserError)
    return new ORPCError('UNPROCESSABLE_CONTENT', { message: error.message, cause: thrown });
  if (error instanceof ORPCError && error.cause instanceof ValidationError) {
    return new ORPCError(String(error.code), { message: z.prettifyError(error.cause) });
  }
  if (error instanceof ORPCError) return error;
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: `Unexpected fault: ${messageOf(error)}`, cause: error });
}

/** Every handler starts from this, and finds the open workspace in `context.deps`. */
export const procedure = implement(contract, { initialInputValidationIndex: 1, initialOutputValidationIndex: 1 })
  .$context<{ host: Host }>()
  .use(async ({ context, next }) => {
    try {
      const deps = context.host.current();
      return await inFlight(deps, () => next({ context: { deps } }));
    } catch (error) {
      throw toApiError(error);
    }
  });

/** Turns work that reports progress into the stream that `withProgress` promises. A slow reader gets the latest. */
export async function* streamProgress<Result>(
  work: (report: ReportProgress) => Promise<Result>,
): AsyncGenerator<Progress, Result> {
  let next = Promise.withResolvers<void>();
  let latest: Progress | undefined;
  let isFinished = false;
  const finish = (): void => {
    isFinished = true;
    next.resolve();
  };
  const result = work((progress) => {
    latest = progress;
    next.resolve();
  });
  result.then(finish, finish);
  for (;;) {
    await next.promise;
    if (isFinished) break;
    next = Promise.withResolvers();
    if (latest) yield latest;
  }
  try {
    return await result;
  } catch (error) {
    throw toApiError(error);
  }
}
