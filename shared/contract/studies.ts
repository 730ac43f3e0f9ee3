import { z } from 'zod';
import { JUDGE_DIMENSIONS } from '../model/assessment.ts';
import { askedMode, contextMode, entryId, provenance } from '../model/common.ts';
import { DEFAULT_SEED } from '../scoring/bootstrap.ts';
import { VERDICTS } from '../scoring/verdict.ts';
import { shape } from '../shapes/index.ts';
import { eventChoice } from './event-choice.ts';
import { safe } from './route.ts';
import { storedPage } from './traces.ts';
import { approvedPlan, runEstimate, runSummary } from './runs.ts';
import { scoreRow, scoreSettings } from './scores.ts';
import { basis, evidence } from './verdicts.ts';

const names = z.array(z.string().min(1));
const studyName = z.string().trim().min(1).max(80);
const cap = z.number().nonnegative().nullable();

const common = z.object({
  forecasters: names.min(1, 'Choose at least one forecaster').describe('Who is asked, or whose forecasts are read'),
  events: z.int().min(1).max(5000).default(100).describe('How many to sample'),
  seed: z.int32().default(DEFAULT_SEED).describe('Of the sample'),
  categories: names.default([]).describe('Sample from these only, if any'),
  venues: names.default([]).describe('Likewise, by venue or data set'),
  shape: shape.optional().describe('Sample challenges of this shape, in place of yes/no markets'),
  ...eventChoice.pick({ from: true, to: true, horizons: true }).shape,
});

const status = z
  .enum(['resolved', 'open'])
  .default('resolved')
  .describe('Resolved events give backtests at once. Open ones give live forecasts, scored when they resolve');

export const studyDefinition = z.discriminatedUnion('kind', [
  common.extend({ kind: z.literal('context'), status }),
  common.extend({
    kind: z.literal('elicitation'),
    status,
    mode: askedMode.default('both'),
    rewordings: z.boolean().default(true).describe('Also ask with two built-in rewordings of the built-in prompt'),
    prompts: names.default([]).describe('Also ask with these saved prompts: `name@version`, or a name for its latest'),
    bothWays: z.boolean().default(true).describe('Also ask for the probability of NO. With a shape it must be false'),
    votes: z
      .int()
      .min(0)
      .max(50)
      .refine((votes) => votes !== 1, 'One vote gives no share: take 2 or more, or 0 for none')
      .default(5)
      .describe('How often to ask for a plain YES or NO. With a shape it must be 0'),
  }),
  common.extend({ kind: z.literal('recall') }),
  common.extend({ kind: z.literal('judge'), judge: z.string().min(1).describe('The model that scores') }),
  common.extend({ kind: z.literal('leak'), judge: z.string().min(1).describe('The model that marks leaks') }),
]);
export type StudyDefinition = z.infer<typeof studyDefinition>;
export type StudyKind = StudyDefinition['kind'];

export const studyDraft = z.object({
  name: studyName.optional().describe('If absent, that of the study with this definition, or a new one'),
  definition: studyDefinition,
  maxCostUsd: cap.optional().describe('For all of its runs together'),
});
export type StudyDraft = z.infer<typeof studyDraft>;

export const study = z.object({
  name: z.string(),
  definition: studyDefinition,
  savedAt: z.string(),
  sample: z.array(z.string()).describe('The keys of its events, drawn when it was saved'),
  maxCostUsd: cap,
  spentUsd: z.number().nullable().describe('By all of its runs. Null if a price is unknown'),
  run: runSummary.nullable().describe('Its latest'),
});
export type Study = z.infer<typeof study>;

export const studyEstimate = runEstimate.extend({ sampled: z.int().describe('Events in the sample') });
export type StudyEstimate = z.infer<typeof studyEstimate>;

const interval = z.tuple([z.number(), z.number()]);
const mean = z.object({
  mean: z.number(),
  interval: interval.nullable().describe('95%, from errors clustered by event. Null under five clusters'),
  events: z.int(),
});

const group = z.object({
  forecaster: z.string(),
  label: z.string().describe('The name, with whatever sets it apart from others of that name'),
  provenance: provenance.nullable().describe('Null in a recall study, which makes no forecasts'),
  category: z.string().nullable().describe('Null for all events together'),
});
export type StudyGroup = z.infer<typeof group>;

