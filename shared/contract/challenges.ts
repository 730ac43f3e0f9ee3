import { z } from 'zod';
import { decimal, entryId, instant } from '../model/common.ts';
import { baseRate, citedSource } from '../model/forecast.ts';
import { forecasterType } from '../model/forecaster.ts';
import { fileFeed, manualSource, onlineFeed } from '../model/resolver.ts';
import { VERDICTS } from '../scoring/verdict.ts';
import { challengeTerms } from '../shapes/challenge.ts';
import { answer, questionRule, shape } from '../shapes/index.ts';
import { answerScore } from '../shapes/shape.ts';
import { ruleInWords } from '../shapes/wording.ts';
import { revealing, safe } from './route.ts';
import { runEstimate, runRequest, started } from './runs.ts';
import { bin, calibrationRow, exclusions, scoreSettings } from './scores.ts';
import { basis, evidence, interval } from './verdicts.ts';

export const NOT_ADVICE = 'This is not investment advice. Past results do not predict future ones.';

const text = (longest: number): z.ZodString => z.string().trim().min(1).max(longest);
const namedFeed = onlineFeed.omit({ url: true });

export const challengeDraft = challengeTerms.omit({ scoring: true, template: true, askedBy: true }).extend({
  title: text(500),
  details: text(10_000).optional(),
  deadline: z.iso.datetime({ offset: true }),
  settlesAt: z.iso.datetime({ offset: true }),
  source: z.discriminatedUnion('kind', [namedFeed, fileFeed, manualSource]),
  fallbacks: z
    .array(z.discriminatedUnion('kind', [namedFeed, fileFeed]))
    .max(5)
    .optional(),
  retryHours: challengeTerms.shape.retryHours.optional().describe('Absent for the setting'),
});
export type ChallengeDraft = z.infer<typeof challengeDraft>;

/** What may come with an answer to any question. */
export const answerNotes = z.strictObject({
  rationale: text(100_000).optional(),
  sources: z.array(citedSource).max(100).optional(),
  baseRate: baseRate.optional(),
  assumptions: z.array(text(2000)).max(50).optional(),
  modelVersion: text(200).optional().describe('The model behind it, on your word'),
  promptVersion: text(200).optional(),
  reason: text(2000).optional().describe('Marks an explicit revision, and says why'),
  idempotencyKey: text(200).optional().describe('The same key replays the first reply; with another body it conflicts'),
});
export type AnswerNotes = z.infer<typeof answerNotes>;

export const submissionInput = z.strictObject({ challenge: entryId, answer, ...answerNotes.shape });
export type SubmissionInput = z.infer<typeof submissionInput>;

export const submissionReceipt = z.object({
  id: entryId,
  challenge: entryId,
  at: instant.describe('When it arrived, by our clock'),
  late: z.boolean().describe('A late submission is kept and never scored'),
  revises: entryId.nullable(),
});
export type SubmissionReceipt = z.infer<typeof submissionReceipt>;

export const entrant = z.object({
  id: entryId,
  name: z.string(),
  displayName: z.string().describe('The name, with its type and signer where those set it apart'),
  type: forecasterType,
  version: z.int(),
});
export type Entrant = z.infer<typeof entrant>;

export const submissionView = z.object({
  id: entryId,
  forecaster: entrant,
  at: instant,
  status: z.enum(['counts', 'revised', 'late']).describe('The last one before the deadline counts'),
  answer,
  rationale: z.string().nullable(),
  sources: z.array(citedSource),
  baseRate: baseRate.nullable(),
  assumptions: z.array(z.string()),
  blind: z.boolean().describe("A person who had been shown nobody else's answer"),
  attempts: z.array(entryId),
  revises: z.object({ id: entryId, reason: z.string().nullable() }).nullable(),
  score: answerScore.nullable().describe('For the submission that counts, once the challenge has settled'),
});
export type SubmissionView = z.infer<typeof submissionView>;

export const challengeStatus = z
  .enum(['open', 'locked', 'due', 'settled', 'cancelled'])
  .describe('`locked`: past the deadline. `due`: past the settlement time, and waiting for a value');
export type ChallengeStatus = z.infer<typeof challengeStatus>;

export const settlementView = z.object({
  id: entryId,
  at: instant,
  by: z.enum(['rule', 'person']),
  how: z.string().describe('Who or what settled or cancelled it, in words'),
  outcome: z.string().nullable(),
  value: decimal.nullable(),
  reference: decimal.nullable(),
  reason: z.string().nullable().describe('Why it was cancelled'),
  correction: z.string().nullable().describe('Why it replaced an earlier settlement'),
});
export type SettlementView = z.infer<typeof settlementView>;

export const challengeSummary = z.object({
  ...challengeTerms.shape,
  id: entryId,
  publishedAt: instant,
  merged: z.boolean().describe('Another workspace published it, so here it can only be read'),
  status: challengeStatus,
  entrants: z.int().describe('Forecasters who submitted in time'),
  settlement: settlementView.nullable(),
});
export type ChallengeSummary = z.infer<typeof challengeSummary>;

