import { z } from 'zod';
import { UserError } from '../../model/errors.ts';
import type { Query } from '../../model/service.ts';
import { ServiceError } from '../../model/service-error.ts';
import { earliest } from '../../model/time.ts';
import type { Call, EventPrices, Page, PricePoint, Venue, VenueEvent, VenueMarket, FinalResult } from '../venue.ts';
import {
  amount,
  flag,
  followPages,
  maybe,
  pageOf,
  pageOfEvents,
  price,
  readEach,
  readRecord,
  records,
  requireFields,
  segmentsOf,
  text,
  words,
} from '../wire.ts';
import { fetchBook } from './book.ts';

const WITH_ANSWERS = ['MULTIPLE_CHOICE', 'MULTI_NUMERIC', 'DATE'];
const YEAR_10000 = Date.UTC(10_000, 0);

/** Creators can set a close so distant that it means never. */
const millis = maybe(
  z
    .number()
    .nonnegative()
    .transform((time) => (time < YEAR_10000 ? Math.floor(time) : undefined)),
);

const proposition = {
  id: words,
  probability: maybe(price),
  volume: amount,
  createdTime: millis,
  isOther: flag,
  resolution: text,
  resolutionTime: millis,
  resolutionProbability: maybe(price),
};
const answerRecord = z.object({ ...proposition, text: words, index: maybe(z.number()) });
const contractRecord = z.object({
  ...proposition,
  question: words,
  outcomeType: words,
  url: text,
  textDescription: text,
  groupSlugs: maybe(z.array(z.string())),
  closeTime: millis,
  isResolved: z.boolean(),
  shouldAnswersSumToOne: flag,
  answers: maybe(records),
});
type Proposition = z.infer<z.ZodObject<typeof proposition>>;
type Contract = z.infer<typeof contractRecord>;

/** Manifold has topics and no category. The first of these that a question carries is taken. Each one's main topic leads. */
export const TOPICS: Record<string, string[]> = {
  Sports: ['sports-default', 'sports'],
  Crypto: ['crypto-speculation', 'crypto'],
  Economics: ['economics-default', 'economics', 'finance', 'business'],
  Politics: ['politics-default', 'politics', 'us-politics'],
  Technology: ['technology-default', 'technology', 'ai'],
  Science: ['science-default', 'science'],
  Culture: ['culture-default', 'culture', 'entertainment'],
  World: ['world-default', 'world', 'geopolitics'],
};

function unknownResult(resolution: string | undefined): ServiceError {
  return new ServiceError('unreadable', `Manifold gives the unknown result "${resolution ?? ''}".`);
}

function ownResult({ resolution, resolutionProbability }: Proposition): FinalResult {
  if (resolution === 'YES') return { result: 'yes' };
  if (resolution === 'NO') return { result: 'no' };
  if (resolution === 'CANCEL') return { result: 'void' };
  if (resolution === 'MKT') return { result: 'void', payout: resolutionProbability };
  throw unknownResult(resolution);
}

function answerResult(answer: Proposition, contract: Contract): FinalResult | null {
  const { isResolved, resolution } = contract;
  if (isResolved && resolution === 'CANCEL') return { result: 'void' };
  if (!contract.shouldAnswersSumToOne) return answer.resolution ? ownResult(answer) : null;
  if (!isResolved) return null;
  // The weights of a split are not in the reply, so it has no payout.
  if (resolution === 'CHOOSE_MULTIPLE' || resolution === 'MKT') return { result: 'void' };
  const hasWinner = contract.answers?.some((raw) => z.object({ id: z.literal(resolution) }).safeParse(raw).success);
  if (!hasWinner) throw unknownResult(resolution);
  return { result: answer.id === resolution ? 'yes' : 'no' };
}

function marketOf(
  own: Proposition,
  label: string,
  finalResult: FinalResult | null,
  contract: Contract,
  now: number,
): VenueMarket {
  const { closeTime } = contract;
  const isPastClose = closeTime !== undefined && closeTime <= now;
  const isClosed = isPastClose || contract.isResolved || finalResult !== null;
  if (!isClosed) requireFields(own, ['probability'], "Manifold's market");
  const knownAt = finalResult && (own.resolutionTime ?? contract.resolutionTime ?? null);
  return {
    terms: { id: own.id, label },
    state: isClosed ? 'closed' : 'open',
    prices: { probability: own.probability, volume: own.volume },
    scheduledClose: isClosed ? null : (closeTime ?? null),
    closedAt: earliest(isPastClose ? closeTime : null, knownAt),
    openedAt: own.createdTime ?? null,
    plannedEnd: null,
    isCatchAll: own.isOther,
    finalResult,
    knownAt,
    historyId: contract.id,
  };
}

/** Polls, bounties and the like have no yes/no propositions. */
export function isForecastable(outcomeType: string): boolean {
  return outcomeType === 'BINARY' || WITH_ANSWERS.includes(outcomeType);
}

export function readManifoldEvent(raw: unknown, fetchedAt: number): VenueEvent {
  const contract = readRecord(contractRecord, raw, "Manifold's question");
  const { outcomeType } = contract;
  if (!isForecastable(outcomeType)) {
    throw new ServiceError('unreadable', `A Manifold question of the type ${outcomeType} has no yes/no markets.`);
  }
  const answers = readEach(contract.answers ?? [], (record) => {
    const answer = readRecord(answerRecord, record, "Manifold's answer");
    const market = marketOf(answer, answer.text, answerResult(answer, contract), contract, fetchedAt);
    return { index: answer.index ?? 0, market };
  });
  return {
    venue: 'manifold',
    id: contract.id,
    fetchedAt,
    title: contract.question,
    category: Object.entries(TOPICS).find(([, slugs]) =>
      slugs.some((slug) => contract.groupSlugs?.includes(slug)),
    )?.[0],
    tags: contract.groupSlugs?.map((slug) => slug.replace(/-default$/, '')),
    url: contract.url?.startsWith('https://') ? contract.url : undefined,
    // With no description, the question's own words are all the rule that there is.
    criteria: contract.textDescription ?? contract.question,
    exclusive: outcomeType === 'BINARY' ? false : contract.shouldAnswersSumToOne,
    volume: contract.volume ?? null,
    expectedEnd: null,
    markets:
      outcomeType === 'BINARY'
        ? [marketOf(contract, 'Yes', contract.isResolved ? ownResult(contract) : null, contract, fetchedAt)]
        : answers.items.sort((a, b) => a.index - b.index).map(({ market }) => market),
    setAside: answers.setAside,
    warnings: answers.warnings,
    raw,
  };
}