const armScore = group.extend({
  arm: z.string().describe("`market` is the baseline, on the first arm's rounds"),
  brier: mean,
  deviation: z.number().nullable().describe("The standard deviation of the events' losses"),
  quartiles: interval.describe('The middle half of them'),
});
export type ArmScore = z.infer<typeof armScore>;

const recallScore = group.extend({ right: mean, wrong: mean, unrecognised: mean });
export type RecallScore = z.infer<typeof recallScore>;

const judgeScore = group.extend({
  dimensions: z.record(z.enum(JUDGE_DIMENSIONS), mean).describe('Model-labelled, from 1 to 5'),
  overall: mean,
});
export type JudgeScore = z.infer<typeof judgeScore>;

const leakScore = group.extend({ rate: mean.describe('Model-labelled: the share of forecasts with a marked passage') });
export type LeakScore = z.infer<typeof leakScore>;

const markedPage = group.omit({ category: true }).extend({
  event: z.string(),
  title: z.string().describe("The event's"),
  tool: z.string(),
  url: z.string().nullable().describe('Null for an output that is no page'),
  pageTitle: z.string().nullable(),
  page: storedPage.nullable().describe('As it was seen. Null where the agent only reported it'),
  passage: z.string().nullable().describe("Null if the judge's words are not on the page"),
});
export type MarkedPage = z.infer<typeof markedPage>;

const difference = group.extend({
  first: z.string().describe('An arm of this forecaster; in a study with no arms, its own label'),
  second: z.string(),
  difference: mean.describe('The first minus the second, paired by event'),
  pValue: z
    .number()
    .nullable()
    .describe('Multiplied by the tries. Null with too few events, or until the sample is in'),
  finding: z
    .enum(['lower', 'higher', 'unclear', 'tooFew', 'exploratory', 'withheld'])
    .describe('Where the first lies, if that can be said'),
  tries: z.int().describe('The comparisons, in this study and in others, that it is corrected for'),
  detectable: z
    .number()
    .nullable()
    .describe('The smallest true gap that these events would show about 4 times in 5, at the spread seen'),
  verdict: z.enum(VERDICTS).nullable().describe("Compare's, on the first arm. Null in a study with no arms"),
  basis,
  evidence: evidence.nullable(),
  flags: scoreRow.shape.flags,
});
export type StudyDifference = z.infer<typeof difference>;

const cell = z.object({
  forecaster: z.string(),
  label: group.shape.label,
  arm: z.string(),
  prompt: z.string().nullable().describe('Null for an agent that brings its own, and for a mean of arms'),
  context: contextMode.nullable(),
  provenance: provenance.nullable().describe('Of the forecasts in `loss`'),
  mayHaveKnown: z.boolean(),
  answered: z.int().describe('Events of the sample, resolved or not, that it answered in full'),
  loss: mean.nullable().describe('On the same events for every arm. Null if it has under half as many as another'),
  costUsd: z.number().nullable().describe('For each answer, with the failed calls. Null if unknown'),
  isCostAssumed: z.boolean().describe("It holds a call at its worst case, or an outside agent's own word"),
  repeats: z
    .object({
      events: z.int().describe('Those that every repeat answered'),
      losses: z.array(z.number()).describe("Each repeat's mean on them"),
      deviation: z.number().describe('Of those means'),
    })
    .nullable(),
});
export type GridCell = z.infer<typeof cell>;

const movedEvent = z.object({
  label: group.shape.label,
  first: z.string(),
  second: z.string(),
  event: z.string(),
  title: z.string(),
  losses: z.tuple([z.number(), z.number()]).describe("The first arm's and the second's"),
  traces: z.tuple([entryId.nullable(), entryId.nullable()]).describe('Null for the market and for a mean of arms'),
});
export type MovedEvent = z.infer<typeof movedEvent>;

const gateStatus = z.enum(['failed', 'undecided', 'passed']);