export const consensus = z.object({
  entrants: z.int(),
  probabilities: z
    .array(z.object({ outcome: z.string(), probability: z.number() }))
    .describe('Means; none for a number'),
  mean: z.number().nullable().describe("The mean of the entrants' means, for a number"),
});
export type Consensus = z.infer<typeof consensus>;

export const challengeDetail = challengeSummary.extend({
  ruleInWords,
  submissions: z.array(submissionView).describe('Those that the reader may see, oldest first'),
  sealed: z.int().describe('How many submissions the reader may not see yet'),
  consensus: consensus.nullable().describe('Only after the deadline, and with three entrants or more'),
  replaced: z.array(settlementView).describe('Earlier settlements that were corrected'),
  waiting: z
    .object({ problem: z.string(), tries: z.int(), lastTryAt: instant })
    .nullable()
    .describe('Why a due challenge has no value yet. For the owner alone'),
});
export type ChallengeDetail = z.infer<typeof challengeDetail>;

export const challengeEvidence = z.array(
  z.object({
    source: z.string(),
    problem: z.string().nullable().describe('Null for the source that settled the challenge'),
    hash: z.string().nullable(),
    text: z.string().nullable().describe('The raw response; null if none came'),
  }),
);
export type ChallengeEvidence = z.infer<typeof challengeEvidence>;

export const challengeQuery = z.object({
  statuses: z.array(challengeStatus).optional(),
  shape: shape.optional(),
  ofAgents: z.boolean().optional().describe('The questions that agents set themselves, in place of the rest'),
  limit: z.int().min(1).max(1000).optional().describe('200 unless given'),
  offset: z.int().nonnegative().optional(),
});
export type ChallengeQuery = z.infer<typeof challengeQuery>;

export const challengeList = z.object({
  total: z.int(),
  challenges: z.array(challengeSummary).describe('Unfinished ones by deadline, then the rest, latest first'),
});
export type ChallengeList = z.infer<typeof challengeList>;

export const estimate = z.object({ mean: z.number(), interval: interval.nullable(), challenges: z.int() });
const meanScore = estimate.nullable();

export const trackRecord = z.object({
  forecaster: entrant,
  shape,
  rank: z
    .int()
    .nullable()
    .describe(
      'Within the shape, on points, scaled CRPS or Brier, adjusted for which challenges each answered. None under 30 settled that a rival answered too',
    ),
  tiedAt: z.int().nullable().describe('The best rank among the records that no verdict sets it apart from'),
  answered: z.number().describe("The share of the table's settled challenges that it answered"),
  rival: z
    .string()
    .nullable()
    .describe('Whom the verdict is against: the first of the group above it, or for the first the next'),
  verdict: z.enum(VERDICTS).nullable().describe("Compare's, on it against that rival"),
  basis,
  evidence: evidence.nullable(),
  provisional: z.boolean(),
  settled: z.int(),
  settledByHand: z.int().describe('Of those, how many a person settled'),
  corrected: z.int().describe('Of those, how many had their result changed afterwards'),
  open: z.int().describe('Entered in time, and not yet settled'),
  late: z.int().describe('Challenges to which it sent a late submission'),
  cancelled: z.int(),
  skipped: z.int().describe('Settled challenges that it never answered, though it had joined before their deadline'),
  correct: z.int().nullable(),
  accuracy: z.number().nullable().describe('Correct over settled'),
  accuracyInterval: interval.nullable(),
  points: meanScore,
  brier: meanScore,
  rankedProbability: meanScore,
  scaledCrps: meanScore,
  crps: meanScore,
  scaledWis: meanScore,
  wis: meanScore,
  adjusted: z
    .number()
    .nullable()
    .describe('The score that it is ranked on, adjusted for which questions, rounds and quantile levels each answered'),
  ece: z.number().nullable(),
  calibration: calibrationRow.shape.points,
  coverage: z
    .array(z.object({ level: z.number(), inside: z.int(), of: z.int(), share: z.number(), band: interval }))
    .describe(
      'For numbers: how often the value fell in the central 50%, 80% and 95% intervals, of the answers that give them',
    ),
});
export type TrackRecord = z.infer<typeof trackRecord>;

export const ofArenas = z.object({
  arenas: z.array(z.string()).optional().describe("Only live answers to these arenas' questions"),
});
export type OfArenas = z.infer<typeof ofArenas>;

export const trackRecords = z.object({ notice: z.string(), records: z.array(trackRecord) });
export type TrackRecords = z.infer<typeof trackRecords>;

const shapeLeaderboard = z.object({ settings: scoreSettings, excluded: exclusions, records: z.array(trackRecord) });
export type ShapeLeaderboard = z.infer<typeof shapeLeaderboard>;

const recordQuery = z.object({
  forecaster: entryId,
  shape,
  bin: bin.optional(),
  settings: scoreSettings.optional(),
  limit: z.int().positive().optional(),
});
export type RecordQuery = z.infer<typeof recordQuery>;

