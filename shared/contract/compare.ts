import { z } from 'zod';
import { instant } from '../model/common.ts';
import { VERDICTS } from '../scoring/verdict.ts';
import { contextView } from './events.ts';
import { safe } from './route.ts';
import { exclusions, rowIdentity, scoreRow, scoreSettings } from './scores.ts';
import { basis, evidence } from './verdicts.ts';

/** A row of the leaderboard. The market is one contender, `market`, whatever the provenance of the other. */
const contender = rowIdentity.extend({ flags: scoreRow.shape.flags, excluded: exclusions });
export type Contender = z.infer<typeof contender>;

const loss = z.string().describe("What is compared: Brier, or a shape's own loss");

const pairScores = z.object({
  events: z.int().describe('This and every score cover only the rounds and markets that both answered'),
  rounds: z.int(),
  probabilities: z.int(),
  losses: z.tuple([z.number(), z.number()]).nullable().describe('Null, like the gap, where they share nothing'),
  briers: z.tuple([z.number(), z.number()]).nullable().describe('The same, where the loss is Brier'),
  gap: z.number().nullable().describe("The first's loss minus the second's. Below 0, the first is better"),
  interval: z.tuple([z.number(), z.number()]).nullable(),
  verdict: z.enum(VERDICTS).describe('On the first, against the second'),
  basis,
  evidence,
  pValue: z
    .number()
    .nullable()
    .describe('From a paired, cluster-robust t-test, with no correction. Null where there are too few events'),
  eventsNeeded: z
    .number()
    .nullable()
    .describe('Where it cannot tell: about how many events in all would show a true gap of this size 4 times in 5'),
  detectableGap: z.number().nullable().describe('The smallest true gap that these events would show 4 times in 5'),
  contextsDiffered: z.int().describe('Rounds in which the two were shown different things'),
  contextsUnknown: z.int().describe('Rounds in which what one of them was shown is not on record'),
  mixedProvenance: z.boolean(),
});
export type PairScores = z.infer<typeof pairScores>;

const opinion = z.object({
  probability: z.number(),
  rationale: z.string().nullable(),
  sources: contextView.shape.sources,
});

const disagreement = z.object({
  event: z.string(),
  title: z.string(),
  market: z.string(),
  roundAt: instant.nullable(),
  price: z.number().nullable(),
  result: z.enum(['yes', 'no']),
  opinions: z.tuple([opinion, opinion]),
});
export type Disagreement = z.infer<typeof disagreement>;

const side = z.string().describe('A row, its label, `label@provenance`, a name that only one row has, or `market`');

const comparisonQuery = z.object({ settings: scoreSettings, first: side, second: side });
export type ComparisonQuery = z.infer<typeof comparisonQuery>;

const comparison = pairScores.extend({
  settings: scoreSettings,
  loss,
  first: contender,
  second: contender,
  unshared: z.tuple([z.int(), z.int()]).describe("Each forecaster's rounds that count for it and are not compared"),
  disagreements: z.array(disagreement).describe('The largest first, and one for an event at most'),
  excluded: exclusions,
});
export type Comparison = z.infer<typeof comparison>;

const matrixPair = pairScores.extend({
  first: z.string().describe('The `row` of a contender'),
  second: z.string(),
  holmPValue: z
    .number()
    .nullable()
    .describe('Adjusted for the number of pairs shown. The verdict allows for those not shown too'),
  holmVerdict: z.enum(VERDICTS).describe('The same as `verdict`'),
});
export type MatrixPair = z.infer<typeof matrixPair>;

const matrix = z.object({
  settings: scoreSettings,
  loss,
  contenders: z.array(contender).describe('By provenance, then by Brier; the market last'),
  pairs: z.array(matrixPair).describe('Each pair that shares a round, once'),
  excluded: exclusions,
});
export type Matrix = z.infer<typeof matrix>;

export const compare = {
  pair: safe.openTo('reader').input(comparisonQuery).output(comparison),
  matrix: safe.openTo('reader').input(scoreSettings).output(matrix),
};

const OPPOSITES = { better: 'worse', worse: 'better' } as const;

function opposite<Word extends string>(word: Word): Word | 'better' | 'worse' {
  return word === 'better' || word === 'worse' ? OPPOSITES[word as 'better' | 'worse'] : word;
}

/** The same scores, as the second side sees them. */
export function reversed<Scores extends PairScores>(scores: Scores): Scores {
  const negated = (gap: number | null): number | null => (gap === null ? null : 0 - gap);
  const mirrored = (ends: [number, number] | null): [number, number] | null => ends && [0 - ends[1], 0 - ends[0]];
  const swapped = (both: [number, number] | null): [number, number] | null => both && [both[1], both[0]];
  const { losses, briers, gap, interval, verdict, evidence: own } = scores;
  return {
    ...scores,
    losses: swapped(losses),
    briers: swapped(briers),
    gap: negated(gap),
    interval: mirrored(interval),
    verdict: opposite(verdict),
    evidence: { ...own, gap: negated(own.gap), interval: mirrored(own.interval), finding: opposite(own.finding) },
  };
}
