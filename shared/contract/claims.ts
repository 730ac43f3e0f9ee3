import { z } from 'zod';
import { entryId, instant, standing } from '../model/common.ts';
import { answer } from '../shapes/index.ts';
import { ruleChange } from './events.ts';
import { claimBook, exitOrder, portfolio, positionOrder, positionView } from './positions.ts';
import { disclosing, safe } from './route.ts';

const text = z.string().nullable();

/** Its fields are spelt as settlement ledgers elsewhere spell them. */
export const claim = z.object({
  claim_id: z.string().describe("`forecast id:market id`, or a submission's id"),
  claim_text: z.string(),
  resolution_criteria: text.describe('As it read when the claim was written'),
  resolution_source: text,
  source_set: z
    .array(z.string())
    .describe('The sources that it cites or that its tools read, each by its address or else its title'),
  written_at: instant.nullable(),
  model_version: z.string(),
  prompt_version: text,
  stated_distribution: z
    .union([z.number(), answer])
    .describe("A probability; or, for a challenge that is no yes/no question, the submission's answer"),
  market_price_at_action: z.number().nullable().describe("The normalized price of the forecast's round"),
  base_rate: z.number().nullable(),
  reference_class: text,
  assumptions: z.array(z.string()),
  kind: z.enum(['market', 'challenge']),
  event: z.string().describe("The event's key, or the challenge's id"),
  forecaster: z.string().describe('The name, with its type and signer where those set it apart'),
  forecaster_id: entryId,
  prompt_id: entryId.nullable(),
  provenance: standing,
  study: text.describe('The study and arm that asked for it, if any'),
  revises: entryId.nullable().describe('The forecast or submission that its own revises'),
  revision_reason: text,
  is_date: z.literal(true).optional().describe('The values of its distribution are in milliseconds since 1970'),
  superseded: z.boolean().describe('Its forecaster has answered the event again since, in the same way'),
  rule_changes: z.array(ruleChange).describe('How its rule reads otherwise today; empty if it does not'),
  outcome: text.describe("`yes`, `no` or `void`, or a challenge's outcome or `cancelled`; null while it is open"),
});
export type Claim = z.infer<typeof claim>;

export const grouping = z.enum(['source', 'event', 'assumption']);
export type Grouping = z.infer<typeof grouping>;

export const claimFilter = z.object({
  search: z.string().max(500).default('').describe('Every word must occur in the event or challenge'),
  forecaster: z.string().optional(),
  provenance: standing.optional(),
  status: z.enum(['open', 'resolved']).optional(),
  drifted: z.boolean().default(false).describe('Only claims whose rule has changed since'),
  latest: z
    .boolean()
    .default(false)
    .describe("Only each forecaster's last word on an event outside studies, and earlier claims that carry a position"),
  group: z.object({ by: grouping, key: z.string() }).optional().describe('Only the claims of one exposure group'),
});
export type ClaimFilter = z.infer<typeof claimFilter>;

const cursor = z.object({ seq: z.int().positive(), skip: z.int().nonnegative() });
export type ClaimCursor = z.infer<typeof cursor>;

const claimQuery = claimFilter.extend({
  from: cursor.nullable().default(null).describe('The `next` of the page before'),
  limit: z.int().min(1).max(10_000).default(100),
});
export type ClaimQuery = z.infer<typeof claimQuery>;

const claimPage = z.object({ claims: z.array(claim), next: cursor.nullable() });
export type ClaimPage = z.infer<typeof claimPage>;

const claimCount = z.object({
  claims: z.int(),
  hidden: z.int().describe('Further claims that blind mode or the seal of an open challenge leaves out'),
});
export type ClaimCount = z.infer<typeof claimCount>;

const exposed = z.object({ claims: z.int(), positions: z.int(), stakeUsd: z.number() });

const exposureGroup = exposed.extend({
  key: z.string(),
  name: z.string(),
  url: text,
  events: z.int(),
  forecasters: z.int(),
});
export type ExposureGroup = z.infer<typeof exposureGroup>;

const exposureQuery = claimFilter.extend({ by: grouping, limit: z.int().min(1).default(100) });
export type ExposureQuery = z.infer<typeof exposureQuery>;

export const exposure = z.object({
  all: exposed.describe('Every matching claim, once. A claim may be in several groups'),
  ungrouped: z.int().describe('Claims that cite no source, or state no assumption'),
  total: z.int().describe('How many groups there are'),
  groups: z.array(exposureGroup).describe('Largest stake first, then most events, then most claims'),
});
export type Exposure = z.infer<typeof exposure>;

const driftedRule = z.object({
  event: z.string(),
  title: z.string(),
  version: entryId.describe('The version that the claims were written under'),
  amendedAt: instant.describe('When the current version was recorded'),
  claims: z.int(),
  forecasters: z.array(z.string()),
  changes: z.array(ruleChange),
});
export type DriftedRule = z.infer<typeof driftedRule>;

const statedRule = z.object({
  event: z.string(),
  criteria: z.string().trim().min(1).max(20_000).optional(),
  resolutionSource: z.string().trim().min(1).max(2000).optional(),
});
export type StatedRule = z.infer<typeof statedRule>;

export const claims = {
  /** Newest first. */
  list: disclosing.openTo('forecaster').input(claimQuery).output(claimPage),
  count: safe.openTo('forecaster').input(claimFilter).output(claimCount),
  exposure: disclosing.openTo('forecaster').input(exposureQuery).output(exposure),
  /** Each rule that changed after claims were written under it, the latest change first. */
  drift: safe.openTo('forecaster').input(claimFilter).output(z.array(driftedRule)),
  /** The workspace's own, or one agent's. They are never mixed. */
  positions: disclosing
    .openTo('forecaster')
    .input(z.object({ agent: z.string().optional() }).optional())
    .output(portfolio),
  /** Fetches the order book of a claim's market, less what this workspace's paper orders have taken from it. */
  orderBook: disclosing
    .openTo('forecaster')
    .input(z.object({ claim: z.string() }))
    .output(claimBook),
  /** Buys on paper through a fresh order book, and no deeper. */
  takePosition: disclosing.openTo('forecaster').input(positionOrder).output(positionView),
  /** Sells on paper in the same way. */
  exitPosition: disclosing.openTo('forecaster').input(exitOrder).output(positionView),
  /** Amends an open event that lacks criteria or a resolution source, so that it can be forecast. */
  stateRule: safe.input(statedRule).output(z.object({ version: entryId })),
};
