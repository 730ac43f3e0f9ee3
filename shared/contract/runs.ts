import type { InferContractRouterInputs } from '@orpc/contract';
import { z } from 'zod';
import { attempt } from '../model/attempt.ts';
import { contextMode } from '../model/common.ts';
import { eventChoice } from './event-choice.ts';
import { promptText } from './prompts.ts';
import { disclosing, safe } from './route.ts';

const cap = z.number().nonnegative();

export const approvedPlan = z
  .string()
  .optional()
  .describe('The `plan` of the estimate that the user approved. The run is refused if that has changed');

export const runRequest = z.object({
  forecasters: z.array(z.string().min(1)).min(1).describe('By name'),
  events: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe('Keys or outside ids. Every event but the challenges if absent'),
  rounds: z.array(z.string()).min(1).optional().describe('Ids of round entries, in place of `events`'),
  only: eventChoice.optional().describe('Narrows the events, and their rounds'),
  prompts: z
    .array(z.union([z.string().min(1), promptText]))
    .min(1)
    .optional()
    .describe(
      'Each is asked apart: `name@version`, a name for its latest, or a text to save. The active one if absent',
    ),
  modes: z.array(contextMode).min(1).optional().describe('Each is asked apart. `both` alone if absent'),
  again: z.boolean().optional().describe('Also asks those who answered on earlier sources or prices'),
  batch: z
    .boolean()
    .optional()
    .describe("Sends what can be batched through the providers' batch APIs, which may take a day"),
  maxCostUsd: cap
    .nullable()
    .optional()
    .describe('Null for none. If absent, a run that is continued keeps its own. Refused if a price is unknown'),
  plan: approvedPlan,
});
export type RunRequest = z.infer<typeof runRequest>;

const costRange = z
  .object({
    low: z.number().describe('With short replies'),
    high: z
      .number()
      .describe('With every reply at its limit, and repaired. Only a call that is lost and sent again comes on top'),
  })
  .nullable()
  .describe('In dollars. Null if a price is unknown');

/** Of work that is in no run, such as a test. */
export const costCeiling = z.object({
  mostUsd: z.number().nullable().describe('Null if a price is unknown'),
  unpriced: z.array(z.string()).describe('The models and services whose price is unknown'),
});
export type CostCeiling = z.infer<typeof costCeiling>;

const workload = z.object({
  forecasts: z.int().describe('Still to make: one for each forecaster, mode and round'),
  calls: z.int().describe('One for each sample and each step that an agent may take, before repairs and retries'),
  alreadyAnswered: z.int(),
  costUsd: costRange,
});

export const jobState = z.enum(['queued', 'running', 'done', 'failed', 'skipped', 'cancelled']);
export type JobState = z.infer<typeof jobState>;

const runState = z
  .enum(['running', 'paused', 'capped', 'finished', 'cancelled'])
  .describe('`capped`: the next call could pass the cap or the daily budget. A finished run may have failures');
export type RunState = z.infer<typeof runState>;

const sentBatch = z.object({
  id: z.string().nullable().describe("The provider's. Null while it is not known to have arrived"),
  forecaster: z.string(),
  calls: z.int(),
  sentAt: z.string(),
  error: z.string().nullable().describe('Why it could not be asked about'),
});

export const runSummary = z.object({
  id: z.int(),
  title: z.string().describe("The event's title, or how many events"),
  state: runState,
  note: z.string().nullable().describe('Why it stopped, if it stopped by itself'),
  startedAt: z.string(),
  finishedAt: z.string().nullable(),
  forecasters: z.array(z.string()),
  modes: z.array(contextMode),
  total: z.int().describe('Jobs: one for each forecaster, mode and round'),
  counts: z.record(jobState, z.int()),
  calls: z.int().describe('Sent so far'),
  spentUsd: z.number().describe('What counts against the cap. A call of unknown usage counts at its worst case'),
  assumedUsd: z.number().describe('The part of `spentUsd` that is such a worst case'),
  reservedUsd: z.number().describe('The worst case of the calls in flight'),
  unpricedCalls: z.int().describe('Calls of unknown price. With any, the whole spend is unknown'),
  maxCostUsd: z.number().nullable(),
  budget: z.string().nullable().describe('The daily budget that it shares'),
  isBatch: z.boolean().describe('It sends what can be batched in batches'),
  batches: z.array(sentBatch).describe('Those at a provider now. Their jobs count as running'),
});
export type RunSummary = z.infer<typeof runSummary>;

