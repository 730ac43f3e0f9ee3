import type { Dependencies } from '../platform/dependencies.ts';

/** By a part of the ledger that each teammate's view of it shares. */
const calls = new WeakMap<Dependencies['ledger']['close'], Set<Promise<unknown>>>();

/** Notes a call on a workspace, so that moving to another does not close this one under it. */
export async function inFlight<Result>(deps: Dependencies, work: () => Result | PromiseLike<Result>): Promise<Result> {
  const own = calls.get(deps.ledger.close) ?? new Set();
  calls.set(deps.ledger.close, own);
  const call = Promise.resolve(work());
  own.add(call);
  try {
    return await call;
  } finally {
    own.delete(call);
  }
}

export async function callsEnded(deps: Dependencies): Promise<void> {
  for (const call of calls.get(deps.ledger.close) ?? []) await call.catch(() => {});
}
