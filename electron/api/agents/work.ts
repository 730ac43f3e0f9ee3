import { toInstant } from '../../../shared/model/time.ts';
import type { ClaimReader } from '../../claims/select.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { memoized } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { RunTask } from '../../platform/host.ts';
import { type InTurn, oneAtATime } from '../../platform/workers/turns.ts';

// Agents' heavy reading is done in a worker, and rationed so that none of them can keep it busy.

export interface Work {
  deps: Dependencies;
  runTask: RunTask;
}

/** Scores are kept for this many times as long as they took, however the ledger grows. */
const REST = 10;

interface Kept {
  size: number;
  startedAt: number;
  endedAt: number;
  result: unknown;
}

interface Desk {
  kept: Map<string, Kept>;
  queues: Map<string, InTurn>;
}

const desks = new WeakMap<Ledger, Desk>();

function deskOf(ledger: Ledger): Desk {
  const desk = desks.get(ledger) ?? { kept: new Map(), queues: new Map() };
  desks.set(ledger, desk);
  return desk;
}

function inQueue<Result>(ledger: Ledger, name: string, work: () => Promise<Result>): Promise<Result> {
  return memoized(deskOf(ledger).queues, name, oneAtATime)(work);
}

/** A scoring route's result, which is the same for every agent that is offered these arenas. `asOf` is when it was last true of the ledger. */
export function sharedScores<Result>(
  { deps, runTask }: Work,
  route: string,
  arenas?: string[],
): Promise<{ result: Result; asOf: string }> {
  const { ledger } = deps;
  const { kept } = deskOf(ledger);
  const name = JSON.stringify([route, arenas]);
  return inQueue(ledger, route, async () => {
    const [last, { size }, now] = [kept.get(name), readHead(ledger.db), ledger.now()];
    if (last?.size === size) return { result: last.result as Result, asOf: toInstant(now) };
    if (last && Math.abs(now - last.endedAt) < REST * (last.endedAt - last.startedAt))
      return { result: last.result as Result, asOf: toInstant(last.startedAt) };
    const result = await runTask(deps, route, { arenas }, { isScoring: true });
    kept.set(name, { size, startedAt: now, endedAt: ledger.now(), result });
    return { result: result as Result, asOf: toInstant(now) };
  });
}

/** One agent's reading of a route of claims. They take turns, and an agent holds one place in the line at most. */
export async function readInTurn<Result>(
  { deps, runTask }: Work,
  { id, name }: ClaimReader,
  route: string,
  input: object,
): Promise<Result> {
  const read = (): Promise<unknown> =>
    inQueue(deps.ledger, 'everyone', () => runTask(deps, route, { ...input, reader: { id, name } }));
  return ((await inQueue(deps.ledger, id, read)) as { result: Result }).result;
}
