import { setImmediate as nextTick } from 'node:timers/promises';
import type { Job } from '../../../shared/contract/runs.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { sendCall } from '../calls/send.ts';
import { type Budget, saveBudget } from '../calls/spend.ts';
import { isModelStep, type Step } from '../forecasters/forecaster.ts';
import { modelKey } from '../forecasters/keys.ts';
import { type Claimant, claimAttended, type Claimed, claimRuns } from './claim.ts';
import { closeRuns, moveJob } from './jobs.ts';
import { type Lease, takeLease, takeOverJobs } from './leases.ts';
import { settle } from './settle.ts';
import type { Claim, EndedCall, Work } from './steps.ts';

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
  /** Called after each pass over the queue. */
  onPass?: () => void;
}

/** Makes a claim's one call. A failure is a result, to be recorded like any other. */
async function perform(deps: Dependencies, claim: Claim, signal: AbortSignal): Promise<Step> {
  const { request, denial } = claim;
  if ('tool' in request) {
    // Most runs call no tool, and so need not load the search back ends.
    const { callTool } = await import('../tools/index.ts');
    return callTool({ ...required(claim.task.scope, 'tool scope'), deps, signal }, request);
  }
  if (denial)
    return { request: '', wasCutOff: false, failure: { kind: 'denied', message: denial, mayBeBilled: false } };
  const model = required(claim.model, 'model');
  return sendCall(deps, model, model.key ?? modelKey(deps, model)?.key, request.call, signal);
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
  const { signal, onPass } = options;
  const running = new Map<Claim, AbortController>();
  const ended: EndedCall[] = [];
  let oneEnded = newWait();
  let lease: Lease | undefined;
  const claimant = { ...options, deps, worker: () => (lease ??= takeLease(ledger.directory)).worker };

  async function launch(claim: Claim): Promise<void> {
    const stop = new AbortController();
    running.set(claim, stop);
    const startedAt = performance.now();
    const step = await perform(deps, claim, stop.signal);
    const wasStopped = isModelStep(step) ? step.failure?.kind === 'stopped' : stop.signal.aborted && !!step.error;
    const latencyMs = Math.round(performance.now() - startedAt);
    ended.push({ claim, step, wasStopped, latencyMs, written: ledger.stamp(), endedAt: clock.now() });
    running.delete(claim);
    oneEnded.resolve();
  }

  function pass(tx: Transaction): Claimed {
    const due = ended.splice(0, Math.ceil(ended.length * SHARE_PER_PASS));
    for (const call of due) moveJob(tx, call.claim.job.id, settle(tx, call));
    takeOverJobs(tx, ledger.directory, lease);
    const claimed = signal?.aborted ? { claims: [], hasMore: false } : claimJobs(tx, claimant);
    closeRuns(tx, ledger.now());
    return claimed;
  }

  /** Calls in flight take real time, so a simulated clock must not be slept on, and run away, while there are any. */
  async function rest(): Promise<void> {
    if (running.size === 0) {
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
      const { claims, hasMore, wasCutShort } = await ledger.write(pass);
      for (const claim of claims) launch(claim).catch((error: unknown) => oneEnded.reject(error));
      for (const [run, own] of Map.groupBy(running, ([{ payer }]) => payer.run)) {
        const isOver = signal?.aborted || ledger.db.get("SELECT 1 FROM runs WHERE id = ? AND state = 'cancelled'", run);
        if (isOver) for (const [, stop] of own) stop.abort();
      }
      onPass?.();
      if (!hasMore && running.size + ended.length === 0) return;
      // With work at hand it only gives the calls just launched their turn to go out.
      await (ended.length > 0 || wasCutShort ? nextTick() : rest());
    }
  } finally {
    for (const stop of running.values()) stop.abort();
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
  const payer = { run: null, maxUsd: null, budget: budget?.name ?? null };
  await work(deps, (tx, claimant) => claimAttended(tx, claimant, id, { ...job, payer }), options);
  const sql = 'SELECT state, error FROM jobs WHERE id = ?';
  const { state, error } = required(deps.ledger.db.get<Pick<Job, 'state' | 'error'>>(sql, id), 'job');
  if (state === 'queued') options.signal?.throwIfAborted();
  return error;
}
