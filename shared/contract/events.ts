import { z } from 'zod';
import { contextMode, entryId, instant, probability, standing } from '../model/common.ts';
import { search } from '../model/context.ts';
import { quantiles } from '../model/forecast.ts';
import { forecasterType } from '../model/forecaster.ts';
import { eventTerms } from '../model/question.ts';
import { result } from '../model/resolution.ts';
import { MOST_TAGS, tag } from '../model/tag.ts';
import { BASELINES } from '../scoring/price.ts';
import { FLAGS, namesOf } from '../scoring/wording.ts';
import { answer, questionRule } from '../shapes/index.ts';
import { ladder } from '../shapes/ladder.ts';
import { challengeDetail, challengeSummary, submissionView } from './challenges.ts';
import { disclosing, revealing, safe } from './route.ts';

const text = z.string().nullable();
const baseline = z.enum(BASELINES).default('normalized');

export const eventStatus = z
  .enum(['open', 'closed', 'resolved'])
  .describe('`closed`: past its close, and not every market is final yet');
export type EventStatus = z.infer<typeof eventStatus>;

export const eventHead = z.object({
  key: z.string(),
  title: z.string(),
  category: text,
  venue: z.string().describe('Its venue or data set'),
  status: eventStatus,
  close: instant.nullable().describe('The actual close once that is known, and until then the scheduled one'),
  hidden: z.boolean().describe("Blind mode or a seal has left out its prices and others' forecasts"),
});
export type EventHead = z.infer<typeof eventHead>;

export const priceAge = z.object({
  takenAt: instant.nullable().describe('When the prices were taken. Null where a file does not say'),
  isFailing: z.boolean().describe('The latest sync failed, so these are the last prices that are known'),
});
export type PriceAge = z.infer<typeof priceAge>;

const eventTag = z.object({ tag: z.string(), isOwn: z.boolean().describe('The user set it, and not the venue') });
export type EventTag = z.infer<typeof eventTag>;

const tags = z.array(tag).max(MOST_TAGS, `An event has at most ${MOST_TAGS} tags of yours`);
const move = z
  .number()
  .nullable()
  .describe('Since a day before. Null where either price is unknown or its spread wide');

const PLAIN_SORTS = ['close', 'title', 'markets'] as const;
export const EVENT_SORTS = [...PLAIN_SORTS, 'gap', 'move'] as const;

export const eventQuery = z.object({
  search: z.string().max(500).default('').describe('Every word must occur in the title, id, category or a market'),
  status: eventStatus.optional(),
  category: z.string().optional(),
  venue: z.string().optional(),
  shape: z.string().optional().describe('`markets`, or the name of a shape'),
  tags: tags.optional().describe('It must have them all'),
  sort: z
    .enum(EVENT_SORTS)
    .default('close')
    .describe(
      '`close`: the next to close, then the last closed. `gap`, `move`: the largest, either way, of open events',
    ),
  forecaster: z.string().optional().describe("Whose gap is sorted by. Anyone's, if absent"),
  reverse: z.boolean().default(false),
  baseline,
  offset: z.int().nonnegative().default(0),
  limit: z.int().min(1).max(500).default(100),
});
export type EventQuery = z.infer<typeof eventQuery>;

const eventSearch = eventQuery
  .omit({ baseline: true, offset: true, forecaster: true })
  .extend({ sort: z.enum(PLAIN_SORTS).default('close'), limit: z.int().min(1).default(12) });
export type EventSearch = z.infer<typeof eventSearch>;

const shaped = z
  .object({
    rule: questionRule,
    result: text.describe('In words, once it has ended'),
    value: z.number().nullable().describe('What was observed'),
  })
  .nullable()
  .describe('Null for yes/no markets');

const eventSummary = eventHead.extend({
  shaped,
  markets: z.int(),
  challenge: challengeSummary.nullable(),
  tags: z.array(eventTag),
  priceAge: priceAge.nullable(),
  lead: z
    .object({ label: z.string(), price: z.number().nullable(), move, result: result.nullable() })
    .nullable()
    .describe('The market that stands for the event: the favourite among rivals, and otherwise the one nearest even'),
  forecasts: z
    .array(
      z.object({
        forecaster: z.string(),
        probability: z.number(),
        gap: z.number().nullable().describe('To the price in the same round'),
        currentGap: z.number().nullable().describe('To the current price, while the event is open'),
      }),
    )
    .describe("Each forecaster's latest word on that market"),
  centres: z
    .array(z.object({ forecaster: z.string(), centre: z.number() }))
    .describe("Where a number is asked for, the centre of each forecaster's latest answer"),
});
export type EventSummary = z.infer<typeof eventSummary>;