const gateCheck = z.object({
  candidate: z.string(),
  baseline: z.string(),
  status: gateStatus,
  cause: z.enum(['unfinished', 'unanswered', 'unresolved', 'mayHaveKnown']).nullable().describe('Why it is undecided'),
  events: z.int(),
  unanswered: z.int().describe('Events of the sample that either lacks'),
  gap: z.number().nullable().describe("The candidate's loss minus the baseline's"),
  interval: interval.nullable().describe("95%, corrected for the gate's own comparisons"),
  couldMiss: z
    .number()
    .nullable()
    .describe('Where it passed, the largest true loss that it may have let through. Null for any size'),
  mayHaveKnown: z.boolean().describe('Of either side. The gate still compares them, but it is no verdict'),
});
export type GateCheck = z.infer<typeof gateCheck>;

const gate = z.object({
  status: gateStatus.describe('The first of these that any check has'),
  checks: z.array(gateCheck),
});
export type Gate = z.infer<typeof gate>;

const findings = z.object({
  name: z.string(),
  differences: z.array(difference),
  excluded: scoreRow.shape.excluded,
  caveats: z.array(z.string()),
});

const studyResults = z.discriminatedUnion('kind', [
  findings.extend({
    kind: z.enum(['context', 'elicitation', 'experiment']),
    loss: z.string().describe("What `brier` and the differences measure: Brier, or a shape's own loss"),
    scores: z.array(armScore),
    withLeaks: z.boolean().describe('Arms that may have known the outcome were judged anyway'),
    sampled: z.int().describe('Events in the sample'),
    grid: z.array(cell).describe('Every arm, whether or not it has answered'),
    market: mean.nullable().describe("On the grid's events. Null unless all of their markets had a price"),
    moved: z.array(movedEvent).describe('For each comparison, the events with the widest gaps'),
    gate: gate.nullable(),
  }),
  findings.extend({ kind: z.literal('recall'), scores: z.array(recallScore) }),
  findings.extend({ kind: z.literal('judge'), judge: z.string(), scores: z.array(judgeScore) }),
  findings.extend({
    kind: z.literal('leak'),
    judge: z.string(),
    scores: z.array(leakScore),
    marked: z.array(markedPage),
  }),
]);
export type StudyResults = z.infer<typeof studyResults>;
export type ArmResults = Extract<StudyResults, { loss: string }>;

const resultsQuery = z.object({ name: studyName, withLeaks: scoreSettings.shape.withLeaks });
export type ResultsQuery = z.infer<typeof resultsQuery>;

const studyAnswersQuery = group
  .omit({ forecaster: true })
  .extend({ name: studyName, arms: z.array(z.string()).optional(), withLeaks: z.boolean().optional() });
export type StudyAnswersQuery = z.infer<typeof studyAnswersQuery>;

const studyAnswer = z.object({
  event: z.string(),
  title: z.string(),
  arm: z.string().nullable(),
  result: z
    .union([z.number(), z.string()])
    .describe("The event's loss, the judge's mean, a recall's grade, or whether a leak was marked"),
  attempts: z.array(z.string()),
});
export type StudyAnswer = z.infer<typeof studyAnswer>;

const oneStudy = z.object({ name: studyName });
const withCap = oneStudy.extend({ maxCostUsd: cap.optional().describe('Its last cap stands if absent') });

export const studies = {
  /** Newest first. */
  list: safe.output(z.array(study)),
  /** What a draft would ask and cost. Writes nothing and calls nobody. */
  estimate: safe.input(studyDraft).output(studyEstimate),
  /** Draws the sample and freezes it with the prompts. Saving the same again changes nothing. */
  save: safe.input(studyDraft).output(study),
  /** What `start` would still ask. */
  remaining: safe.input(withCap).output(studyEstimate),
  /** Queues whatever is unanswered and returns at once, so it also resumes. The run is null if nothing is. */
  start: safe
    .input(withCap.extend({ plan: approvedPlan }))
    .output(z.object({ run: runSummary.nullable(), estimate: studyEstimate })),
  /** Of a study or an experiment, from the answers so far. */
  results: safe.input(resultsQuery).output(studyResults),
  /** The events behind one row of the results. */
  answers: safe.input(studyAnswersQuery).output(z.array(studyAnswer)),
  /** Forgets the definition and cancels its runs. Its entries stay in the ledger. */
  remove: safe.input(oneStudy).output(z.void()),
};
