import type { RunEstimate, RunSummary } from '../../../shared/contract/runs.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Heavy, heavy } from '../../platform/routes.ts';
import { saveBudget } from '../calls/spend.ts';
import { closeRuns, insertJob, JOB_COLUMNS, moveJob, type NewJob } from '../jobs/jobs.ts';
import type { JobKind } from '../jobs/kinds.ts';
import { builtInPrompt, recordPrompt } from '../prompts/versions.ts';
import { estimateRun, type RunSize, sizeRun } from './estimate.ts';
import { freshen, fresheningNotes } from './freshen.ts';
import { findUnfinished, planRun, requestOf, type RunOrder } from './plan.ts';
import { describeRun } from './report.ts';

function jobKey({ forecaster, mode, round, isLive, armName, subject }: NewJob): string {
  return [forecaster, mode, round, isLive, armName, subject].join(' ');
}

/** A job that the run already has keeps its context, and one that the run gains is given its round's. */
function mergeJobs(tx: Transaction, run: number, planned: NewJob[]): void {
  const sql = `SELECT ${JOB_COLUMNS}, state FROM jobs WHERE run = ?`;
  const known = tx.all<NewJob & { id: number; state: string }>(sql, run);
  const byKey = new Map(known.map((job) => [jobKey(job), job]));
  const byRound = new Map(known.map((job) => [`${job.round} ${job.mode}`, job]));
  for (const job of planned) {
    const same = byKey.get(jobKey(job));
    const { context, roundEntry } = byRound.get(`${job.round} ${job.mode}`) ?? job;
    if (!same) insertJob(tx, run, { ...job, context, roundEntry });
    else if (same.state !== 'queued' && same.state !== 'running') moveJob(tx, same.id, { state: 'queued' });
  }
  const wanted = new Set(planned.map(jobKey));
  for (const { id } of known.filter((job) => job.state === 'queued' && !wanted.has(jobKey(job)))) {
    moveJob(tx, id, { state: 'skipped', error: 'It was answered, closed or overtaken by a newer round meanwhile' });
  }
}

/** `startRun` within the caller's transaction, and with no check: a job whose key is missing waits for a process that has it. */
export function queueRun(
  ledger: Ledger,
  tx: Transaction,
  order: RunOrder,
  kinds?: readonly JobKind[],
): number | undefined {
  const { title = null, study = null, budget, maxCostUsd = null, staleAt = null } = order;
  if (!order.subjects) recordPrompt(tx, builtInPrompt(tx));
  const plan = planRun(ledger, order, kinds, tx);
  const jobs = [...plan.jobs, ...plan.others];
  const request = requestOf(plan, order);
  const unfinished = findUnfinished(tx, request);
  if (jobs.length === 0 && unfinished === undefined) return undefined;
  if (budget) saveBudget(tx, budget);
  const sql = `INSERT INTO runs (request, title, study, state, budget, started_at) VALUES (?, ?, ?, 'running', ?, ?)
    RETURNING id`;
  const values = [request, title, study, budget?.name ?? null, ledger.now()];
  const run = unfinished ?? required(tx.get<{ id: number }>(sql, ...values), 'run').id;
  tx.run(
    "UPDATE runs SET state = 'running', note = NULL, max_usd = ?, stale_at = ? WHERE id = ?",
    maxCostUsd,
    staleAt,
    run,
  );
  mergeJobs(tx, run, jobs);
  closeRuns(tx, ledger.now());
  return run;
}

export interface RunSteps {
  size(order: RunOrder): Promise<RunSize>;
  queue(order: RunOrder): Promise<number | undefined>;
}

/** The work of starting a run that reads or writes every job, which the window leaves to a worker. */
export function runSteps(kinds?: readonly JobKind[]): {
  size: Heavy<RunOrder, RunSize>;
  queue: Heavy<RunOrder, number | undefined>;
} {
  return {
    size: heavy(async () => (deps, order) => sizeRun(deps, order, kinds)),
    queue: heavy(
      async () => (deps, order) => deps.ledger.write((tx) => queueRun(deps.ledger, tx, order, kinds), { isBulk: true }),
    ),
  };
}

function refuse({ problems }: RunEstimate): void {
  if (problems.length > 0) throw new UserError(problems.join(' '));
}

/** Queues a run, or continues the unfinished one that the same order began. A worker makes the calls. */
export async function startRun(
  deps: Dependencies,
  order: RunOrder,
  steps: RunSteps,
  signal?: AbortSignal,
): Promise<{ run: RunSummary | null; estimate: RunEstimate }> {
  const size = await steps.size(order);
  const { prices, contexts } = size.freshening;
  refuse(estimateRun(deps, order, size));
  const warnings = await freshen(deps, size.freshening, signal);
  const fresh = prices.length + contexts.length > 0 ? await steps.size({ ...order, isFresh: true }) : size;
  const estimate = estimateRun(deps, order, fresh);
  estimate.warnings.unshift(...fresheningNotes(deps.ledger.db, size.freshening), ...warnings);
  refuse(estimate);
  const run = await steps.queue(order);
  return { run: run === undefined ? null : describeRun(deps, run), estimate };
}
