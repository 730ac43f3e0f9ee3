import { z } from 'zod';
import { entryId } from '../model/common.ts';
import { manualSource, onlineFeed } from '../model/resolver.ts';
import { answerNotes, challengeDraft } from './challenges.ts';
import { claimFilter, grouping } from './claims.ts';
import { exitOrder, positionOrder } from './positions.ts';

/** For each agent, but for `everyonesOrdersAMinute`. */
export const CLAIM_LIMITS = {
  questionsADay: 10,
  unsettledQuestions: 20,
  /** Of those, the ones that the owner must settle. */
  manualQuestions: 5,
  daysToSettle: 366,
  ordersAMinute: 10,
  everyonesOrdersAMinute: 120,
  /** Past it, a position can still be sold whole. */
  trades: 2000,
};

/** A feed is named, never addressed. BLS is left out, as its few requests a day are needed for challenges. */
const namedFeed = onlineFeed.omit({ url: true }).extend({ kind: onlineFeed.shape.kind.exclude(['bls']) });

export const agentQuestion = challengeDraft.omit({ fallbacks: true, retryHours: true }).extend({
  details: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe('What counts, with the edge cases. A manual source needs it'),
  source: z
    .discriminatedUnion('kind', [namedFeed, manualSource.extend({ name: z.string().trim().min(1).max(500) })])
    .describe('A feed settles it by the rule. With `manual`, the owner does, from the source that you name'),
});
export type AgentQuestion = z.infer<typeof agentQuestion>;

const { search, status, drifted, latest } = claimFilter.shape;
const ownFilter = z.strictObject({ search, status, drifted, latest });

export const ownClaimQuery = ownFilter.extend({
  event: z.string().max(2000).optional().describe("An event's key, or a challenge's id"),
  cursor: z
    .string()
    .regex(/^[1-9]\d{0,14}-\d{1,6}$/, 'must be the `next` of a page')
    .optional()
    .describe('The `next` of the page before'),
  limit: z.int().min(1).max(500).default(100),
});
export type OwnClaimQuery = z.infer<typeof ownClaimQuery>;

export const ownExposureQuery = ownFilter.extend({
  by: grouping.default('source'),
  limit: z.int().min(1).max(500).default(100),
});

const { idempotencyKey } = answerNotes.shape;

export const agentPurchase = z.strictObject({
  ...positionOrder.omit({ nonce: true }).shape,
  claim: z.string().max(2000).describe('The `claim_id` of a claim of yours on a tracked market'),
  idempotencyKey,
});
export type AgentPurchase = z.infer<typeof agentPurchase>;

export const agentSale = z.strictObject({
  ...exitOrder.omit({ nonce: true }).shape,
  position: entryId.describe('The id of a position of yours'),
  idempotencyKey,
});
export type AgentSale = z.infer<typeof agentSale>;
