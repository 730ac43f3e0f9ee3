import type { Price } from '../../../shared/contract/forecasters.ts';
import type { RunEstimate } from '../../../shared/contract/runs.ts';
import { showsSources } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { countOf, formatUsd } from '../../../shared/model/format.ts';
import { DAY, toMillis } from '../../../shared/model/time.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { costOf } from '../calls/cost.ts';
import { unknownPrice } from '../calls/spend.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import { missingKey } from '../forecasters/keys.ts';
import type { Model } from '../forecasters/model.ts';
import { type Brief, readBrief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE } from '../prompts/built-in.ts';
import { answerTokens, fitPrompt, replyLimit } from '../prompts/fit.ts';
import { type PlannedJob, readDialogue } from './jobs.ts';
import { type Plan, planRun, type RunOrder, type Spending, usesPrompt } from './plan.ts';

type Workload = RunEstimate['forecasters'][number];
type CostRange = NonNullable<Workload['costUsd']>;

const NOTHING: CostRange = { low: 0, high: 0 };
/** How far a real tokenizer may fall from the estimate, either way. */
const TOKEN_SPREAD = 1.5;

export function sumOf(ranges: (CostRange | null)[]): CostRange | null {
  return ranges.reduce(
    (sum, range) => sum && range && { low: sum.low + range.low, high: sum.high + range.high },
    NOTHING,
  );
}

/** What one call may cost, from its sizes in tokens. */
export function costBetween(price: Price, tokens: { prompt: number; answer: number; limit: number }): CostRange {
  const { prompt, answer, limit } = tokens;
  return {
    low: costOf(price, prompt / TOKEN_SPREAD, Math.min(limit, answer / 2)),
    high: costOf(price, prompt * TOKEN_SPREAD, limit),
  };
}

function costRange(briefOf: () => Brief, plan: Plan, model: Model, job: PlannedJob, calls: number): CostRange | null {
  const { price } = model.options;
  if (!price) return null;
  if (costOf(price, 1, 1) === 0) return NOTHING;
  const brief = briefOf();
  const limit = replyLimit(model.settings, brief);
  // An agent may turn out to take one market at a time.
  const mostCalls = usesPrompt(model) || brief.markets.length === 1 ? calls : calls * (brief.markets.length + 1);
  try {
    const way = usesPrompt(model) ? plan.ways.find(({ arm }) => (arm?.name ?? null) === job.armName) : undefined;
    const { tokens } = fitPrompt(way?.prompt.template ?? BUILT_IN_TEMPLATE, brief, model.settings);
    const { low, high } = costBetween(price, { prompt: tokens, answer: answerTokens(brief), limit });
    return { low: calls * low, high: mostCalls * high };
  } catch (error) {
    // A question that cannot fit is never sent.
    if (error instanceof UserError) return NOTHING;
    throw error;
  }
}

/** Jobs come round by round, so what a round shows is read once for all of its forecasters. */
function workloadsOf(db: Reader, plan: Plan): Workload[] {
  let last: { key: string; brief: Brief } | undefined;
  const briefFor = (job: PlannedJob): Brief => {
    const key = `${job.roundEntry} ${job.context} ${job.mode} ${job.form}`;
    if (last?.key !== key) last = { key, brief: readBrief(db, job) };
    return last.brief;
  };
  const sized = plan.jobs.map((job) => {
    const model = required(
      plan.models.find(({ seq }) => seq === job.forecaster),
      'forecaster',
    );
    const calls = (job.samples ?? model.settings.samples ?? 1) - readDialogue(db, job).members.length;
    return { model, calls, cost: costRange(() => briefFor(job), plan, model, job, calls) };
  });
  return plan.models.map((model) => {
    const own = sized.filter((one) => one.model === model);
    return {
      name: model.name,
      forecasts: own.length,
      calls: own.reduce((sum, { calls }) => sum + calls, 0),
      alreadyAnswered: plan.answered.get(model.seq) ?? 0,
      costUsd: sumOf(own.map(({ cost }) => cost)),
    };
  });
}

function countRounds(jobs: PlannedJob[]): number {
  return new Set(jobs.map(({ round }) => round)).size;
}

