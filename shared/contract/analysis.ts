import { z } from 'zod';
import { instant } from '../model/common.ts';
import { safe } from './route.ts';
import { calibrationRow, exclusions, rowIdentity, scoredProbabilities, scoreRow, scoreSettings } from './scores.ts';
import { interval } from './verdicts.ts';

const estimate = z
  .object({ mean: z.number(), interval: interval.nullable(), events: z.int() })
  .describe('A mean over events, its 95% interval, and how many events it rests on');

const analysedRow = rowIdentity.extend({ flags: scoreRow.shape.flags });
export type AnalysedRow = z.infer<typeof analysedRow>;

const analysed = z.object({ settings: scoreSettings.describe('As they were applied'), excluded: exclusions });
export type Analysed<Row = AnalysedRow> = z.infer<typeof analysed> & { rows: Row[] };

const leaning = z.enum(['above', 'below', 'unclear', 'tooFew']).describe('Where a 95% interval lies');
export type Leaning = z.infer<typeof leaning>;

export const PERIODS = ['week', 'month', 'quarter', 'year'] as const;
export type Period = (typeof PERIODS)[number];

const grouping = z.object({
  by: z.enum(['horizon', 'category', 'time']),
  period: z.enum(PERIODS).optional().describe('For `time`. If absent, the shortest that gives few groups'),
});
export type Grouping = z.infer<typeof grouping>;

const groupScores = z.object({
  group: z.string().nullable().describe('Null where the lead, category or close is unknown'),
  brier: estimate,
  paired: z
    .object({ brier: z.number(), marketBrier: z.number(), gap: estimate })
    .nullable()
    .describe('Both sides, on the rounds and markets that had a fresh price'),
});
export type GroupScores = z.infer<typeof groupScores>;

const breakdown = analysed.extend({
  grouping,
  groups: z.array(z.string().nullable()).describe('In reading order'),
  rows: z.array(analysedRow.extend({ groups: z.array(groupScores) })),
});
export type Breakdown = z.infer<typeof breakdown>;

const binnedRow = calibrationRow.extend({ flags: analysedRow.shape.flags });
export type BinnedRow = z.infer<typeof binnedRow>;

const reliabilityRow = binnedRow.extend({
  eceFloor: z.number().describe('The mean ECE of a perfectly calibrated forecaster with these probabilities'),
  eceLimit: z.number().describe('The ECE that such a forecaster passes one time in twenty'),
  overconfidence: estimate,
  leaning,
  brier: z.number().describe('Pooled: every probability weighs the same'),
  miscalibration: z.number(),
  discrimination: z.number(),
  uncertainty: z.number(),
  steps: z
    .array(z.object({ from: z.number(), to: z.number(), value: z.number(), weight: z.number() }))
    .describe('The isotonic fit of outcome on probability'),
  band: z
    .array(z.object({ probability: z.number(), interval }))
    .describe('Where the fit of a perfectly calibrated forecaster falls 95% of the time'),
});
export type ReliabilityRow = z.infer<typeof reliabilityRow>;

const conservatismRow = analysedRow.extend({
  events: z.int().describe('Behind the slope and the boldness'),
  certain: z.int().describe('Probabilities left out of both, as they or their price were 0 or 1'),
  slope: z.number().nullable(),
  slopeInterval: interval.nullable(),
  boldness: z.number().nullable(),
  boldnessInterval: interval.nullable(),
  leaning,
  onYes: z
    .object({ probability: z.number(), price: z.number(), gap: estimate })
    .nullable()
    .describe('Means over the markets that resolved YES'),
  points: z
    .array(z.object({ cell: z.int(), price: z.number(), probability: z.number(), count: z.int() }))
    .describe('Markets that resolved YES, merged where both numbers round to the same percent'),
});
export type ConservatismRow = z.infer<typeof conservatismRow>;

const structure = z.enum(['exclusive', 'nested', 'independent']);
export type Structure = z.infer<typeof structure>;

const eventStructure = z.object({
  event: z.string(),
  title: z.string(),
  markets: z.int(),
  structure: structure.nullable(),
  basis: z.enum(['user', 'venue', 'strikes', 'labels', 'outcomes']).nullable().describe('The last two are proposals'),
});
export type EventStructure = z.infer<typeof eventStructure>;

const consistencyRow = analysedRow.extend({
  exclusive: estimate.nullable(),
  meanSum: z.number().nullable(),
  nested: estimate.nullable(),
  proposed: z.int().describe('Events checked against a structure that is only proposed'),
  unchecked: z.int().describe('Rounds of such events with too few probabilities, or no single winner'),
});

const consistency = analysed.extend({ rows: z.array(consistencyRow), structures: z.array(eventStructure) });
export type Consistency = z.infer<typeof consistency>;

