import type { RunEstimate, RunSummary } from '../../../shared/contract/runs.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { heavy } from '../../platform/routes.ts';
import { saveBudget } from '../calls/spend.ts';
import { closeRuns, insertJob, JOB_COLUMNS, type JobRow, moveJob, type PlannedJob } from '../jobs/jobs.ts';
import { recordBuiltInPrompt, recordPrompt } from '../prompts/versions.ts';
import type { RunSize } from './estimate.ts';
import { estimateRun, sizeRun } from './estimate.ts';
import { freshen, fresheningNotes } from './freshen.ts';
import { findUnfinished, planRun, type RunOrder, requestOf, type Spending } from './plan.ts';
import { describeRun } from './report.ts';

function jobKey({ forecaster, mode, round, isLive, armName }: PlannedJob): string {
  return `${forecaster} ${mode} ${round} ${isLive} ${armName}`;
}

/** A job that the run already has keeps its context, and one that the run gains is given its round's. */
function mergeJobs(tx: Transaction, run: number, planned: PlannedJob[]): void {
  const known = tx.all<JobRow & { state: string }>(`SELECT ${JOB_COLUMNS}, state FROM jobs WHERE run = ?`, run);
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

/** The request's unfinished run or a new one, running under this order's cap. */
export function openRun(tx: Transaction, request: string, order: Spending, now: number): number {
  const { title = null, study = null, budget, maxCostUsd = null } = order;
  if (budget) saveBudget(tx, budget);
  const sql =
    "INSERT INTO runs (request, title, study, state, budget, started_at) VALUES (?, ?, ?, 'running', ?, ?) RETURNING id";
  const run =
    findUnfinished(tx, request) ??
    required(tx.get<{ id: number }>(sql, request, title, study, budget?.name ?? null, now), 'run').id;
  tx.run("UPDATE runs SET state = 'running', note = NULL, max_usd = ? WHERE id = ?", maxCostUsd, run);
  return run;
}

/** `startRun` within the caller's transaction, and with no check: a job whose key is missing waits for a process that has it. */
export function queueRun(ledger: Ledger, tx: Transaction, order: RunOrder): number | undefined {
  recordBuiltInPrompt(tx);
  const plan = planRun(ledger, order, (prompt) => recordPrompt(tx, prompt));
  const request = requestOf(plan, order);
  if (plan.jobs.length === 0 && findUnfinished(tx, request) === undefined) return undefined;
  const run = openRun(tx, request, order, ledger.now());
  tx.run('UPDATE runs SET stale_at = ? WHERE id = ?', order.staleAt ?? null, run);
  mergeJobs(tx, run, plan.jobs);
  closeRuns(tx, ledger.now());
  return run;
}

export function refuse(problems: string[]): void {
  if (problems.length > 0) throw new UserError(problems.join(' '));
}

/** The work of starting a run that reads or writes every job, which the window leaves to a worker. */
export const RUN_STEPS = {
  size: heavy(async () => sizeRun),
  queue: heavy(async () => writeRun),
};

function writeRun({ ledger }: Dependencies, order: RunOrder): Promise<number | undefined> {
  return ledger.write((tx) => queueRun(ledger, tx, order), { isBulk: true });
}

export interface RunSteps {
  size(order: RunOrder): Promise<RunSize>;
  queue(order: RunOrder): Promise<number | undefined>;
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
  refuse(estimateRun(deps, order, size).problems);
  const warnings = await freshen(deps, size.freshening, signal);
  const estimate = estimateRun(
    deps,
    order,
    prices.length + contexts.length > 0 ? await steps.size({ ...order, isFresh: true }) : size,
  );
  estimate.warnings.unshift(...fresheningNotes(deps.ledger.db, size.freshening), ...warnings);
  refuse(estimate.problems);
  const run = await steps.queue(order);
  return { run: run === undefined ? null : describeRun(deps, run), estimate };
}
