import { z } from 'zod';
import { arm, contextMode, instant, provenance } from '../model/common.ts';
import { DEFAULT_SEED } from '../scoring/bootstrap.ts';
import { BINS } from '../scoring/ece.ts';
import { HORIZONS } from '../scoring/lead-bands.ts';
import { BASELINES, DEFAULT_MAX_SPREAD } from '../scoring/price.ts';
import { VERDICTS } from '../scoring/verdict.ts';
import { EXCLUSIONS, FLAGS, namesOf } from '../scoring/wording.ts';
import { shape } from '../shapes/index.ts';
import { safe } from './route.ts';
import { basis, evidence, evidencePath, interval } from './verdicts.ts';

const names = z.array(z.string()).optional();

export const exclusions = z
  .partialRecord(z.enum(namesOf(EXCLUSIONS)), z.int())
  .describe('What was left out, by reason');

/** An absent or empty list lets everything through. */
export const scoreFilter = z.object({
  shape: shape.optional().describe('Challenges of this shape. Without it, yes/no markets: shapes are never pooled'),
  forecasters: names,
  events: names.describe('Keys, or outside ids'),
  categories: names,
  venues: names.describe('Venues or data sets'),
  provenances: z.array(provenance).optional(),
  modes: z.array(contextMode).optional(),
  horizons: z.array(z.enum(HORIZONS)).optional().describe('Bands of lead'),
  prompts: names.describe('`name@version`, or a name for all of its versions'),
  study: z.string().min(1).optional().describe("Only this study's arms count. Without it, no arm does"),
  from: instant.optional().describe('The earliest forecast time; for a backtest, the time of its round'),
  to: instant.optional(),
});
export type ScoreFilter = z.infer<typeof scoreFilter>;

export const scoreSettings = z.object({
  baseline: z.enum(BASELINES).default('normalized'),
  minLeadHours: z.number().nonnegative().default(3),
  common: z.boolean().default(false).describe('Keep only the rounds that every forecaster of a provenance answered'),
  afterScheduledClose: z
    .boolean()
    .default(false)
    .describe(
      "Count an event only once the ledger's last entry is past its scheduled close, as YES tends to resolve early",
    ),
  maxSpread: z
    .number()
    .min(0)
    .max(1)
    .default(DEFAULT_MAX_SPREAD)
    .describe('A quote whose asks sum to more than 1 plus this is left out of the baseline and gaps'),
  weights: z
    .enum(['time', 'equal'])
    .default('time')
    .describe('How the forecasts on one event are weighed, for those who choose when to forecast'),
  withLeaks: z.boolean().default(false).describe('Judge and rank what may have known the outcome'),
  seed: z.int32().default(DEFAULT_SEED),
  filter: scoreFilter.default({}),
});
export type ScoreSettings = z.infer<typeof scoreSettings>;

export const DEFAULT_SETTINGS: ScoreSettings = scoreSettings.parse({});

/** Whether every row has all of its evidence, by the usual rules. Choosing which rows to show changes none of them. */
export function isDefaultView(settings: ScoreSettings): boolean {
  const { events, categories, venues, horizons, from, to } = settings.filter;
  const rules = ['baseline', 'minLeadHours', 'common', 'afterScheduledClose', 'maxSpread', 'weights'] as const;
  const isSlice = [events, categories, venues, horizons, from, to].some((only) => only?.length);
  return !isSlice && rules.every((rule) => settings[rule] === DEFAULT_SETTINGS[rule]);
}

/** The same rows, with every slice and changed rule taken away. */
export function defaultViewOf({ withLeaks, seed, filter }: ScoreSettings): ScoreSettings {
  const { shape, forecasters, provenances, modes, prompts, study } = filter;
  return { ...DEFAULT_SETTINGS, withLeaks, seed, filter: { shape, forecasters, provenances, modes, prompts, study } };
}

export const rowIdentity = z.object({
  row: z.string().describe('Tells rows apart: forecaster version, prompt version, context mode and provenance'),
  forecaster: z.string().describe('Its name; `market` is the baseline'),
  displayName: z.string().describe('Who it is: the name, with its type and signer where those set it apart'),
  label: z.string().describe('The name, with whatever sets this row apart from others of that name'),
  forecasterId: z.string().describe('The id of the forecaster version, or `market`'),
  signer: z.string().nullable(),
  promptId: z.string().nullable(),
  mode: contextMode.nullable(),
  provenance: z.enum([...provenance.options, 'none']),
  arm: arm.nullable().describe('Null outside a study'),
  mayHaveKnown: z
    .boolean()
    .describe("Its forecasts may have known the outcome, and stand apart from the forecaster's others"),
  derived: z.string().nullable().describe('How a derived forecaster is made, in words; null for any other'),
});
export type RowIdentity = z.infer<typeof rowIdentity>;

