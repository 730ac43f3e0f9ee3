import type { RunEstimate, RunSummary } from '../../../shared/contract/runs.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Model } from '../calls/model.ts';
import { getPromptedModel } from '../forecasters/configured.ts';
import { closeRuns, type InquiryRow, JOB_COLUMNS, moveJob } from '../jobs/jobs.ts';
import type { JobKind } from '../jobs/kinds.ts';
import { estimateTokens } from '../prompts/fit.ts';
import { capWarnings, costBetween, problemsOf, sumOf, totalsOf } from './estimate.ts';
import { findUnfinished, type Spending } from './plan.ts';
import { describeRun } from './report.ts';
import { openRun, refuse } from './start.ts';

export interface InquiryJob {
  /** The name of a configured model. */
  forecaster: string;
  /** What its kind's `prepare` is given. */
  subject: string;
  /** What the Runs screen calls it. */
  title: string;
  /** The seq of its event, if it has one. */
  event?: number;
}

export interface InquiryOrder extends Spending {
  kind: JobKind;
  /** An order with the same kind and key continues the unfinished run. */
  key: string;
  title: string;
  /** All of them: those that `prepare` skips are counted as answered, and not queued. */
  jobs: InquiryJob[];
}

interface Planned extends InquiryJob {
  model: Model;
  /** Null for one that cannot be sent. It is queued all the same, to fail where the user sees why. */
  size: Parameters<typeof costBetween>[1] | null;
}

function planOne(ledger: Ledger, kind: JobKind, job: InquiryJob, model: Model): Planned[] {
  try {
    const task = kind.prepare(ledger.db, { subject: job.subject, model }, ledger.now());
    if ('skip' in task) return [];
    const first = task.next([]);
    if (!('call' in first && 'messages' in first.call)) return [{ ...job, model, size: null }];
    const prompt = estimateTokens(first.call.messages.map(({ content }) => content).join(''));
    return [{ ...job, model, size: { prompt, answer: kind.answerTokens, limit: first.call.maxOutputTokens } }];
  } catch (error) {
    if (error instanceof UserError) return [{ ...job, model, size: null }];
    throw error;
  }
}

function planInquiries(ledger: Ledger, { kind, jobs }: InquiryOrder): { models: Model[]; planned: Planned[] } {
  const models = [...new Set(jobs.map(({ forecaster }) => forecaster))].map((name) => getPromptedModel(ledger, name));
  const planned = jobs.flatMap((job) =>
    models.filter(({ name }) => name === job.forecaster).flatMap((model) => planOne(ledger, kind, job, model)),
  );
  return { models, planned };
}

/** Writes nothing and calls nobody. Its `forecasts` are the jobs still to do. */
export function estimateInquiries(deps: Dependencies, order: InquiryOrder): RunEstimate {
  const { models, planned } = deps.ledger.read(() => planInquiries(deps.ledger, order));
  const forecasters = models.map(({ name, options: { price } }) => {
    const own = planned.filter(({ forecaster }) => forecaster === name);
    return {
      name,
      forecasts: own.length,
      calls: own.length,
      alreadyAnswered: order.jobs.filter(({ forecaster }) => forecaster === name).length - own.length,
      costUsd: sumOf(own.flatMap(({ size }) => (size ? [price && costBetween(price, size)] : []))),
    };
  });
  const totals = totalsOf(forecasters);
  const asked = models.filter((model) => planned.some((job) => job.model === model));
  return {
    ...totals,
    events: new Set(planned.flatMap(({ event }) => event ?? [])).size,
    rounds: 0,
    skipped: [],
    prompt: order.kind.name,
    warnings: capWarnings(order, totals.costUsd),
    problems: problemsOf(deps, asked, order),
  };
}

function mergeInquiries(tx: Transaction, run: number, kind: JobKind, planned: Planned[]): void {
  const rows = tx.all<InquiryRow & { state: string }>(`SELECT ${JOB_COLUMNS}, state FROM jobs WHERE run = ?`, run);
  const known = new Map(rows.map((job) => [`${job.forecaster} ${job.subject}`, job]));
  for (const { model, subject, title, event = null } of planned) {
    const same = known.get(`${model.seq} ${subject}`);
    const sql = 'INSERT INTO jobs (run, forecaster, kind, subject, title, event) VALUES (?, ?, ?, ?, ?, ?)';
    if (!same) tx.run(sql, run, model.seq, kind.name, subject, title, event);
    else if (same.state !== 'queued' && same.state !== 'running') moveJob(tx, same.id, { state: 'queued' });
  }
}

/** Queues a run, or continues the unfinished one with the same key. The run is null if nothing is left to ask. */
export async function startInquiries(
  deps: Dependencies,
  order: InquiryOrder,
): Promise<{ run: RunSummary | null; estimate: RunEstimate }> {
  const { ledger } = deps;
  const estimate = estimateInquiries(deps, order);
  refuse(estimate.problems);
  const request = `${order.kind.name} ${order.key}`;
  const id = await ledger.write((tx) => {
    const { planned } = planInquiries(ledger, order);
    if (planned.length === 0 && findUnfinished(tx, request) === undefined) return undefined;
    const run = openRun(tx, request, order, ledger.now());
    mergeInquiries(tx, run, order.kind, planned);
    closeRuns(tx, ledger.now());
    return run;
  });
  return { run: id === undefined ? null : describeRun(deps, id), estimate };
}
