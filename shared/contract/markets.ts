import { z } from 'zod';
import { eventKey, instant, probability } from '../model/common.ts';
import { VENUE_IDS, VENUES } from '../venues/index.ts';
import { eventStatus, ruleChange } from './events.ts';
import { withProgress } from './progress.ts';
import { replayPlan, replayRequest, replayResult } from './replay.ts';
import { disclosing, safe } from './route.ts';

export const venueId = z.enum(VENUE_IDS);
export type VenueId = z.infer<typeof venueId>;

const expectedEnd = instant.nullable().describe('When the venue expects the answer, if that is ahead of the close');

const listing = z.object({
  key: eventKey,
  venue: venueId,
  title: z.string(),
  category: z.string().nullable(),
  url: z.string().nullable(),
  status: eventStatus,
  scheduledClose: instant.nullable(),
  expectedEnd,
  volume: z.number().nullable(),
  volumeUnit: z.enum(VENUE_IDS.map((id) => VENUES[id].volumeUnit)),
  markets: z
    .array(z.object({ id: z.string(), label: z.string(), price: probability.nullable() }))
    .describe('Those that are trading, dearest first unless prices are hidden. Empty if the list did not say'),
  pricesHidden: z.boolean().describe('Blind mode left the prices out'),
  tracked: z.boolean(),
});
export type Listing = z.infer<typeof listing>;

const listingPage = z.object({
  events: z.array(listing),
  nextCursor: z.string().nullable().describe('More may follow even an empty page: Kalshi is searched page by page'),
  warnings: z.array(z.string()),
});
export type ListingPage = z.infer<typeof listingPage>;

const syncError = z.object({
  failure: z.enum(['outage', 'refusal', 'miss', 'unreadable']),
  message: z.string(),
});
export type SyncError = z.infer<typeof syncError>;

const syncChange = z
  .enum(['added', 'amended', 'closed', 'reopened', 'partly-resolved', 'resolved', 'overturned', 'undone'])
  .describe('`partly-resolved`: more markets are final, but not all. `resolved`: the last of them is');
export type SyncChange = z.infer<typeof syncChange>;

const syncResult = z.object({
  event: eventKey,
  title: z.string(),
  status: eventStatus,
  changes: z.array(syncChange),
  differences: z.array(ruleChange).describe('What an amendment changed'),
  round: z.int().nullable().describe('The seq of the round that was taken, if one was'),
  warnings: z.array(z.string()),
  error: syncError.nullable().describe('If set, nothing was recorded'),
  pricedAt: instant.nullable().describe('When its current prices were taken'),
});
export type SyncResult = z.infer<typeof syncResult>;

const health = {
  lastSuccessAt: instant.nullable(),
  lastError: syncError.extend({ at: instant }).nullable().describe('Kept after a later success'),
  failing: z.boolean().describe('The latest try failed'),
};

const trackedEvent = z.object({
  event: eventKey,
  venue: venueId,
  title: z.string(),
  category: z.string().nullable(),
  status: eventStatus,
  scheduledClose: instant.nullable(),
  expectedEnd,
  trackedAt: instant,
  pricedAt: instant.nullable().describe('When a sync last brought its prices'),
  nextCheckAt: instant.nullable().describe('Null once a resolved event is no longer rechecked'),
  ...health,
});
export type TrackedEvent = z.infer<typeof trackedEvent>;

/** Some checks bring prices alone. */
export function lastSyncOf({ lastSuccessAt, pricedAt }: TrackedEvent): string | null {
  return (pricedAt ?? '') > (lastSuccessAt ?? '') ? pricedAt : lastSuccessAt;
}

const venueStatus = z.object({ venue: venueId, name: z.string(), tracked: z.int(), ...health });
export type VenueStatus = z.infer<typeof venueStatus>;

const priceHistory = z.object({
  hidden: z.boolean().describe('Blind mode left it out'),
  markets: z
    .array(
      z.object({
        market: z.string().describe("The market's id"),
        fetchedAt: instant,
        points: z.array(z.object({ at: instant, price: probability })).describe('Oldest first'),
      }),
    )
    .describe('Only the markets whose history has been fetched'),
});
export type PriceHistory = z.infer<typeof priceHistory>;

const link = z.string().trim().min(1).max(2000).describe("A link to an event's page at its venue, or an event key");
const oneEvent = z.object({ event: z.string().min(1).describe('An event key, or an id that only one event has') });

export const markets = {
  /** A page of a venue's open events, or of those that match `query`. An outage is an error, never an empty page. */
  browse: disclosing
    .input(z.object({ venue: venueId, query: z.string().max(200).optional(), cursor: z.string().optional() }))
    .output(listingPage),
  /** What a link points to, without tracking it. */
  lookUp: disclosing.input(z.object({ link })).output(listing),
  /** Records the event, a first round and its price history. */
  track: safe.input(z.object({ link })).output(syncResult),
  /** Stops syncing it. Its entries stay. */
  untrack: safe.input(oneEvent),
  tracked: safe.output(z.array(trackedEvent)),
  venues: safe.output(z.array(venueStatus)),
  sync: safe
    .input(
      z.object({
        events: z.array(z.string()).optional().describe('Else every tracked event that is still checked'),
        takeRound: z.boolean().optional().describe('True unless given'),
      }),
    )
    .output(withProgress(z.array(syncResult))),
  /** Chooses past events by what was known at the time, and counts the requests for their prices. It records nothing. */
  planReplay: safe.input(replayRequest).output(withProgress(replayPlan)),
  /** Rebuilds the rounds of a plan's events from their price history, and records their results. */
  replay: safe.input(replayPlan.pick({ request: true, events: true })).output(withProgress(replayResult)),
  /** Reads what is stored, with no request to the venue. */
  history: disclosing.openTo('reader').input(oneEvent).output(priceHistory),
  /** Fetches the history of markets that a sync leaves out of a large event. */
  fetchHistory: safe
    .input(oneEvent.extend({ markets: z.array(z.string()).min(1).max(50) }))
    .output(z.object({ warnings: z.array(z.string()) })),
};
