import { z } from 'zod';
import { instant, probability } from '../model/common.ts';
import { marketPair } from '../model/decision.ts';
import { BASELINES } from '../scoring/price.ts';
import { priceAge } from './events.ts';
import { withProgress } from './progress.ts';
import { disclosing, safe } from './route.ts';

/** How two titles show that they do not ask the same. */
const clash = z.enum(['numbers', 'dates', 'negation', 'direction', 'order']);
export type Clash = z.infer<typeof clash>;

const side = z.object({
  key: z.string(),
  title: z.string(),
  venue: z.string().describe('Its venue or data set'),
  source: z.string().describe('The same in words, which for a table is its file or its sender'),
  close: instant.nullable(),
  markets: z.array(z.object({ id: z.string(), label: z.string() })),
});

const pair = z.object({
  event: side,
  sameAs: side,
  markets: z.array(marketPair).describe('By id'),
  joins: z.boolean().describe('They pair up whole, so the forecasters of one can be compared with those of the other'),
  clashes: z.array(clash),
  differences: z.array(
    z.object({
      part: z.enum(['title', 'criteria', 'resolutionSource', 'scheduledClose', 'marketCriteria']),
      market: z.string().nullable(),
      before: z.string().nullable().describe("The first event's"),
      after: z.string().nullable().describe("The second's"),
    }),
  ),
  conflicts: z
    .array(z.object({ market: z.string().nullable(), event: z.string(), sameAs: z.string() }))
    .describe('Paired outcomes that contradict each other, as each event has them'),
});
export type EventPair = z.infer<typeof pair>;

const suggestion = pair.extend({
  match: z
    .enum(['exact', 'similar', 'teammate'])
    .describe('`exact`: one wording, one close, every market paired and no conflict. `teammate`: a bundle links them'),
});
export type Suggestion = z.infer<typeof suggestion>;

const link = pair.extend({ linkedAt: instant, reason: z.string(), isMerged: z.boolean() });
export type Link = z.infer<typeof link>;

const scope = z.object({
  event: z.string().optional(),
  venues: z.array(z.string()).optional().describe('One venue, data set or file, or the two between which to look'),
});
export type LinkScope = z.infer<typeof scope>;

const named = z.object({ event: z.string(), sameAs: z.string() });
const reason = z.string().trim().min(1).optional();

const proposed = named.extend({
  markets: z.array(marketPair).optional().describe('By id or label. If absent, they are paired by their labels'),
  isOpposite: z.boolean().optional().describe('Of two events with one market each: YES in one is NO in the other'),
});
export type ProposedLink = z.infer<typeof proposed>;

const linkedPrices = z.object({
  markets: z.array(z.string()).describe("The labels of this event's markets that are paired"),
  events: z
    .array(
      side.omit({ markets: true }).extend({
        age: priceAge.nullable(),
        prices: z
          .array(probability.nullable())
          .describe('For each of `markets`, as this event asks it. Null where the quote is too wide'),
        conflicts: pair.shape.conflicts,
      }),
    )
    .describe('This event first. Empty if it has no links'),
});
export type LinkedPrices = z.infer<typeof linkedPrices>;

export const links = {
  suggest: safe.input(scope).output(withProgress(z.array(suggestion))),
  /** What `add` would link. */
  preview: safe.input(proposed).output(pair),
  /** All of them, or none. */
  add: safe.input(z.object({ links: z.array(proposed), reason })).output(withProgress(z.array(link))),
  /** Undoes a link, or rejects a suggestion. Either way the two are not suggested again. */
  remove: safe
    .input(z.object({ links: z.array(named), reason }))
    .output(withProgress(z.array(named.extend({ wasLinked: z.boolean() })))),
  list: safe.input(scope).output(withProgress(z.array(link))),
  prices: disclosing
    .openTo('reader')
    .input(z.object({ event: z.string(), baseline: z.enum(BASELINES).default('normalized') }))
    .output(linkedPrices),
};
