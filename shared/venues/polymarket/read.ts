import { z } from 'zod';
import { DAY, earliest } from '../../model/time.ts';
import { bookPrices, closedByWinner, type VenueEvent, type VenueMarket, type FinalResult } from '../venue.ts';
import {
  amount,
  flag,
  maybe,
  numeric,
  paragraphs,
  price,
  readEach,
  readRecord,
  records,
  text,
  time,
  words,
} from '../wire.ts';

/** A market that trades this long after its end date, with no result proposed, has a wrong date. */
const STALE_AFTER = 2 * DAY;

/** Polymarket has tags and no category. The first of these that an event carries is taken, in this order. */
export const CATEGORIES = [
  'Sports',
  'Esports',
  'Crypto',
  'Economy',
  'Finance',
  'Business',
  'Elections',
  'Geopolitics',
  'Politics',
  'Tech',
  'Science',
  'Weather',
  'Culture',
  'World',
];

/** Tags that steer Polymarket's own pages, and name no subject. */
const HOUSEKEEPING = /^(All$|Hide From |Rewards )/i;

function unpacked(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Arrays come as JSON inside a string, or as they are. */
function packed<T>(item: z.ZodType<T>): z.ZodType<T[] | undefined> {
  return maybe(z.preprocess(unpacked, z.array(item)));
}

export const recordId = z.union([words, z.int().transform(String)]);

export const marketRecord = z.object({
  id: recordId,
  question: words,
  slug: text,
  groupItemTitle: text,
  groupItemThreshold: maybe(numeric).catch(undefined),
  description: text,
  resolutionSource: text,
  conditionId: text,
  outcomes: packed(words).refine((outcomes) => !outcomes || outcomes.length === 2),
  outcomePrices: packed(price),
  clobTokenIds: packed(z.string()),
  positionIds: packed(z.string()),
  version: text,
  bestBid: maybe(price),
  bestAsk: maybe(price),
  volumeNum: amount,
  active: flag,
  closed: flag,
  acceptingOrders: flag,
  negRiskOther: flag,
  startDate: time.catch(undefined),
  endDate: time,
  closedTime: time,
  umaResolutionStatus: text,
  resolutionStatus: text,
});
export type MarketRecord = z.infer<typeof marketRecord>;

const eventRecord = z.object({
  id: recordId,
  slug: text,
  title: words,
  description: text,
  category: text,
  resolutionSource: text,
  negRisk: flag,
  volume: amount,
  finishedTimestamp: time.catch(undefined),
  tags: maybe(z.array(z.object({ label: text }))),
  markets: maybe(records),
});
type EventRecord = z.infer<typeof eventRecord>;

/** What the closing prices say. An open market can show the same ones, and old ones closed at 0 and 0. */
export function resultInPrices({ closed, outcomePrices: [first, second] = [] }: MarketRecord): FinalResult | null {
  if (!closed) return null;
  if (first === 1 && second === 0) return { result: 'yes' };
  if (first === 0 && second === 1) return { result: 'no' };
  return first === 0.5 && second === 0.5 ? { result: 'void', payout: 0.5 } : null;
}

export function oracleStatusOf(record: MarketRecord): string | undefined {
  return (record.umaResolutionStatus ?? record.resolutionStatus)?.toLowerCase();
}

const PROPOSED_OR_LATER = ['proposed', 'challenged', 'reproposed', 'disputed', 'arbitration', 'resolved', 'settled'];

/** Trading goes on for hours after a result is proposed, and for days if it is disputed. */
export function hasProposal(status: string | undefined): boolean {
  return PROPOSED_OR_LATER.includes(status ?? '');
}

/** The id of its first outcome in the order book and in price histories. */
function tokenOf(record: MarketRecord): string | undefined {
  return (record.version === 'v2' ? record.positionIds : record.clobTokenIds)?.[0];
}

/** The proposition is always the first outcome, which the book's prices are for. */
function termsOf(record: MarketRecord, event: EventRecord): VenueMarket['terms'] {
  const { id, question, groupItemTitle, description, outcomes: [first = 'Yes', second = 'No'] = [] } = record;
  const name = groupItemTitle ?? question;
  const isYesNo = first.toLowerCase() === 'yes';
  return {
    id,
    label: isYesNo ? name : name === event.title ? first : `${name}: ${first}`,
    criteria: paragraphs(
      question === name ? undefined : question,
      isYesNo ? undefined : `YES means "${first}", and NO means "${second}".`,
      description === event.description ? undefined : description,
    ),
  };
}

/** The two outcomes of a market that is not worded as yes or no. */
export function namedOutcomesOf({ criteria = '' }: { criteria?: string }): [first: string, second: string] | undefined {
  const [, first, second] = /^YES means "(.*)", and NO means "(.*)"\.$/m.exec(criteria) ?? [];
  return first && second ? [first, second] : undefined;
}

function marketOf(record: MarketRecord, event: EventRecord, now: number, known: Known): VenueMarket {
  const { closed, endDate } = record;
  const status = oracleStatusOf(record);
  const isFinal = status === 'resolved' || status === 'settled' || known.confirmed?.has(record.id);
  const isStale = endDate !== undefined && endDate < now - STALE_AFTER && !status;
  const closedAt = closed ? (record.closedTime ?? null) : null;
  // A game is over, and a result is proposed, hours before the market closes.
  const knownAt = earliest(
    closedAt,
    event.finishedTimestamp ?? null,
    known.proposedAt?.get(record.conditionId ?? '') ?? null,
  );
  const isOver = closed || hasProposal(status) || knownAt !== null;
  return {
    terms: termsOf(record, event),
    slug: record.slug,
    state: isOver ? 'closed' : record.active === false || record.acceptingOrders === false ? 'paused' : 'open',
    prices: { ...bookPrices(record.bestBid, record.bestAsk), volume: record.volumeNum },
    scheduledClose: isOver || isStale ? null : (endDate ?? null),
    closedAt,
    openedAt: record.startDate ?? null,
    plannedEnd: endDate ?? null,
    isCatchAll: record.negRiskOther,
    finalResult: isFinal ? resultInPrices(record) : null,
    isSilent: closed && !status && !isFinal,
    knownAt,
    historyId: tokenOf(record) ?? null,
  };
}

interface Known {
  /** Market ids on record. Any other inactive market is a placeholder for a name to come, and is left out. */
  stored?: string[];
  /** Ids of markets with no status, whose closing prices a second source has borne out. */
  confirmed?: Set<string>;
  /** When results were proposed, by condition id. */
  proposedAt?: Map<string, number>;
}

export function readPolymarketEvent(raw: unknown, fetchedAt: number, known: Known = {}): VenueEvent {
  const { stored = [] } = known;
  const event = readRecord(eventRecord, raw, "Polymarket's event");
  const read = readEach(event.markets ?? [], (market) => readRecord(marketRecord, market, "Polymarket's market"));
  // The venue's own order varies from call to call.
  const listed = read.items
    .filter(({ id, active }) => active !== false || stored.includes(id))
    .sort((a, b) => (a.groupItemThreshold ?? 0) - (b.groupItemThreshold ?? 0) || Number(a.id) - Number(b.id));
  const unusable = listed.filter((record) => record.closed && !resultInPrices(record));
  const tags = new Set(event.tags?.flatMap(({ label }) => label ?? []));
  return {
    venue: 'polymarket',
    id: event.id,
    fetchedAt,
    title: event.title,
    category: event.category ?? CATEGORIES.find((category) => tags.has(category)),
    tags: event.tags && [...tags].filter((tag) => !HOUSEKEEPING.test(tag)),
    url: event.slug && `https://polymarket.com/event/${encodeURIComponent(event.slug)}`,
    criteria: event.description,
    resolutionSource: event.resolutionSource ?? listed.find((record) => record.resolutionSource)?.resolutionSource,
    exclusive: event.negRisk,
    volume: event.volume ?? null,
    expectedEnd: null,
    markets: closedByWinner(
      listed.map((record) => marketOf(record, event, fetchedAt, known)),
      event.negRisk,
    ),
    setAside: read.setAside,
    warnings: [
      ...read.warnings,
      ...unusable.map(({ question }) => `"${question}" has closed with no yes or no result.`),
    ],
    raw,
  };
}
