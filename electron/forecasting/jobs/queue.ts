import { setImmediate as nextTick } from 'node:timers/promises';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { sendCall } from '../calls/send.ts';
import { type Claim, claimJobs } from './claim.ts';
import { closeRuns } from './jobs.ts';
import type { JobKind } from './kinds.ts';
import { type Lease, takeLease, takeOverJobs } from './leases.ts';
import { getRun } from './report.ts';
import { type Landing, settle } from './settle.ts';

/** How soon a worker notices what another process, or the user, has changed. */
export const POLL_MS = 250;

/**
 * If every waiting reply were settled before the next call went out, calls would travel as one convoy, each waiting on
 * the work of all the others. Settling a share spreads them out, and a backlog on a slow disk still shares commits.
 */
const SHARE_PER_PASS = 1 / 8;

export interface DrainOptions {
  /** Every run if absent. */
  runs?: number[];
  /** Jobs of a kind that is not here are left to another worker. Forecasts need none. */
  kinds?: readonly JobKind[];
  /** Drops the calls in flight, queues their jobs again and returns. */
  signal?: AbortSignal;
  /** Called after each pass over the queue. */
  onPass?: () => void;
}

interface Worker {
  deps: Dependencies;
  runs: number[] | undefined;
  kinds: readonly JobKind[];
  lease?: Lease;
  flights: Map<Claim, AbortController>;
  landings: Landing[];
  landed: PromiseWithResolvers<void>;
}

function launch(worker: Worker, claim: Claim): void {
  const controller = new AbortController();
  worker.flights.set(claim, controller);
  void sendCall(worker.deps, claim.model, claim.key, claim.step.call, controller.signal)
    .then((exchange) => {
      const { ledger, clock } = worker.deps;
      worker.landings.push({ claim, exchange, written: ledger.stamp(), landedAt: clock.now() });
      worker.flights.delete(claim);
      worker.landed.resolve();
    })
    .catch(worker.landed.reject);
}

function anyRunning(db: Reader, runs: number[] | undefined): boolean {
  const busy = db.all<{ run: number }>("SELECT DISTINCT run FROM jobs WHERE state = 'running'");
  return busy.some(({ run }) => !runs || runs.includes(run));
}

/** Commits some replies that have come and leases more jobs, in one transaction. Says whether work is left. */
async function pass(worker: Worker, signal: AbortSignal | undefined): Promise<boolean> {
  const { deps, runs, kinds, landings, flights } = worker;
  const { ledger } = deps;
  const { claims, hasMore } = await ledger.write((tx) => {
    for (const landing of landings.splice(0, Math.ceil(landings.length * SHARE_PER_PASS))) settle(tx, landing);
    takeOverJobs(tx, ledger.directory, worker.lease);
    const leased = signal?.aborted
      ? { claims: [], hasMore: false }
      : claimJobs(tx, { deps, runs, kinds, worker: () => (worker.lease ??= takeLease(ledger.directory)).worker });
    closeRuns(tx, ledger.now());
    return { ...leased, hasMore: leased.hasMore || (!signal?.aborted && anyRunning(tx, runs)) };
  });
  for (const claim of claims) launch(worker, claim);
  for (const [run, own] of Map.groupBy(flights, ([{ job }]) => job.run)) {
    if (!signal?.aborted && getRun(ledger.db, run).state !== 'cancelled') continue;
    for (const [, controller] of own) controller.abort();
  }
  return hasMore || flights.size > 0 || landings.length > 0;
}

/** Calls in flight take real time, so a simulated clock must not be slept on, and run away, while there are any. */
async function rest(worker: Worker, signal: AbortSignal | undefined): Promise<void> {
  // The calls just launched get their turn to go out.
  if (worker.landings.length > 0) return nextTick();
  if (worker.flights.size === 0) {
    return worker.deps.clock.sleep(POLL_MS, signal).catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
  }
  const timer = setTimeout(worker.landed.resolve, POLL_MS);
  await worker.landed.promise.finally(() => clearTimeout(timer));
  worker.landed = Promise.withResolvers();
  // A connection is free for the next call only after this turn of the event loop.
  await nextTick();
}

/** Works on the queue until these runs have finished, stopped or nothing left that this process has the key for. */
export async function drainRuns(deps: Dependencies, options: DrainOptions = {}): Promise<void> {
  const { runs, kinds = [], signal, onPass } = options;
  const worker: Worker = { deps, runs, kinds, flights: new Map(), landings: [], landed: Promise.withResolvers() };
  try {
    for (let hasMore = true; hasMore; ) {
      hasMore = await pass(worker, signal);
      onPass?.();
      if (hasMore) await rest(worker, signal);
    }
  } finally {
    worker.landed.promise.catch(() => {});
    for (const controller of worker.flights.values()) controller.abort();
    worker.lease?.release();
  }
}
