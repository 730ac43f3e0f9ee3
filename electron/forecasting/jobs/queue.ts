import { setImmediate as nextTick } from 'node:timers/promises';
import type { JobState } from '../../../shared/contract/runs.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Budget } from '../calls/spend.ts';
import { saveBudget } from '../calls/spend.ts';
import { type Claim, type Claimant, claimAttended } from './claim.ts';
import { type Claimed, claimRuns } from './claim-runs.ts';
import { closeRuns } from './jobs.ts';
import type { JobKind } from './kinds.ts';
import { type Lease, takeLease, takeOverJobs } from './leases.ts';
import { perform } from './perform.ts';
import type { EndedCall } from './settle.ts';
import { settle } from './settle.ts';
import type { Work } from './work.ts';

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

interface Worker extends Pick<DrainOptions, 'signal'> {
  deps: Dependencies;
  /** Leases the calls of the jobs that it serves. */
  claim(tx: Transaction, claimant: Claimant): Claimed;
  lease?: Lease;
  flights: Map<Claim, AbortController>;
  ended: EndedCall[];
  oneEnded: PromiseWithResolvers<void>;
}

function launch(worker: Worker, claim: Claim): void {
  const controller = new AbortController();
  worker.flights.set(claim, controller);
  void perform(worker.deps, claim, controller.signal)
    .then((ended) => {
      worker.ended.push(ended);
      worker.flights.delete(claim);
      worker.oneEnded.resolve();
    })
    .catch((error: unknown) => worker.oneEnded.reject(error));
}

/** Commits some steps that have ended and leases more jobs, in one transaction. */
async function pass(worker: Worker): Promise<Claimed> {
  const { deps, signal, ended, flights } = worker;
  const { ledger } = deps;
  const claimant = { deps, worker: () => (worker.lease ??= takeLease(ledger.directory)).worker };
  const claimed = await ledger.write((tx) => {
    for (const call of ended.splice(0, Math.ceil(ended.length * SHARE_PER_PASS))) settle(tx, call);
    takeOverJobs(tx, ledger.directory, worker.lease);
    const leased = signal?.aborted ? { claims: [], hasMore: false } : worker.claim(tx, claimant);
    closeRuns(tx, ledger.now());
    return leased;
  });
  for (const claim of claimed.claims) launch(worker, claim);
  for (const [run, own] of Map.groupBy(flights, ([{ payer }]) => payer.run)) {
    if (!signal?.aborted && !ledger.db.get("SELECT 1 FROM runs WHERE id = ? AND state = 'cancelled'", run)) continue;
    for (const [, controller] of own) controller.abort();
  }
  return { ...claimed, hasMore: claimed.hasMore || flights.size > 0 || ended.length > 0 };
}

/** Calls in flight take real time, so a simulated clock must not be slept on, and run away, while there are any. */
async function rest(worker: Worker, wasCutShort = false): Promise<void> {
  const { deps, signal } = worker;
  // The calls just launched get their turn to go out.
  if (worker.ended.length > 0 || wasCutShort) return nextTick();
  if (worker.flights.size === 0) {
    return deps.clock.sleep(POLL_MS, signal).catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
  }
  const timer = setTimeout(worker.oneEnded.resolve, POLL_MS);
  await worker.oneEnded.promise.finally(() => clearTimeout(timer));
  worker.oneEnded = newWait();
  // A connection is free for the next call only after this turn of the event loop.
  await nextTick();
}

/** A fault in a call surfaces at the next rest, which may be some passes later. */
function newWait(): PromiseWithResolvers<void> {
  const wait = Promise.withResolvers<void>();
  wait.promise.catch(() => {});
  return wait;
}

async function work(deps: Dependencies, claim: Worker['claim'], { signal, onPass }: DrainOptions): Promise<void> {
  const worker: Worker = { deps, claim, signal, flights: new Map(), ended: [], oneEnded: newWait() };
  try {
    for (;;) {
      const { hasMore, wasCutShort } = await pass(worker);
      onPass?.();
      if (!hasMore) return;
      await rest(worker, wasCutShort);
    }
  } finally {
    for (const controller of worker.flights.values()) controller.abort();
    worker.lease?.release();
  }
}

/** Works on the queue until these runs have finished, stopped or nothing left that this process has the key for. */
export function drainRuns(deps: Dependencies, options: DrainOptions = {}): Promise<void> {
  const { runs, kinds = [] } = options;
  const claim: Worker['claim'] = (tx, claimant) => {
    const claimed = claimRuns(tx, { ...claimant, runs, kinds });
    const busy = tx.all<{ run: number }>("SELECT DISTINCT run FROM jobs WHERE state = 'running' AND run IS NOT NULL");
    return { ...claimed, hasMore: claimed.hasMore || busy.some(({ run }) => !runs || runs.includes(run)) };
  };
  return work(deps, claim, options);
}

/** A job that is in no run, because someone is waiting for it. */
interface AttendedJob extends Omit<Work, 'job' | 'payer'> {
  kind: string;
  /** An unfinished job of the same kind, round, model and subject is gone on with. */
  subject: string;
  round?: number;
  budget?: Budget;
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
  const own = { ...job, job: { id, setbacks: 0 }, payer: { run: null, maxUsd: null, budget: budget?.name ?? null } };
  const read = (db: Reader): { state: JobState; error: string | null } =>
    required(db.get('SELECT state, error FROM jobs WHERE id = ?', id), 'job');
  const claim: Worker['claim'] = (tx, claimant) => {
    const claimed = claimAttended(tx, claimant, own);
    return { claims: claimed ? [claimed] : [], hasMore: read(tx).state === 'queued' };
  };
  await work(deps, claim, options);
  const { state, error } = read(deps.ledger.db);
  if (state === 'queued') options.signal?.throwIfAborted();
  return error;
}
