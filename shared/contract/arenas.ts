import { z } from 'zod';
import { eventKey, instant } from '../model/common.ts';
import { shape } from '../shapes/index.ts';
import { trackRecord } from './challenges.ts';
import { eventStatus } from './events.ts';
import { venueId } from './markets.ts';
import { safe } from './route.ts';
import { leaderboard } from './scores.ts';
import { siteRequest } from './site.ts';

const hours = z.number().min(0.25).max(8760);

const roundPlan = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('halfway'),
    minGapHours: hours.describe('Rounds stop once the next would follow the last by less than this'),
  }),
  z.object({
    kind: z.literal('horizons'),
    hoursBefore: z.array(hours).min(1).max(20).describe('A round falls this long before the end, for each'),
  }),
]);
export type RoundPlan = z.infer<typeof roundPlan>;

const publishing = siteRequest.omit({ arena: true }).nullable();

export const arenaSettings = z.object({
  venues: z.array(venueId),
  templates: z.array(z.string().min(1)).default([]).describe('It publishes their challenges, and asks about each once'),
  challenges: z
    .boolean()
    .default(false)
    .describe('It asks once about every open challenge that this workspace published'),
  forecasters: z.array(z.string().min(1)).min(1, 'Choose at least one forecaster').describe('By name'),
  dailyBudgetUsd: z.number().nonnegative().describe('The most that model calls and searches may cost in a UTC day'),
  eventsPerDay: z.int().min(0).max(500).describe("How many of the venues' events are added in a UTC day"),
  query: z.string().trim().max(200).describe('Words to search each venue for. Empty for every open event'),
  categories: z.array(z.string().trim().min(1)).max(50).describe('Empty for all'),
  minVolume: z.number().nonnegative().describe("Less than this is illiquid. In the venue's own unit"),
  nearCertain: z
    .number()
    .gt(0.5)
    .max(1)
    .describe('An event is skipped if each of its markets is priced at least this close to yes or to no'),
  maxDaysToEnd: z.number().positive().max(3650).describe('Events that end later are skipped'),
  rounds: roundPlan,
  gatherNews: z.boolean().describe('Without it, forecasters see the question and the prices alone'),
  timestamp: z.boolean().describe('Has an authority timestamp a checkpoint after each round'),
  publish: publishing.default(null).describe('The site that it keeps up to date'),
});
export type ArenaSettings = z.infer<typeof arenaSettings>;

export const DEFAULT_MIN_GAP_HOURS = 3;
/** How long before its deadline a challenge is asked about: late enough to be informed, with time to outlast an outage. */
export const CHALLENGE_LEAD_HOURS = 3;

/** Forecasters and a budget have no default: they spend the user's money. */
export const ARENA_DEFAULTS: Omit<ArenaSettings, 'forecasters' | 'dailyBudgetUsd'> = {
  venues: ['kalshi', 'polymarket'],
  templates: [],
  challenges: false,
  eventsPerDay: 20,
  query: '',
  categories: [],
  minVolume: 1000,
  nearCertain: 0.95,
  maxDaysToEnd: 30,
  rounds: { kind: 'halfway', minGapHours: DEFAULT_MIN_GAP_HOURS },
  gatherNews: true,
  timestamp: false,
  publish: null,
};

const name = z.string().trim().min(1, 'Give the arena a name').max(80);

const review = z.object({
  problems: z.array(z.string()).describe('What holds it back now, such as an outage or a missing key'),
  warnings: z.array(z.string()).describe('What it will do that the user may not expect'),
});
export type ArenaReview = z.infer<typeof review>;

const arena = z.object({
  name,
  settings: arenaSettings,
  paused: z.boolean(),
  createdAt: instant,
  spentTodayUsd: z.number().describe('In this UTC day. Calls in flight or of unknown usage count at their worst case'),
  budgetSpentUntil: instant.nullable().describe('Set while rounds wait for the next day'),
  keptForChallengesUsd: z.number().describe("The part of today's budget that markets must leave"),
  addedToday: z.int().describe('From its venues'),
  events: z.int(),
  openEvents: z.int(),
  rounds: z.int(),
  forecasts: z.int(),
  nextRoundAt: instant.nullable().describe('In the past if a round is overdue'),
  ...review.shape,
});
export type Arena = z.infer<typeof arena>;

const arenaEvent = z.object({
  event: eventKey,
  title: z.string(),
  category: z.string().nullable(),
  status: eventStatus,
  tracked: z.boolean().describe('An event that the user has untracked gets no more rounds'),
  endsAt: instant.nullable().describe("The scheduled close, or the venue's expected end if that comes first"),
  rounds: z.int(),
  nextRoundAt: instant.nullable().describe('Null if none is left'),
  fault: z.string().nullable().describe('Why the round that is due could not be taken, or that a deadline was missed'),
});
export type ArenaEvent = z.infer<typeof arenaEvent>;

const activity = z.object({
  id: z.int(),
  arena: name,
  at: instant,
  kind: z.enum(['added', 'round', 'change', 'dropped', 'note', 'fault']),
  event: eventKey.nullable(),
  title: z.string().nullable().describe("The event's title"),
  message: z.string().describe('It quotes no price or probability'),
});
export type Activity = z.infer<typeof activity>;

const challengeStandings = z.array(z.object({ shape, records: z.array(trackRecord) }));
export type ChallengeStandings = z.infer<typeof challengeStandings>;

const knownSite = z.object({
  request: siteRequest,
  publishedAt: instant.nullable(),
  failure: z.string().nullable().describe('Why the last try to keep it up to date failed'),
});
export type KnownSite = z.infer<typeof knownSite>;

const named = z.object({ name });

export const arenas = {
  list: safe.output(z.array(arena)),
  names: safe.openTo('reader').output(z.array(name)),
  get: safe.input(named).output(
    z.object({
      arena,
      events: z.array(arenaEvent).describe('Next round first'),
      activity: z.array(activity).describe('Newest first'),
    }),
  ),
  /** What a form's settings would run into. With a name, that arena's last calls count too. */
  review: safe.input(z.object({ name: name.optional(), settings: arenaSettings })).output(review),
  /** The live leaderboard of its markets, which were chosen before their outcomes. Null until it has any. */
  standings: safe.openTo('reader').input(named).output(leaderboard.nullable()),
  /** The same for its challenges: one table for each shape that anyone has entered. */
  challengeStandings: safe.openTo('reader').input(named).output(challengeStandings),
  /** A scheduler starts on it at once, unless it is paused. */
  add: safe.input(named.extend({ settings: arenaSettings, paused: z.boolean().optional() })).output(arena),
  /** Filters apply to events that are added from now on, and the rest to every next round. */
  edit: safe.input(named.extend({ settings: arenaSettings, newName: name.optional() })).output(arena),
  /** Turns publishing after each round on or off. The files stay. */
  setPublishing: safe.input(named.extend({ publish: publishing })).output(arena),
  /** The folders that this workspace has published to, the latest first. */
  sites: safe.output(z.array(knownSite)),
  /** Pausing drops the calls that wait. Its events still resolve. */
  setPaused: safe.input(named.extend({ paused: z.boolean() })).output(arena),
  /** Its forecasts stay, and its events stay tracked. */
  remove: safe.input(named),
};
