import { z } from 'zod';
import { instant } from '../model/common.ts';
import { withdrawnCounts } from '../model/statement.ts';
import { FINDINGS } from '../scoring/verdict.ts';

export const interval = z.tuple([z.number(), z.number()]);

/** Why a verdict is withheld. */
export const obstacle = z.enum([
  'selected',
  'mayHaveKnown',
  'oldPrices',
  'laterPrices',
  'picked',
  'corrections',
  'withdrawn',
  'overdue',
  'cancelled',
  'repeats',
  'links',
  'unbacked',
  'unanswered',
  'ownQuestions',
]);
export type Obstacle = z.infer<typeof obstacle>;

export const basis = z.string().nullable().describe('The condition on which the verdict holds. Null for a live record');

/** What a verdict rests on. */
export const evidence = z.object({
  events: z.int(),
  clusters: z.int().describe('The independent observations among them'),
  gap: z.number().nullable().describe("Under the venues' outcomes, and without what was set aside"),
  interval: interval.nullable().describe('95%, corrected for the tries and, if sequential, for looking at any time'),
  finding: z
    .enum(FINDINGS)
    .describe('What that interval shows. It is the verdict only where no rule stands against it'),
  test: z.enum(['sequential', 'fixed']),
  tries: z.int().describe('The comparisons in its family, whichever are shown'),
  isExploratory: z.boolean().describe('It is under a slice or a setting that was not registered beforehand'),
  isSliced: z
    .boolean()
    .optional()
    .describe('A filter chose its rows when they were imported, which makes it exploratory'),
  isWeekly: z.boolean().optional().describe("It is of a forecast hub's series, and allows for luck that lasts"),
  obstacles: z.array(obstacle).describe('Why the verdict is withheld'),
  eventsNeeded: z.number().nullable().describe('About how many in all would show a gap of this size 4 times in 5'),
  waiting: z.int().describe('Events set aside until their expected end'),
  oldPrices: z.int().describe('Forecasts set aside, as their price was over an hour older'),
  overruled: z
    .int()
    .describe("Events on which the owner's outcome differs from the venue's or the feed's, which is used"),
  corrected: z.int().describe('Events whose outcome, from a file or a person, was changed afterwards'),
  overdue: z.int().describe('Unresolved events that should have ended, and have not been checked'),
  cancelled: z.int().describe('Challenges that were cancelled by hand after they had been answered'),
  ownQuestions: z.int().optional().describe('Events set aside, as a person wrote and resolved them. Absent if none'),
  withdrawn: withdrawnCounts.optional().describe('Absent if no withdrawn import concerns it'),
  correctedCutoffs: z
    .array(z.object({ forecaster: z.string(), from: z.string().nullable(), to: z.string(), events: z.int() }))
    .describe('Cutoffs that were entered or changed later, with the events that count only because of that'),
});
export type Evidence = z.infer<typeof evidence>;

export const changedOutcomes = z
  .object({
    overruled: evidence.shape.overruled,
    corrected: evidence.shape.corrected,
    withdrawnImports: z.int().optional().describe('Absent if there are none'),
  })
  .describe('Over the whole ledger or bundle');
export type ChangedOutcomes = z.infer<typeof changedOutcomes>;

export const evidencePath = z
  .array(z.object({ at: instant.nullable(), events: z.int(), gap: z.number(), interval: interval.nullable() }))
  .describe('The gap and its corrected interval as events came in, in order of expected end');
export type EvidencePath = z.infer<typeof evidencePath>;