const structureDetail = eventStructure.extend({
  all: z.array(z.object({ id: z.string(), label: z.string(), result: z.enum(['yes', 'no']).nullable() })),
  chain: z.array(z.string()).describe('Market ids, each implying the next; empty unless nested'),
  reason: z.string().nullable().describe("Of the user's correction"),
});
export type StructureDetail = z.infer<typeof structureDetail>;

const structureCorrection = z.object({
  event: z.string(),
  structure,
  chain: z.array(z.string()).optional(),
  reason: z.string().trim().min(1).max(2000),
});
export type StructureCorrection = z.infer<typeof structureCorrection>;

const betting = z.object({
  riskAversion: z.number().min(0).max(1).default(0).describe('0 bets all on one side; 1 stakes in step with belief'),
  fee: z.number().min(0).lt(1).default(0).describe('The share of each stake that is lost to fees'),
});
export type Betting = z.infer<typeof betting>;

const returnsRow = analysedRow.extend({
  averageReturn: estimate,
  sharpe: z.number().nullable(),
  longShots: scoreRow.shape.longShots,
  profit: z.number().describe('In dollars, at $1 an event'),
  bestBets: z.array(
    z.object({ event: z.string(), title: z.string(), market: z.string(), payout: z.number(), profit: z.number() }),
  ),
  bestShare: z.number().nullable().describe('Of the profit of all winning bets'),
  returnWithoutBest: z.number().nullable(),
  curve: z
    .array(z.object({ events: z.array(z.string()), count: z.int(), at: instant.nullable(), profit: z.number() }))
    .describe('Profit so far, in order of close. On a long record a point holds several events'),
});
export type ReturnsRow = z.infer<typeof returnsRow>;

const returns = analysed.extend({ betting, rows: z.array(returnsRow) });
export type Returns = z.infer<typeof returns>;

const skillRow = analysedRow.extend({
  brier: estimate,
  logScore: estimate.nullable().describe('Null where it is infinite'),
  certainMisses: z.int().describe('Probabilities of 0 or 1 that were wrong'),
  logScoreOfRest: z.number().nullable().describe('Without the certain misses, if there were any'),
  skill: estimate.nullable(),
  adjusted: z
    .object({
      score: z.number(),
      interval: interval.nullable(),
      pool: z.int().describe('Only rows of one provenance and pool can be compared'),
      sharedEvents: z.int(),
      rank: z.int().nullable().describe('Its overall rank on the leaderboard'),
    })
    .nullable(),
});
export type SkillRow = z.infer<typeof skillRow>;

const part = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('all') }),
  z.object({ kind: z.literal('priced') }),
  z.object({ kind: z.literal('group'), grouping, group: z.string().nullable() }),
  z.object({ kind: z.literal('bin'), bin: z.int() }),
  z.object({ kind: z.literal('range'), from: z.number(), to: z.number() }),
  z.object({ kind: z.literal('cell'), cell: z.int() }),
  z.object({ kind: z.literal('bets'), events: z.array(z.string()) }),
  z.object({ kind: z.literal('inconsistent'), structure: structure.exclude(['independent']).optional() }),
]);
export type Part = z.infer<typeof part>;

const query = z.object({ settings: scoreSettings });
const partQuery = query.extend({ row: z.string(), part, limit: z.int().min(1).max(5000).default(500) });
export type PartQuery = z.infer<typeof partQuery>;

export const analysis = {
  breakdown: safe.openTo('reader').input(query.extend({ grouping })).output(breakdown),
  /** The binned diagrams alone, which need no single probability. */
  calibration: safe
    .openTo('reader')
    .input(query)
    .output(analysed.extend({ rows: z.array(binnedRow) })),
  reliability: safe
    .openTo('reader')
    .input(query)
    .output(analysed.extend({ rows: z.array(reliabilityRow) })),
  /** The same. Nothing in it is ever pending. */
  firstReliability: safe
    .openTo('reader')
    .input(query)
    .output(analysed.extend({ rows: z.array(reliabilityRow), pending: z.boolean().default(false) })),
  conservatism: safe
    .openTo('reader')
    .input(query)
    .output(analysed.extend({ rows: z.array(conservatismRow) })),
  consistency: safe.openTo('reader').input(query).output(consistency),
  structure: safe
    .openTo('reader')
    .input(z.object({ event: z.string() }))
    .output(structureDetail),
  correctStructure: safe.input(structureCorrection).output(z.void()),
  returns: safe
    .openTo('reader')
    .input(query.extend({ betting: betting.prefault({}) }))
    .output(returns),
  skill: safe
    .openTo('reader')
    .input(query)
    .output(analysed.extend({ rows: z.array(skillRow) })),
  /** The probabilities behind a point of a chart or a line of a table. */
  behind: safe.openTo('reader').input(partQuery).output(scoredProbabilities),
};