export const scoreRow = rowIdentity.extend({
  events: z.int(),
  rounds: z.int(),
  probabilities: z.int(),
  provisional: z.boolean(),
  brier: z.number().nullable().describe('Null, like every score, where nothing counts'),
  brierInterval: interval.nullable(),
  ece: z.number().nullable(),
  eceInterval: interval.nullable(),
  averageReturn: z.number().nullable(),
  averageReturnInterval: interval.nullable(),
  longShots: z.boolean().describe('A few long shots dominate the return'),
  brierVsMarket: z.number().nullable().describe("Its Brier minus the market's, on the markets that both answered"),
  brierVsMarketInterval: interval.nullable(),
  pairedEvents: z.int().describe('The events behind the gap to the market'),
  verdict: z
    .enum(VERDICTS)
    .nullable()
    .describe('Null for the market, and where no forecast met a price, unless it is selected'),
  basis,
  evidence: evidence.nullable(),
  ranks: z
    .object({ brier: z.int().nullable(), ece: z.int().nullable(), averageReturn: z.int().nullable() })
    .describe('Among the rows of its provenance. `brier` is the overall rank: see `rankedBy`'),
  tiedAt: z.int().nullable().describe('The best overall rank among the rows that it cannot be told from'),
  rankedBy: z
    .enum(['gap', 'adjusted'])
    .describe('The gap to the market, or with no prices Brier adjusted for difficulty'),
  coverage: z.number().describe("The share of its provenance's scored events that it answered"),
  corrected: z.int().describe("Its events whose outcome is not the first on record, or not the venue's or the feed's"),
  excluded: exclusions,
  flags: z.partialRecord(z.enum(namesOf(FLAGS)), z.int()).describe('Forecasts that count, with a caveat'),
});
export type ScoreRow = z.infer<typeof scoreRow>;

export const leaderboard = z.object({
  settings: scoreSettings.extend({ draws: z.int(), scoringVersion: z.int() }),
  excluded: exclusions,
  rows: z.array(scoreRow),
});
export type Leaderboard = z.infer<typeof leaderboard>;

export const calibrationRow = rowIdentity.extend({
  events: z.int(),
  probabilities: z.int(),
  ece: z.number(),
  points: z.array(
    z.object({
      bin: z.int(),
      count: z.int(),
      events: z.int(),
      meanProbability: z.number(),
      frequency: z.number(),
      band: interval,
    }),
  ),
});
export type CalibrationRow = z.infer<typeof calibrationRow>;

export const bin = z
  .int()
  .min(0)
  .max(BINS - 1);

export const scoredProbabilities = z.object({
  total: z.int(),
  items: z
    .array(
      z.object({
        event: z.string(),
        title: z.string(),
        market: z.string(),
        roundAt: instant.nullable(),
        probability: z.number(),
        price: z.number().nullable(),
        result: z.enum(['yes', 'no']),
        brier: z.number(),
      }),
    )
    .describe('Largest errors first'),
});
export type ScoredProbabilities = z.infer<typeof scoredProbabilities>;

const filterChoices = z.object({
  forecasters: z.array(z.string()),
  prompts: z.array(z.string()),
  shapes: z.array(shape),
  showsNumbers: z.boolean().describe('Only numbers can have scores so far, so screens and tables start with them'),
});
export type FilterChoices = z.infer<typeof filterChoices>;

const evidenceQuery = z.object({
  settings: scoreSettings,
  row: z.string().describe('A row, or `market`'),
  versus: z.string().default('market'),
  tries: z.int().positive().optional().describe("Those of a verdict that counts its own, as an arena's does"),
});
export type EvidenceQuery = z.input<typeof evidenceQuery> & { settings: ScoreSettings };

export const scores = {
  /** The names that the forecaster, prompt and shape filters take. */
  choices: safe.openTo('reader').output(filterChoices),
  /** Brings the stored table up to date. Every reading does so too, so this only saves the next one the wait. */
  refresh: safe.output(z.void()),
  leaderboard: safe.openTo('reader').input(scoreSettings).output(leaderboard),
  /** The same. No interval is ever pending. */
  first: safe
    .openTo('reader')
    .input(scoreSettings)
    .output(leaderboard.extend({ pending: z.boolean().default(false) })),
  /** How a row's evidence against the market, or another row, grew. */
  evidence: safe.openTo('reader').input(evidenceQuery).output(evidencePath),
};
