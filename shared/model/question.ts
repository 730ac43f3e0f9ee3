import { z } from 'zod';
import { link } from './addresses.ts';
import { again, entryId, eventKey, instant, label, stamp } from './common.ts';
import { LIMITS } from './limits.ts';
import { resolver } from './resolver.ts';

const market = z.strictObject({
  id: label.describe("Stable within the event: the venue's id, or else the label"),
  label: label.describe('The short name of the yes/no proposition'),
  criteria: label.optional().describe("This market's own rule"),
  strike: z
    .strictObject({ type: label, floor: z.number().optional(), cap: z.number().optional() })
    .optional()
    .describe("The venue's numeric bounds"),
});
export type Market = z.infer<typeof market>;

/** One version of an event. Nothing in it may depend on the outcome: prompts are built from it. */
export const eventTerms = z
  .strictObject({
    event: eventKey,
    title: label,
    category: label.optional(),
    url: link.optional().describe("The event's page at its venue"),
    markets: z
      .array(market)
      .max(LIMITS.marketsPerEvent, `an event may have at most ${LIMITS.marketsPerEvent} markets`)
      .refine((markets) => new Set(markets.map(({ id }) => id)).size === markets.length, 'market ids must differ'),
    structure: z
      .enum(['exclusive', 'nested', 'independent'])
      .optional()
      .describe('`exclusive`: at most one YES. `nested`: each market implies the next. Absent if unknown'),
    cluster: label.optional().describe('Events that share it are drawn together in a bootstrap'),
    scheduledClose: instant.optional().describe('The close as it was scheduled, never the actual one'),
    criteria: label.optional().describe('The rule that all of its markets share'),
    resolutionSource: label.optional().describe('Who decides the outcome'),
    rule: z
      .looseObject({ shape: label })
      .optional()
      .describe("The question's shape, with that shape's own fields. Absent for yes/no markets"),
    resolver: resolver.optional().describe("Absent where the key's venue, a file or the author gives the outcome"),
    policy: z
      .strictObject({
        frozen: z
          .literal(true)
          .optional()
          .describe('It has one version and one round, and only its signer resolves it'),
        sealed: z.literal(true).optional().describe('Its signer takes the answers, and shows none before its close'),
        private: z.literal(true).optional().describe('Its text is for this workspace alone'),
      })
      .optional(),
    template: label.optional().describe('The recurring template that it came from'),
    askedBy: label.optional().describe('The agent that set itself this challenge, by name'),
  })
  .refine(({ markets, rule }) => markets.length > 0 || rule !== undefined, {
    path: ['markets'],
    error: 'an event needs a market',
  });
export type EventTerms = z.infer<typeof eventTerms>;

export const question = eventTerms.safeExtend({ written: stamp.optional() });

/** A later version of an event, stated whole. Forecasts stay bound to the version that they saw. */
export const amendment = eventTerms.safeExtend({
  amends: entryId.describe('The question or amendment that this follows'),
  again,
  written: stamp.optional(),
});
