import type { Price } from '../../../shared/contract/forecasters.ts';
import type { RunEstimate } from '../../../shared/contract/runs.ts';
import { showsSources } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { countOf, formatUsd } from '../../../shared/model/format.ts';
import { DAY, toMillis } from '../../../shared/model/time.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { costOf } from '../calls/cost.ts';
import type { Model } from '../calls/model.ts';
import { unknownPrice } from '../calls/spend.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import { missingKey } from '../forecasters/keys.ts';
import { templateOf } from '../jobs/forecast-job.ts';
import { type PlannedJob, samplesOf } from '../jobs/jobs.ts';
import { type Brief, readBrief } from '../prompts/brief.ts';
import { answerTokens, fitPrompt, limitFor, misfit } from '../prompts/fit.ts';
import { readResearchSettings } from '../tools/search/settings.ts';
import type { Freshening } from './freshen.ts';
import { fresheningNotes, planFreshening } from './freshen.ts';
import { type Plan, planRun, type RunOrder, type Spending, usesPrompt } from './plan.ts';

type Workload = RunEstimate['forecasters'][number];
type CostRange = NonNullable<Workload['costUsd']>;

const NOTHING: CostRange = { low: 0, high: 0 };
/** How far a real tokenizer may fall from the estimate, either way. */
const TOKEN_SPREAD = 1.5;
/** A search result's title and excerpt at their longest, or a feed's values. */
const SOURCE_TOKENS = 550;

export function sumOf(ranges: (CostRange | null)[]): CostRange | null {
  return ranges.reduce(
    (sum, range) => sum && range && { low: sum.low + range.low, high: sum.high + range.high },
    NOTHING,
  );
}

/** What one call may cost, from its sizes in tokens. */
export function costBetween(
  price: Price,
  tokens: { prompt: number; unseen?: number; answer: number; limit: number },
): CostRange {
  const { prompt, unseen = 0, answer, limit } = tokens;
  return {
    low: costOf(price, prompt / TOKEN_SPREAD, Math.min(limit, answer / 2)),
    high: costOf(price, (prompt + unseen) * TOKEN_SPREAD, limit),
  };
}

/** `unseen` is the most tokens that a context which is still to be gathered adds. */
function costRange(prompted: () => [string, Brief], model: Model, calls: number, unseen: number): CostRange | null {
  const {
    settings,
    options: { price },
  } = model;
  if (!price) return null;
  if (costOf(price, 1, 1) === 0) return NOTHING;
  const [template, brief] = prompted();
  const [{ tokens }, answer] = [fitPrompt(template, brief, settings), answerTokens(brief)];
  // A question that cannot fit is never sent.
  if (usesPrompt(model) && misfit(settings, tokens, answer)) return NOTHING;
  // An agent may turn out to take one market at a time.
  const mostCalls = usesPrompt(model) || brief.markets.length === 1 ? calls : calls * (brief.markets.length + 1);
  const { low, high } = costBetween(price, { prompt: tokens, unseen, answer, limit: limitFor(settings, answer) });
  return { low: calls * low, high: mostCalls * high };
}

/** Jobs come round by round, so what a round shows is read once for all of its forecasters. */
function workloadsOf(db: Reader, plan: Plan, { contexts, withoutNews }: Freshening): Workload[] {
  let last: { key: string; prompted: [string, Brief] } | undefined;
  const prompted = (job: PlannedJob): [string, Brief] => {
    const key = `${job.roundEntry} ${job.context} ${job.mode} ${job.form} ${job.prompt}`;
    if (last?.key === key) return last.prompted;
    const brief = readBrief(db, job);
    last = { key, prompted: [templateOf(db, job, brief), brief] };
    return last.prompted;
  };
  const unseen = SOURCE_TOKENS * (1 + (withoutNews ? 0 : readResearchSettings(db).maxSources));
  const sized = plan.jobs.map((job) => {
    const model = required(
      plan.models.find(({ seq }) => seq === job.forecaster),
      'forecaster',
    );
    const samples = job.samples ?? model.settings.samples;
    const calls = samples ? samples - samplesOf(db, job).length : 1;
    return {
      model,
      calls,
      cost: costRange(() => prompted(job), model, calls, contexts.includes(job.round) ? unseen : 0),
    };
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

function warningsOf(db: Reader, { jobs, models }: Plan, freshening: Freshening): string[] {
  const warnings = fresheningNotes(db, freshening);
  const bare = countRounds(
    jobs.filter(
      ({ mode, context, round }) => showsSources(mode) && context === null && !freshening.contexts.includes(round),
    ),
  );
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

export function problemsOf(deps: Dependencies, asked: Model[], { maxCostUsd, budget }: Spending): string[] {
  const isCapped = typeof maxCostUsd === 'number' || budget !== undefined;
  return asked
    .flatMap((model) => [missingKey(deps, model), isCapped && !model.options.price ? unknownPrice(model.name) : null])
    .filter((problem) => problem !== null);
}

export interface RunSize {
  estimate: Omit<RunEstimate, 'problems'>;
  freshening: Freshening;
}

/** The part of an estimate that reads every round. It needs no key, so a worker can do it. */
export function sizeRun({ ledger }: Dependencies, order: RunOrder): RunSize {
  return ledger.read((db) => {
    const plan = planRun(ledger, order);
    const freshening = planFreshening(ledger, plan, order);
    const totals = totalsOf(workloadsOf(db, plan, freshening));
    const prompts =
      plan.prompts.size > 0
        ? plan.prompts
        : new Set(plan.ways.map(({ prompt }) => `${prompt.name} v${prompt.version}`));
    const estimate = {
      ...totals,
      events: new Set(plan.jobs.map(({ event }) => event)).size,
      rounds: countRounds(plan.jobs),
      skipped: Array.from(plan.skipped, ([reason, rounds]) => ({ reason, rounds })),
      prompt: [...prompts].join(', '),
      warnings: [...warningsOf(db, plan, freshening), ...capWarnings(order, totals.costUsd)],
    };
    return { estimate, freshening };
  });
}

export function estimateRun(
  deps: Dependencies,
  order: RunOrder,
  { estimate }: RunSize = sizeRun(deps, order),
): RunEstimate {
  const asked = estimate.forecasters.filter(({ forecasts }) => forecasts > 0);
  const models = asked.map(({ name }) => getActiveModel(deps.ledger, name));
  return { ...estimate, problems: problemsOf(deps, models, order) };
}