const recordResults = z.array(
  z.object({
    challenge: entryId.describe("For any other question, its entry's id"),
    event: z.string(),
    title: z.string(),
    rule: questionRule,
    answer,
    result: z.string(),
    score: answerScore,
  }),
);
export type RecordResults = z.infer<typeof recordResults>;

export const challengeSettings = z.object({
  duplicateMinutes: z.number().min(0).max(10_080).describe('The window for silent retries; 0 turns the check off'),
  retryHours: challengeTerms.shape.retryHours.describe('For challenges that name none, when they are published'),
  recurring: z.array(z.string()).describe('The templates that are published without asking'),
});
export type ChallengeSettings = z.infer<typeof challengeSettings>;

export const feedKeyView = z.object({
  feed: z.enum(['fred', 'bls']),
  variable: z.string().describe('The environment variable that can hold it'),
  source: z.enum(['keychain', 'memory', 'environment']).nullable().describe('Null if there is no key'),
});
export type FeedKey = z.infer<typeof feedKeyView>;

const templateView = z.object({
  id: z.string(),
  name: z.string(),
  takesReleaseDay: z.boolean(),
  recurring: z.boolean(),
  next: challengeDraft,
  published: entryId.nullable().describe('The next challenge, if it is out already'),
});
export type TemplateView = z.infer<typeof templateView>;

const publication = z.union([
  z.object({ draft: challengeDraft, force: z.boolean().optional().describe('Publish without trying its sources') }),
  z.object({
    template: z.string(),
    releaseDay: z.iso
      .date()
      .optional()
      .describe("From the agency's calendar. Without it, the deadline is the month's end"),
  }),
]);
export type Publication = z.infer<typeof publication>;

const sourceProblem = z.object({
  message: z.string(),
  isMistake: z
    .boolean()
    .describe('The rule itself looks wrong, so publishing is refused. Anything else may mend in time'),
});
export type SourceProblem = z.infer<typeof sourceProblem>;

const one = z.object({ id: z.string().min(4).describe('An id, or the start of one') });

const askRequest = runRequest.pick({ forecasters: true, modes: true, maxCostUsd: true, plan: true }).extend({
  challenges: z.array(one.shape.id).min(1).optional().describe('Every open one if absent'),
});
export type AskRequest = z.infer<typeof askRequest>;

const manualSettlement = one.extend({
  value: decimal.max(30).optional().describe('What the source reports, where the rule reads a number'),
  reference: decimal.max(30).optional().describe('For a direction whose reference is a period'),
  outcome: z.string().optional().describe('Where the rule has no threshold or cuts'),
  evidence: text(1_000_000).describe('What the source says, and where'),
  reason: text(2000).optional().describe('Why an earlier settlement is corrected'),
});
export type ManualSettlement = z.infer<typeof manualSettlement>;

export const challenges = {
  list: safe.openTo('reader').input(challengeQuery).output(challengeList),
  get: safe.openTo('reader').input(one).output(challengeDetail),
  evidence: safe.openTo('reader').input(one).output(challengeEvidence),
  records: safe.openTo('reader').input(ofArenas.optional()).output(trackRecords),
  /** The track records of the filter's shape, under its other settings, with derived forecasters. */
  leaderboard: safe.openTo('reader').input(scoreSettings).output(shapeLeaderboard),
  /** The settled answers behind a track record, or behind one bin of its reliability diagram. */
  results: safe.openTo('reader').input(recordQuery).output(recordResults),
  templates: safe.output(z.array(templateView)),
  /** The rule that `publish` would freeze, or why it would refuse. */
  preview: safe.input(publication).output(z.object({ title: z.string(), ruleInWords })),
  /** Reads its source and fallbacks once, as `publish` does first. */
  trySources: safe.input(publication).output(z.array(sourceProblem)),
  publish: safe.input(publication).output(challengeDetail.extend({ warnings: z.array(z.string()) })),
  /** A person's own answer. */
  submit: safe
    .openTo('forecaster')
    .input(submissionInput.extend({ name: text(80) }))
    .output(submissionReceipt),
  /** Shows the owner every answer ahead of the deadline. A person's later answers are then not blind. */
  unseal: revealing.input(one),
  estimate: safe.input(askRequest).output(runEstimate),
  /** Queues a run and returns at once. The run is null if there was nothing to ask. */
  ask: safe.input(askRequest).output(started),
  /** Tries a due challenge's feeds now. */
  settle: safe.input(one).output(challengeDetail),
  /** Tries every due challenge now, and returns those that ended. */
  settleDue: safe.output(z.array(entryId)),
  settleByHand: safe.input(manualSettlement).output(challengeDetail),
  cancel: safe.input(one.extend({ reason: text(2000) })).output(challengeDetail),
  settings: safe.output(challengeSettings.extend({ keys: z.array(feedKeyView) })),
  configure: safe.input(challengeSettings.partial()),
  setKey: safe.input(feedKeyView.pick({ feed: true }).extend({ key: text(500).nullable() })),
};