const eventPage = z.object({ at: instant, total: z.int(), items: z.array(eventSummary) });
export type EventPage = z.infer<typeof eventPage>;

const facets = z.object({
  categories: z.array(z.string()),
  venues: z.array(z.string()),
  shapes: z.array(z.string()),
  forecasters: z.array(z.string()),
  tags: z.array(eventTag.extend({ events: z.int() })),
});
export type Facets = z.infer<typeof facets>;

export const roundView = z.object({
  id: entryId,
  takenAt: instant.nullable(),
  isReplayed: z.boolean().describe("It was rebuilt later from the venue's history"),
  context: entryId.nullable().describe('Its latest context'),
  quotes: z
    .array(
      z
        .object({
          price: z.number(),
          bid: z.number().nullable(),
          ask: z.number().nullable(),
          volume: z.number().nullable(),
        })
        .nullable(),
    )
    .describe('One for each market; null where it has no price'),
});
export type RoundView = z.infer<typeof roundView>;

export const contextView = z.object({
  id: entryId,
  sources: z.array(z.object({ title: z.string(), url: text, publishedAt: instant.nullable(), text, via: text })),
  search: search.nullable(),
});
export type ContextView = z.infer<typeof contextView>;

const author = {
  round: entryId,
  forecaster: z.string().describe('The name, with its type and signer where those set it apart'),
  label: z.string().describe('The name, with whatever sets this variant apart'),
};

const forecastView = z.object({
  id: entryId,
  ...author,
  type: forecasterType,
  ownName: text.describe("The person's name, if it was typed in this workspace, or for a teammate if it is theirs"),
  standing,
  madeAt: instant.nullable(),
  mode: contextMode.nullable(),
  context: entryId.nullable(),
  blind: z.boolean(),
  shortened: z.boolean().describe('Its context was cut to fit the model'),
  flags: z.array(z.enum(namesOf(FLAGS))),
  probabilities: z.array(z.number().nullable()).describe('One for each market'),
  filledFrom: z
    .object({ quantiles, step: z.number().nullable() })
    .nullable()
    .describe('The distribution that filled a ladder'),
  rationale: text,
  cites: z.array(z.int()),
  baseRate: z.object({ probability: z.number(), referenceClass: z.string() }).nullable(),
  assumptions: z.array(z.string()),
  revisionReason: text,
  attempts: z.array(entryId),
  members: z.int().describe('How many forecasts it pools'),
  sealed: z.boolean().nullable().describe('Whether a command ran sealed'),
  selfReported: z
    .object({ sources: submissionView.shape.sources, costUsd: z.number().nullable() })
    .describe('What its forecaster says that it read and spent'),
  submission: submissionView
    .pick({ answer: true, status: true, sources: true, score: true })
    .nullable()
    .describe('On a question that has a shape'),
});
export type ForecastView = z.infer<typeof forecastView>;

const derivedView = forecastView
  .pick({ round: true, forecaster: true, label: true, standing: true, madeAt: true, flags: true, probabilities: true })
  .extend({
    id: z.string().describe('No entry has it: the forecast is worked out each time that it is read'),
    type: z.literal('derived'),
    description: z.string(),
    answer: submissionView.shape.answer.nullable().describe('On a challenge'),
  });
export type DerivedView = z.infer<typeof derivedView>;

const failureView = z.object({ attempt: entryId, ...author, madeAt: instant, error: z.string() });
export type FailureView = z.infer<typeof failureView>;

const change = z.object({
  part: z.enum(['title', 'criteria', 'resolutionSource', 'scheduledClose', 'market', 'marketCriteria', 'outcome']),
  market: text,
  before: text,
  after: text,
});

export const ruleChange = change.extend({ part: change.shape.part.exclude(['outcome']) });

const revisionView = z.object({ id: entryId, recordedAt: instant, reason: text, changes: z.array(change) });
export type RevisionView = z.infer<typeof revisionView>;

export const marketView = z.object({
  id: z.string(),
  label: z.string(),
  criteria: text,
  isDropped: z.boolean().describe('The current version no longer has it'),
  result: result.nullable(),
  payout: z.number().nullable(),
});
export type MarketView = z.infer<typeof marketView>;

