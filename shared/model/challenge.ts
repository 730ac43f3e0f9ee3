import { z } from 'zod';
import { decimal, instant, label, stamp } from './common.ts';

export const shape = z.enum(['direction', 'number', 'binary', 'category']);
export type Shape = z.infer<typeof shape>;

export const direction = z.enum(['bullish', 'neutral', 'bearish']);
export type Direction = z.infer<typeof direction>;

export const period = z.iso.date().describe("A bar's day, or the first day of a month or quarter");

const reference = z
  .union([z.strictObject({ value: decimal }), z.strictObject({ period })])
  .describe('A stated price, or the period whose value is read at settlement, from the source that settles');

export const challengeRule = z.discriminatedUnion('shape', [
  z.strictObject({
    shape: z.literal('direction'),
    reference,
    bandPercent: decimal.describe('The half-width of the neutral band, in percent of the reference'),
    boundary: z.enum(['neutral', 'move']).describe('Who owns a move exactly on the band'),
  }),
  z.strictObject({
    shape: z.literal('number'),
    unit: label.optional(),
    scale: z.number().min(1e-12).describe('The CRPS that earns 50 points'),
  }),
  z.strictObject({
    shape: z.literal('binary'),
    threshold: z
      .strictObject({ value: decimal, boundary: z.enum(['yes', 'no']).describe('Who owns a value exactly on it') })
      .optional()
      .describe('Yes is above it. Absent where a person names the outcome'),
  }),
  z.strictObject({
    shape: z.literal('category'),
    categories: z.array(label).min(2).max(100),
    ordered: z.boolean(),
    cuts: z
      .strictObject({
        values: z.array(decimal).describe('Rising, one between each two categories'),
        boundary: z.enum(['lower', 'upper']).describe('Which category owns a value exactly on a cut'),
      })
      .optional()
      .describe('Absent where a person names the outcome'),
  }),
]);
export type Rule = z.infer<typeof challengeRule>;

export const onlineFeed = z.strictObject({
  kind: z.enum(['coinbase', 'yahoo', 'fred', 'bls']),
  series: z.string().regex(/^[\w^][\w^=.&-]{0,39}$/, 'must be a symbol or series id, such as BTC-USD or UNRATE'),
  change: z.literal(true).optional().describe('The change from the period before, both from one vintage'),
  url: label.describe("The service's address when the challenge was published"),
});
export type OnlineFeed = z.infer<typeof onlineFeed>;

export const fileFeed = z.strictObject({
  kind: z.literal('csv'),
  file: label.describe("Relative to the workspace's folder, or absolute. It has a `date` column"),
  series: label.describe('The column that holds the values'),
});
export type FileFeed = z.infer<typeof fileFeed>;

export const manualSource = z.strictObject({ kind: z.literal('manual'), name: label.describe('Where to look') });

const feed = z.discriminatedUnion('kind', [onlineFeed, fileFeed]);
export type Feed = z.infer<typeof feed>;

export const SCORING_RULES = {
  direction: 'confidence-points',
  number: 'crps',
  binary: 'brier',
  category: 'brier',
} as const satisfies Record<Shape, string>;

export const challengeTerms = z.strictObject({
  title: label.describe('The question'),
  details: label.optional().describe('Further criteria, in words'),
  deadline: instant.describe('A submission counts if it is stamped before this'),
  settlesAt: instant,
  rule: challengeRule,
  scoring: z.enum(SCORING_RULES),
  period: period.optional().describe('What the feeds are read for. Absent with a manual source'),
  source: z.discriminatedUnion('kind', [onlineFeed, fileFeed, manualSource]),
  fallbacks: z.array(feed).max(5).describe('Tried in order once the retry window has passed'),
  retryHours: z.number().min(0).max(2400).describe('How long after the settlement time missing data is waited for'),
  template: label.optional().describe('The recurring template that it came from'),
});
export type ChallengeTerms = z.infer<typeof challengeTerms>;

/** The whole rule. It is never amended, only cancelled. */
export const challenge = challengeTerms.extend({ written: stamp });

/** The outcomes that a challenge can have; none for a number. */
export function outcomesOf(rule: Rule): string[] {
  if (rule.shape === 'direction') return direction.options;
  if (rule.shape === 'binary') return ['yes', 'no'];
  return rule.shape === 'category' ? rule.categories : [];
}

/** Whether the rule reads its outcome from a number. Otherwise a person names it. */
export function needsValue(rule: Rule): boolean {
  if (rule.shape === 'binary') return rule.threshold !== undefined;
  return rule.shape !== 'category' || rule.cuts !== undefined;
}
