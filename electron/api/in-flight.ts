import type { Dependencies } from '../platform/dependencies.ts';

const calls = new WeakMap<Dependencies, Set<Promise<unknown>>>();

/** Notes a call on a workspace, so that moving to another does not close this one under it. */
export async function inFlight<Result>(deps: Dependencies, work: () => Result | PromiseLike<Result>): Promise<Result> {
  const own = calls.get(deps) ?? new Set();
  calls.set(deps, own);
  const call = Promise.resolve(work());
  own.add(call);
  try {
    return await call;
  } finally {
    own.delete(call);
  }
}

export async function callsEnded(deps: Dependencies): Promise<void> {
  for (const call of calls.get(deps) ?? []) await call.catch(() => {});
}