export const runEstimate = workload.extend({
  plan: z.string().describe('Names the questions, versions, prompts and prices that this covers'),
  continues: runSummary
    .pick({ id: true, spentUsd: true, assumedUsd: true, unpricedCalls: true })
    .nullable()
    .describe("The unfinished run that it goes on with. A study's spend is that of all its runs"),
  maxCostUsd: z.number().nullable().describe('The cap that will hold'),
  outdated: z.int().describe('Of those already answered, how many `again` would ask on newer sources or prices'),
  events: z.int(),
  rounds: z.int(),
  forecasters: z.array(workload.extend({ name: z.string() })),
  skipped: z.array(z.object({ reason: z.string(), rounds: z.int() })),
  prompt: z.string().describe('The name and version of the active prompt'),
  warnings: z.array(z.string()),
  problems: z.array(z.string()).describe('Why `start` would refuse, such as a missing key'),
});
export type RunEstimate = z.infer<typeof runEstimate>;

export const started = z.object({
  run: runSummary.nullable().describe('Null if there was nothing to ask'),
  estimate: runEstimate,
});
export type Started = z.infer<typeof started>;

const job = z.object({
  id: z.int(),
  event: z.string().nullable().describe("The event's key, if it has an event"),
  title: z.string(),
  roundAt: z.string().nullable(),
  forecaster: z.string(),
  mode: contextMode.nullable().describe('Null for a job that is no forecast'),
  arm: z.string().nullable().describe('The name of its arm, in a study'),
  state: jobState,
  error: z.string().nullable().describe('Why it failed, was skipped, or waits. It quotes no probability'),
  retryAt: z.string().nullable().describe('When a waiting job is tried again'),
  forecast: z.string().nullable().describe("The forecast's entry"),
  attempts: z.array(z.string()).describe('Ids of its attempts, oldest first'),
  costUsd: z.number().nullable(),
});
export type Job = z.infer<typeof job>;

const attemptDetail = z.object({
  id: z.string(),
  at: z.string(),
  forecaster: z.string(),
  event: z.string().nullable().describe("The event's key"),
  purpose: attempt.shape.purpose,
  request: z.string().describe('The body that was sent'),
  reply: z.string().nullable().describe('The raw body that came back'),
  text: z.string().nullable().describe("The model's own words within the reply"),
  stderr: z.string().nullable().describe('The end of what a command wrote there'),
  sealed: z.boolean().nullable().describe('Whether a command ran sealed'),
  servedModel: z.string().nullable(),
  inputTokens: z.int().nullable(),
  outputTokens: z.int().nullable(),
  costUsd: z.number().nullable(),
  latencyMs: z.int(),
  error: z.string().nullable(),
});
export type AttemptDetail = z.infer<typeof attemptDetail>;

const oneRun = z.object({ id: z.int() });

const runQuery = z.object({
  event: z.string().optional().describe('Only runs that ask about the event with this key'),
  limit: z.int().min(1).max(1000).optional().describe('100 if absent'),
});

const jobQuery = oneRun.extend({
  state: jobState.optional().describe('Only jobs in this state'),
  event: z.string().optional().describe('Only jobs on the event with this key'),
  offset: z.int().nonnegative().optional(),
  limit: z.int().min(1).max(5000).optional().describe('500 if absent'),
});

export const runs = {
  /** What `start` would ask. Writes nothing and calls nobody. */
  estimate: safe.input(runRequest).output(runEstimate),
  /** Queues the run and returns at once. The same request again continues its unfinished run. */
  start: safe.input(runRequest).output(started),
  /** Newest first. */
  list: safe.input(runQuery.optional()).output(z.array(runSummary)),
  get: safe
    .input(jobQuery)
    .output(z.object({ run: runSummary, jobs: z.array(job).describe('Failed ones first'), matching: z.int() })),
  /** Calls in flight, and batches, finish and are kept. */
  pause: safe.input(oneRun).output(runSummary),
  resume: safe.input(oneRun).output(runSummary),
  /** Calls in flight are dropped, and count at their worst case. A worker cancels its batches, and keeps what they had answered. */
  cancel: safe.input(oneRun).output(runSummary),
  /** A paused run asks its failures alone, and is then paused again. */
  retryFailures: safe.input(oneRun).output(runSummary),
  /** A capped run goes on if the new cap allows it. */
  setCap: safe.input(oneRun.extend({ maxCostUsd: cap.nullable() })).output(runSummary),
  /** Its event then counts as seen. */
  attempt: disclosing.input(z.object({ id: z.string() })).output(attemptDetail),
};

export type JobQuery = InferContractRouterInputs<typeof runs.get>;