export const bet = z.object({ createdTime: z.int().nonnegative().lt(YEAR_10000), probAfter: price });

/** Oldest first, from bets that come newest first. */
export function readBets(bets: unknown[]): PricePoint[] {
  const { items } = pageOf(bets, (raw) => readRecord(bet, raw, 'A bet'));
  return items.map(({ createdTime, probAfter }): PricePoint => [createdTime, probAfter]).reverse();
}

type ManifoldCall = Call<'manifold'>;

const PAGE_SIZE = 50;
const LARGEST_OFFSET = 1000;
const BETS = { limit: 1000, maxPages: 3 };

const withId = z.object({ id: words });
const unwanted = z.union([
  z.object({ isResolved: z.literal(true) }),
  z.object({ outcomeType: z.string().refine((type) => !isForecastable(type)) }),
]);

async function list(call: ManifoldCall, term: string, cursor?: string, category?: string): Promise<Page<VenueEvent>> {
  const offset = Number(cursor ?? 0);
  const sort = term ? 'score' : '24-hour-vol';
  const topicSlug = category && TOPICS[category]?.[0];
  const query = { term, topicSlug, filter: 'open', sort, limit: PAGE_SIZE, offset, includeLiteAnswers: true };
  const rows = await call.get('manifold', '/search-markets', records, query);
  const now = call.now();
  const hasMore = rows.length >= PAGE_SIZE && offset + PAGE_SIZE <= LARGEST_OFFSET;
  const wanted = rows.filter((row) => !unwanted.safeParse(row).success);
  const read = (row: unknown): VenueEvent => ({ ...readManifoldEvent(row, now), category });
  return pageOfEvents(wanted, read, hasMore ? String(offset + PAGE_SIZE) : null);
}

async function fetchEvent(call: ManifoldCall, id: string): Promise<VenueEvent> {
  const raw = await call.get('manifold', `/market/${encodeURIComponent(id)}`, z.unknown());
  return readManifoldEvent(raw, call.now());
}

const probabilities = z.object({ prob: maybe(price), answerProbs: maybe(z.record(z.string(), price)) });

async function fetchPrices(call: ManifoldCall, asked: Map<string, string[]>): Promise<EventPrices[]> {
  const ids = [...asked.keys()];
  const reply = await call.get('manifold', '/market-probs', z.record(z.string(), z.unknown()), { ids });
  const fetchedAt = call.now();
  return ids.flatMap((id) => {
    const { prob, answerProbs } = probabilities.safeParse(reply[id]).data ?? {};
    const found = Object.entries(answerProbs ?? (prob === undefined ? {} : { [id]: prob }));
    const prices = new Map(found.map(([market, probability]) => [market, { probability }]));
    return prices.size > 0 ? { id, fetchedAt, prices } : [];
  });
}

async function fetchResolved(call: ManifoldCall): Promise<string[]> {
  const query = { filter: 'resolved', sort: 'resolve-date', limit: 1000 };
  const rows = await call.get('manifold', '/search-markets', z.array(z.object({ id: z.string() })), query);
  return rows.map(({ id }) => id);
}

/** Pages are at /CREATOR/SLUG, perhaps under /embed. */
async function locate(call: ManifoldCall, link: URL): Promise<string> {
  const slug = segmentsOf(link).slice(1).at(-1);
  if (!slug)
    throw new UserError("That Manifold link is not to a question. Copy the address of the question's own page.");
  return (await call.get('manifold', `/slug/${slug}`, withId)).id;
}

/** Newest first. */
export async function fetchBets(
  call: ManifoldCall,
  market: VenueMarket,
  times: Query,
  paging = BETS,
): Promise<unknown[]> {
  const contractId = market.historyId ?? undefined;
  const answerId = market.terms.id === contractId ? undefined : market.terms.id;
  const { items } = await followPages(paging, async (before) => {
    const query = { contractId, answerId, limit: paging.limit, ...times, before };
    const bets = await call.get('manifold', '/bets', records, query);
    return { items: bets, next: bets.length < paging.limit ? null : withId.safeParse(bets.at(-1)).data?.id };
  });
  return items;
}

async function fetchHistory(
  call: ManifoldCall,
  market: VenueMarket,
  since: number | null,
  until?: number,
): Promise<PricePoint[]> {
  return readBets(await fetchBets(call, market, { afterTime: since ?? undefined, beforeTime: until }));
}

export const manifold: Venue<'manifold'> = {
  name: 'Manifold',
  site: 'manifold.markets',
  services: { manifold: { name: 'Manifold', defaultUrl: 'https://api.manifold.markets/v0', gapMs: 150 } },
  volumeUnit: 'mana',
  isPlayMoney: true,
  textMayTellResult: true,
  categories: Object.keys(TOPICS),
  list,
  locate,
  fetchEvent,
  priceBatch: { size: 100, fetch: fetchPrices, fetchResolved },
  fetchHistory,
  fetchBook,
};