/** The rounds taken before the end of the model's cutoff day, or at an unknown time. */
function roundsBefore(db: Reader, cutoff: string, jobs: PlannedJob[]): number {
  const end = (toMillis(cutoff) ?? 0) + DAY - 1;
  return countRounds(jobs.filter(({ round }) => (getRound(db, round).takenAt ?? -Infinity) < end));
}

function leakOf(db: Reader, model: Model, backtests: PlannedJob[]): string | null {
  const { name, settings } = model;
  if (!usesPrompt(model)) return `"${name}" may search the web, so its backtests may leak outcomes.`;
  if (!settings.cutoff) return `"${name}" has no cutoff date, so its backtests are flagged.`;
  const early = roundsBefore(db, settings.cutoff, backtests);
  if (early === 0) return null;
  return `"${name}" may remember the outcome in ${countOf(early, 'round')} from before its cutoff, or undated.`;
}

function warningsOf(db: Reader, { jobs, models }: Plan): string[] {
  const warnings: string[] = [];
  const bare = countRounds(jobs.filter(({ mode, context }) => showsSources(mode) && context === null));
  if (bare > 0) warnings.push(`No sources have been gathered for ${countOf(bare, 'round')}.`);
  for (const model of models) {
    const backtests = jobs.filter(({ forecaster, isLive }) => forecaster === model.seq && !isLive);
    const leak = backtests.length > 0 && leakOf(db, model, backtests);
    if (leak) warnings.push(leak);
  }
  return warnings;
}

export function capWarnings({ maxCostUsd }: Spending, cost: CostRange | null): string[] {
  if (!cost || cost.low <= (maxCostUsd ?? Infinity)) return [];
  return [`The cap will probably stop this run, which should cost at least ${formatUsd(cost.low)}.`];
}

export function totalsOf(forecasters: Workload[]): Omit<Workload, 'name'> & { forecasters: Workload[] } {
  const total = (field: 'forecasts' | 'calls' | 'alreadyAnswered'): number =>
    forecasters.reduce((sum, one) => sum + one[field], 0);
  return {
    forecasts: total('forecasts'),
    calls: total('calls'),
    alreadyAnswered: total('alreadyAnswered'),
    costUsd: sumOf(forecasters.map((one) => one.costUsd)),
    forecasters,
  };
}

export function askedIn({ models, jobs }: Plan): Model[] {
  return models.filter(({ seq }) => jobs.some(({ forecaster }) => forecaster === seq));
}

export function problemsOf(deps: Dependencies, asked: Model[], { maxCostUsd, budget }: Spending): string[] {
  const isCapped = typeof maxCostUsd === 'number' || budget !== undefined;
  return asked
    .flatMap((model) => [missingKey(deps, model), isCapped && !model.options.price ? unknownPrice(model.name) : null])
    .filter((problem) => problem !== null);
}

/** The part of an estimate that reads every round. It needs no key, so a worker can do it. */
export function sizeRun({ ledger }: Dependencies, order: RunOrder): Omit<RunEstimate, 'problems'> {
  return ledger.read((db) => {
    const plan = planRun(ledger, order);
    const totals = totalsOf(workloadsOf(db, plan));
    return {
      ...totals,
      events: new Set(plan.jobs.map(({ event }) => event)).size,
      rounds: countRounds(plan.jobs),
      skipped: Array.from(plan.skipped, ([reason, rounds]) => ({ reason, rounds })),
      prompt: [...new Set(plan.ways.map(({ prompt }) => `${prompt.name} v${prompt.version}`))].join(', '),
      warnings: [...warningsOf(db, plan), ...capWarnings(order, totals.costUsd)],
    };
  });
}

export function estimateRun(
  deps: Dependencies,
  order: RunOrder,
  size: Omit<RunEstimate, 'problems'> = sizeRun(deps, order),
): RunEstimate {
  const asked = size.forecasters.filter(({ forecasts }) => forecasts > 0);
  const models = asked.map(({ name }) => getActiveModel(deps.ledger, name));
  return { ...size, problems: problemsOf(deps, models, order) };
}
