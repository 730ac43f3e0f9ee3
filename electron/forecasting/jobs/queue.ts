import { setImmediate as nextTick } from 'node:timers/promises';
import type { Job } from '../../../shared/contract/runs.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { memoized } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Budget, saveBudget } from '../calls/spend.ts';
import { hasSession } from '../forecasters/forecaster.ts';
import type { Joined } from './batch-work.ts';
import { type Batch, closeBatches, undoBatch } from './batches.ts';
import { type Claimant, type Claimed, claimAttended, claimRuns } from './claim.ts';
import { lossOf, stallInWords } from './faults.ts';
import { closeRuns, moveJob } from './jobs.ts';
import { type Lease, takeLease, takeOverJobs } from './leases.ts';
import { perform, timed } from './perform.ts';
import { settle } from './settle.ts';
import type { Claim, Work } from './steps.ts';

/** How soon a worker notices what another process, or the user, has changed. */
export const POLL_MS = 250;

/**
 * If every waiting reply were settled before the next call went out, calls would travel as one convoy, each waiting on
 * the work of all the others. Settling a share spreads them out, and a backlog on a slow disk still shares commits.
 */
const SHARE_PER_PASS = 1 / 8;

export interface DrainOptions extends Pick<Claimant, 'runs' | 'kinds'> {
  /** Drops the calls in flight, queues their jobs again and returns. */
  signal?: AbortSignal;
  /** With this, `signal` only ends the sending of calls, and those in flight are waited for until this aborts. */
  dropCalls?: AbortSignal;
  /** Called after each pass over the queue. */
  onPass?: () => void;
  /** Told once when replies cannot be stored. It then keeps them and tries on, where it would otherwise give up. */
  onStall?: (message: string) => void;
  /** The name of its lease, a UUID. */
  worker?: string;
}

/** A write that waits for a pass. */
interface Due {
  store(tx: Transaction): void;
  onStored?(): void;
}

/** A fault in a call surfaces at the next rest, which may be some passes later. */
function newWait(): PromiseWithResolvers<void> {
  const wait = Promise.withResolvers<void>();
  wait.promise.catch(() => {});
  return wait;
}

