import { z } from 'zod';
import { entryId, instant } from '../model/common.ts';
import { eventDetail, eventHead, priceAge, ruleChange } from './events.ts';
import { disclosing, safe } from './route.ts';

/** From the most pressing. */
export const REASON_KINDS = ['moved', 'rule', 'due', 'closing', 'models', 'stale', 'settled'] as const;
export type ReasonKind = (typeof REASON_KINDS)[number];

const market = z.string().nullable().describe("The market's label. Null where the event has only one, or none");
const worded = z.object({ text: z.string().describe('The same in a sentence') });

const reason = z.discriminatedUnion('kind', [
  worded.extend({ kind: z.literal('moved'), market, from: z.number(), to: z.number(), yours: z.number() }),
  worded.extend({ kind: z.literal('rule'), changes: z.array(ruleChange) }),
  worded.extend({ kind: z.literal('due'), at: instant }),
  worded.extend({ kind: z.literal('closing'), at: instant }),
  worded.extend({
    kind: z.literal('models'),
    market,
    models: z.int(),
    median: z.number().describe("Of the models' probabilities or, where a number is asked for, of their centres"),
    yours: z.number(),
  }),
  worded.extend({ kind: z.literal('stale'), at: instant.describe('When you last forecast or reaffirmed') }),
  worded.extend({ kind: z.literal('settled'), result: z.string() }),
]);
export type Reason = z.infer<typeof reason>;

const state = z.string().describe('Differs once its rule or result does');

const queueItem = eventHead.extend({
  version: entryId,
  state,
  reasons: z.array(reason).describe('The most pressing first'),
  forecastAt: instant.nullable().describe('Of your last forecast'),
  structure: eventDetail.shape.structure,
  markets: z
    .array(z.object({ id: z.string(), label: z.string(), yours: z.number().nullable(), price: z.number().nullable() }))
    .describe('Those that you can forecast in place. An event that you have neither forecast nor seen has no price'),
  priceAge: priceAge.nullable(),
  answer: z.string().nullable().describe('Your last answer to a question that has a shape, in words'),
  resolves: z.enum(['yes-no', 'value']).nullable().describe('How you resolve it, if it is your own question and due'),
});
export type QueueItem = z.infer<typeof queueItem>;

const chore = z.object({
  kind: z.enum(['run', 'arena', 'conflict', 'challenge', 'sync', 'webhook']),
  id: z.string().nullable().describe('The run, arena or event'),
  title: z.string(),
  state: z.string(),
  isFault: z.boolean(),
  detail: z.string().nullable(),
  at: instant.nullable(),
});
export type Chore = z.infer<typeof chore>;

const name = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .optional()
  .describe('Whose queue. If absent "Me", or else the newest person here');

const queueQuery = z.object({ name, limit: z.int().min(1).default(50) });
export type QueueQuery = z.infer<typeof queueQuery>;

const queue = z.object({
  at: instant,
  name: z.string(),
  people: z.array(z.string()).describe('All who forecast here, each of whom has a queue'),
  total: z.int().describe('How many events the queue holds'),
  items: z.array(queueItem).describe('One for each event: yours first, and then the most pressing'),
  chores: z.array(chore).describe('What else in the workspace needs you'),
});
export type Today = z.infer<typeof queue>;

const points = z.number().min(1).max(100);
const days = z.number().min(0.1).max(365);

export const todaySettings = z.object({
  movePoints: points,
  modelPoints: points,
  staleDays: days,
  closingDays: days,
  alerts: z.array(z.enum(REASON_KINDS)),
  webhookFormat: z.enum(['auto', 'slack', 'discord', 'ntfy']),
});
export type TodaySettings = z.infer<typeof todaySettings>;

const webhookStatus = z.object({
  source: z.enum(['keychain', 'memory', 'environment']).nullable().describe('Where this process has its address from'),
  variable: z.string(),
  waiting: z.int().describe('How many alerts it has yet to take'),
  failure: z.object({ at: instant, message: z.string(), retryAt: instant }).nullable(),
});
export type WebhookStatus = z.infer<typeof webhookStatus>;

const settingsView = todaySettings.extend({ webhook: webhookStatus });
export type TodaySettingsView = z.infer<typeof settingsView>;

const dismissal = z.object({ name, events: z.array(z.object({ event: z.string(), state: state.optional() })).min(1) });
export type Dismissal = z.infer<typeof dismissal>;

export const today = {
  queue: disclosing.openTo('forecaster').input(queueQuery).output(queue),
  /**
   * Takes events off the queue until something new happens to them. Where you have a forecast this reaffirms it: it goes
   * on standing, and as no entry is added, no score can change.
   */
  dismiss: safe.openTo('forecaster').input(dismissal),
  /** Forgets that they were dismissed. */
  restore: safe.openTo('forecaster').input(dismissal),
  settings: safe.output(settingsView),
  configure: safe.input(todaySettings.partial()).output(settingsView),
  /** The address is a secret, and is kept with the keys. Null forgets it, and the alerts that wait for it. */
  setWebhook: safe.input(z.object({ url: z.string().trim().max(2000).nullable() })),
  testWebhook: safe,
};