export const eventDetail = eventHead.extend({
  shaped,
  version: entryId.describe('Its current version'),
  url: text,
  structure: eventTerms.shape.structure.unwrap().nullable(),
  scheduledClose: instant.nullable(),
  criteria: text,
  resolutionSource: text,
  sync: z
    .object({ lastSuccessAt: instant.nullable(), error: text.describe('Why the latest try failed, if it did') })
    .nullable()
    .describe('Null unless it is tracked at a venue'),
  challenge: challengeDetail.omit({ submissions: true }).nullable(),
  own: z
    .object({
      isPrivate: z.boolean(),
      isMine: z.boolean().describe('It was written in this workspace, and the caller may change it'),
      author: z.string().nullable().describe('The teammate who wrote it'),
      note: z.string().nullable().describe('How its outcome was known, or why it was corrected'),
    })
    .nullable()
    .describe('Null unless a person wrote it, and resolves it'),
  markets: z.array(marketView),
  tags: z.array(eventTag),
  current: z
    .object({
      at: instant.describe('When they were read here'),
      age: priceAge,
      quotes: roundView.shape.quotes,
      moves: z.array(move),
    })
    .nullable()
    .describe('The last known prices of an event that has not resolved, one for each market. They need be in no round'),
  ladder: ladder.nullable().describe("Null unless every market's bounds on one number or date can be read for certain"),
  rounds: z.array(roundView).describe('Oldest first'),
  contexts: z.array(contextView),
  forecasts: z.array(forecastView).describe('Oldest first'),
  failures: z.array(failureView),
  revisions: z.array(revisionView).describe('Each amendment and each overturned result, as a difference'),
});
export type EventDetail = z.infer<typeof eventDetail>;
export type ShapedView = NonNullable<EventDetail['shaped']>;
export type ChallengeView = NonNullable<EventDetail['challenge']>;

const trailEntry = z.object({
  seq: z.int(),
  id: entryId,
  kind: z.string(),
  recordedAt: instant,
  summary: z.string(),
});
export type TrailEntry = z.infer<typeof trailEntry>;

export const ownForecast = z.object({
  event: z.string(),
  version: entryId.describe('The version of the event that the person was reading'),
  name: z.string().trim().min(1).max(80),
  nonce: z
    .string()
    .regex(/^[0-9a-f]{32}$/)
    .describe('Random, and the same on a retry: one nonce gives one forecast'),
  probabilities: z
    .array(z.object({ market: z.string(), probability }))
    .optional()
    .describe('For yes/no markets'),
  answer: answer.optional().describe("In the form of the question's shape, in place of probabilities"),
  quantiles: quantiles
    .optional()
    .describe('In place of probabilities: they fill every market of a ladder, or answer a number'),
  step: z
    .number()
    .nonnegative()
    .optional()
    .describe('On a ladder that does not show it: the value is a multiple of this, or 0 if it is continuous'),
  rationale: z.string().trim().optional(),
  context: entryId.optional().describe("Whose sources the rationale's numbers cite. The round's latest if absent"),
  baseRate: z.object({ probability, referenceClass: z.string().trim().min(1) }).optional(),
  assumptions: z.array(z.string().trim().min(1)).optional(),
  reason: z.string().trim().optional().describe('Needed only for a quick repeat on the same prices and sources'),
});
export type OwnForecast = z.infer<typeof ownForecast>;

const savedForecast = z.object({ id: entryId, standing, blind: z.boolean(), warning: text });
export type SavedForecast = z.infer<typeof savedForecast>;

const oneEvent = z.object({ event: z.string() });

const foundEvent = eventHead.pick({ key: true, title: true, close: true }).extend({ isPrivate: z.boolean() });
export type FoundEvent = z.infer<typeof foundEvent>;

export const events = {
  list: disclosing.openTo('reader').input(eventQuery).output(eventPage),
  /** No price and no forecast, so that it reveals nothing. */
  find: safe.openTo('reader').input(eventSearch).output(z.array(foundEvent)),
  facets: safe.openTo('reader').output(facets),
  get: disclosing.openTo('reader').input(oneEvent.extend({ baseline })).output(eventDetail),
  /** What ensembles, recalibrations and blends say in each round. None while blind mode hides the event. */
  derived: disclosing.openTo('reader').input(oneEvent).output(z.array(derivedView)),
  /** Lifts blind mode or the seal for one event, for good. */
  reveal: revealing.openTo('forecaster').input(oneEvent),
  /** Every entry that concerns the event, newest first. */
  trail: safe.openTo('reader').input(oneEvent).output(z.array(trailEntry)),
  /** The canonical JSON that an entry's id is the hash of. */
  entry: disclosing.input(oneEvent.extend({ id: entryId })).output(z.string()),
  /** Adds and removes tags of the user's own, which enter no entry and no bundle. It gives all that the event then has. */
  tag: safe.input(oneEvent.extend({ add: tags.default([]), remove: tags.default([]) })).output(z.array(eventTag)),
  forecast: safe.openTo('forecaster').input(ownForecast).output(savedForecast),
};