/** Each pass commits some steps that have ended and leases more jobs, in one transaction. */
async function work(deps: Dependencies, claimJobs: typeof claimRuns, options: DrainOptions): Promise<void> {
  const { ledger, clock } = deps;
  const { signal, dropCalls = signal, onPass, onStall } = options;
  const running = new Map<Claim, AbortController>();
  const joined = new Map<number, Joined[]>();
  const tending = new Set<AbortController>();
  const ended: Due[] = [];
  let oneEnded = newWait();
  let lease: Lease | undefined;
  let failedPasses = 0;
  const claimant: Claimant = {
    ...options,
    deps,
    worker: () => (lease ??= takeLease(ledger.directory, options.worker)).worker,
    held: () => lease?.worker ?? null,
  };

  /** An outside agent's own calls are booked and recorded in the same passes as any other. */
  function commit<Result>(write: (tx: Transaction) => Result): Promise<Result> {
    return new Promise((resolve) => {
      let result: Result;
      ended.push({ store: (tx) => void (result = write(tx)), onStored: () => resolve(result) });
      oneEnded.resolve();
    });
  }

  async function launch(claim: Claim): Promise<void> {
    const stop = new AbortController();
    running.set(claim, stop);
    const call =
      hasSession(claim.request) && !claim.denial
        ? await (await import('./hosted.ts')).performHosted(deps, claim, commit, stop.signal)
        : await timed(deps, claim, stop.signal, () => perform(deps, claim, stop.signal));
    ended.push({ store: (tx) => moveJob(tx, claim.job.id, settle(tx, call)) });
    running.delete(claim);
    oneEnded.resolve();
  }

  function join(batch: number, { job, request }: Claim): void {
    if ('call' in request && 'messages' in request.call)
      memoized(joined, batch, () => []).push({ job: job.id, call: request.call });
  }

  async function tend(batch: Batch): Promise<void> {
    const stop = new AbortController();
    const calls = joined.get(batch.id) ?? [];
    joined.delete(batch.id);
    tending.add(stop);
    await (await import('./batch-work.ts')).tendBatch(claimant, commit, batch, calls, stop.signal);
    tending.delete(stop);
    oneEnded.resolve();
  }

  function pass(tx: Transaction, due: Due[]): Claimed {
    for (const one of due) one.store(tx);
    takeOverJobs(tx, ledger.directory, lease);
    if (signal?.aborted) for (const { id } of closeBatches(tx, claimant.held(), [])) undoBatch(tx, id);
    const mayClaim = !signal?.aborted && failedPasses === 0;
    const claimed = mayClaim ? claimJobs(tx, claimant) : { claims: [], hasMore: !signal?.aborted };
    closeRuns(tx, ledger.now());
    return claimed;
  }

  /** A reply is paid for, so it is let go of only once it is committed. After a failure, storing comes before claiming. */
  async function commitPass(): Promise<Claimed> {
    const due = ended.slice(0, Math.ceil(ended.length * SHARE_PER_PASS));
    try {
      const claimed = await ledger.write((tx) => pass(tx, due));
      for (const one of ended.splice(0, due.length)) one.onStored?.();
      failedPasses = 0;
      return claimed;
    } catch (error) {
      const unstored = running.size + ended.length;
      if (unstored === 0) throw error;
      if (++failedPasses > 1 && (signal?.aborted || !onStall)) throw lossOf(error, unstored);
      if (failedPasses === 2) onStall?.(stallInWords(error));
      return { claims: [], hasMore: true };
    }
  }

  /** Calls in flight take real time, so a simulated clock must not be slept on, and run away, while there are any. */
  async function rest(): Promise<void> {
    if (running.size + tending.size === 0) {
      return clock.sleep(POLL_MS, signal).catch((error: unknown) => {
        if (!signal?.aborted) throw error;
      });
    }
    const timer = setTimeout(oneEnded.resolve, POLL_MS);
    await oneEnded.promise.finally(() => clearTimeout(timer));
    oneEnded = newWait();
    // A connection is free for the next call only after this turn of the event loop.
    await nextTick();
  }

  try {
    for (;;) {
      const { claims, batches = [], hasMore, wasCutShort, needsTools } = await commitPass();
      if (needsTools) claimant.toolsFor = (await nextTick().then(() => import('../tools/index.ts'))).toolsFor;
      for (const claim of claims) {
        if (claim.batch === undefined) launch(claim).catch((error: unknown) => oneEnded.reject(error));
        else join(claim.batch, claim);
      }
      for (const batch of batches) tend(batch).catch((error: unknown) => oneEnded.reject(error));
      if (signal?.aborted) for (const stop of tending) stop.abort();
      for (const [run, own] of Map.groupBy(running, ([{ payer }]) => payer.run)) {
        const isOver =
          dropCalls?.aborted || ledger.db.get("SELECT 1 FROM runs WHERE id = ? AND state = 'cancelled'", run);
        if (isOver) for (const [, stop] of own) stop.abort();
      }
      onPass?.();
      if (!hasMore && running.size + tending.size + ended.length === 0) return;
      // With work at hand it only gives the calls just launched their turn to go out.
      await ((ended.length > 0 && failedPasses < 2) || wasCutShort ? nextTick() : rest());
    }
  } finally {
    for (const stop of [...running.values(), ...tending]) stop.abort();
    lease?.release();
  }
}

/** Works on the queue until these runs have finished, stopped or nothing left that this process has the key for. */
export function drainRuns(deps: Dependencies, options: DrainOptions = {}): Promise<void> {
  return work(deps, claimRuns, options);
}

/** A job that is in no run, because someone is waiting for it. */
interface AttendedJob extends Omit<Work, 'job' | 'payer'> {
  kind: string;
  /** An unfinished job of the same kind, round, model and subject is gone on with. */
  subject: string;
  round?: number;
  budget?: Budget;
  maxCostUsd?: number | null;
}

/**
 * Takes one job through the queue, in this process, and returns its error or null. No other process takes it up: after
 * a kill nothing is spent until it is asked for again.
 */
export async function runJob(
  deps: Dependencies,
  job: AttendedJob,
  options: Pick<DrainOptions, 'signal' | 'onPass'> = {},
): Promise<string | null> {
  const { kind, subject, round = null, model, budget } = job;
  const id = await deps.ledger.write((tx) => {
    if (budget) saveBudget(tx, budget);
    const sql =
      'INSERT INTO jobs (kind, subject, round, forecaster) VALUES (?, ?, ?, (SELECT seq FROM entries WHERE id = ?)) RETURNING id';
    return required(tx.get<{ id: number }>(sql, kind, subject, round, model?.id ?? null), 'job').id;
  });
  const payer = { run: null, maxUsd: job.maxCostUsd ?? null, budget: budget?.name ?? null };
  await work(deps, (tx, claimant) => claimAttended(tx, claimant, id, { ...job, payer }), options);
  const sql = 'SELECT state, error FROM jobs WHERE id = ?';
  const { state, error } = required(deps.ledger.db.get<Pick<Job, 'state' | 'error'>>(sql, id), 'job');
  if (state === 'queued') options.signal?.throwIfAborted();
  return error;
}
