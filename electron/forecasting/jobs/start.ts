import { hash } from 'node:crypto';
import type { RunEstimate, RunSummary } from '../../../shared/contract/runs.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { freshenRound } from '../../questions/venues/refresh.ts';
import { saveBudget } from '../calls/spend.ts';
import { recordBuiltInPrompt } from '../prompts/versions.ts';
import { askedIn, estimateRun, problemsOf } from './estimate.ts';
import { closeRuns, insertJob, JOB_COLUMNS, type JobRow, moveJob, type PlannedJob } from './jobs.ts';
import { eventsOf, type Plan, planRun, type RunOrder, type Spending } from './plan.ts';
import { describeRun } from './report.ts';

/** The cap is no part of it, so that a capped run can go on under a higher one. */
function requestHash({ models, ways }: Plan, { events, rounds, budget }: RunOrder): string {
  const asked = ways.map(({ prompt, mode, arm }) => JSON.stringify([prompt.id, mode, arm]));
  const sets = [models.map(({ id }) => id), asked, events, rounds].map((set) => set?.toSorted());
  return hash('sha256', JSON.stringify([budget?.name, sets]), 'hex');
}

export function findUnfinished(db: Reader, request: string): number | undefined {
  const sql = "SELECT id FROM runs WHERE state IN ('running', 'paused', 'capped') AND request = ?";
  return db.get<{ id: number }>(sql, request)?.id;
}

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
  const plan = planRun(ledger, order);
  const request = requestHash(plan, order);
  if (plan.jobs.length === 0 && findUnfinished(tx, request) === undefined) return undefined;
  const run = openRun(tx, request, order, ledger.now());
  tx.run('UPDATE runs SET stale_at = ? WHERE id = ?', order.staleAt ?? null, run);
  mergeJobs(tx, run, plan.jobs);
  closeRuns(tx, ledger.now());
  return run;
}

/** A new round is a new question, so none is taken for an event that is done with or that the run has begun on. */
async function freshenPrices(deps: Dependencies, plan: Plan, order: RunOrder, signal?: AbortSignal): Promise<string[]> {
  if (order.rounds) return [];
  const { db } = deps.ledger;
  const run = findUnfinished(db, requestHash(plan, order)) ?? null;
  const sql = 'SELECT event FROM jobs WHERE id IN (SELECT job FROM calls WHERE run = ?)';
  const begun = new Set(db.all<{ event: number }>(sql, run).map(({ event }) => event));
  const planned = new Set(plan.jobs.map(({ event }) => event));
  const warnings: string[] = [];
  for (const event of eventsOf(db, order)) {
    const isWanted = order.events !== undefined || planned.has(event.seq);
    if (!isWanted || begun.has(event.seq) || !isOpenAt(event, deps.ledger.now())) continue;
    const { warning } = await freshenRound(deps, event.key, signal);
    if (warning) warnings.push(warning);
  }
  return warnings;
}

export function refuse(problems: string[]): void {
  if (problems.length > 0) throw new UserError(problems.join(' '));
}

/** Queues a run, or continues the unfinished one that the same order began. A worker makes the calls. */
export async function startRun(
  deps: Dependencies,
  order: RunOrder,
  signal?: AbortSignal,
  estimateOf: () => RunEstimate | Promise<RunEstimate> = () => estimateRun(deps, order),
): Promise<{ run: RunSummary | null; estimate: RunEstimate }> {
  const { ledger } = deps;
  const plan = ledger.read(() => planRun(ledger, order));
  refuse(problemsOf(deps, askedIn(plan), order));
  const warnings = await freshenPrices(deps, plan, order, signal);
  const estimate = await estimateOf();
  estimate.warnings.unshift(...warnings);
  refuse(estimate.problems);
  const run = await ledger.write((tx) => queueRun(ledger, tx, order));
  return { run: run === undefined ? null : describeRun(deps, run), estimate };
}
