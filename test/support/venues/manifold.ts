import { z } from 'zod';
import type { Received, Reply } from '../http.ts';
import {
  found,
  isListed,
  type MadeUpEvent,
  type MadeUpMarket,
  mostTradedFirst,
  openedAt,
  slugOf,
  view,
  volumeOf,
  type World,
} from './world.ts';

/** A pool with a product of 1,000 squared. */
function poolAt(price: number | null) {
  const ratio = Math.sqrt((1 - (price ?? 0.5)) / (price ?? 0.5));
  return { YES: 1000 * ratio, NO: 1000 / ratio };
}

function manifoldProposition(market: MadeUpMarket) {
  const { result } = market;
  return {
    probability: market.listing === 'garbled' ? 'n/a' : market.price,
    pool: poolAt(market.price),
    volume: market.volume,
    resolution: typeof result === 'number' ? 'MKT' : result && { yes: 'YES', no: 'NO', void: 'CANCEL' }[result],
    resolutionTime: market.settledAt,
    resolutionProbability: typeof result === 'number' ? result : result && market.price,
  };
}

const topicOf = ({ category }: MadeUpEvent) => `${category.toLowerCase()}-default`;

const createdTimeOf = ({ markets }: MadeUpEvent) => Math.min(...markets.map(openedAt));

function manifoldQuestion(event: MadeUpEvent) {
  const { markets, exclusive } = event;
  const isResolved = markets.every(({ result }) => result !== undefined);
  const common = {
    id: event.id,
    question: event.title,
    slug: slugOf(event),
    url: `https://manifold.markets/someone/${slugOf(event)}`,
    textDescription: event.rule,
    groupSlugs: [topicOf(event), ...(event.tags ?? [])],
    createdTime: createdTimeOf(event),
    closeTime: Math.min(event.close, Math.max(...markets.map((market) => market.closedAt ?? Infinity))),
    isResolved,
  };
  if (markets[0]?.id === event.id)
    return { ...common, outcomeType: 'BINARY', p: 0.5, ...manifoldProposition(markets[0]) };
  const winner = exclusive ? (markets.find(({ result }) => result === 'yes')?.id ?? 'CHOOSE_MULTIPLE') : 'MKT';
  return {
    ...common,
    outcomeType: 'MULTIPLE_CHOICE',
    shouldAnswersSumToOne: exclusive,
    volume: volumeOf(event),
    resolution: isResolved ? (markets.every(({ result }) => result === 'void') ? 'CANCEL' : winner) : undefined,
    resolutionTime: isResolved ? Math.max(...markets.map(({ settledAt }) => settledAt ?? 0)) : undefined,
    answers: markets.filter(isListed).map((market, index) => {
      const { probability, pool, volume, ...result } = manifoldProposition(market);
      const { id, label: text, isOther } = market;
      return {
        id,
        index,
        text,
        isOther,
        createdTime: openedAt(market),
        probability,
        pool,
        volume,
        ...(!exclusive && result),
      };
    }),
  };
}

/** A row of a search has no description and no topics, and of its answers only the prices. */
function manifoldRow(event: MadeUpEvent) {
  const { answers, ...question } = { answers: undefined, ...manifoldQuestion(event) };
  return {
    ...question,
    textDescription: undefined,
    groupSlugs: undefined,
    shouldAnswersSumToOne: undefined,
    answers: answers?.map(({ id, text, probability }) => ({ id, text, probability })),
  };
}

const upTo1000 = z.coerce.number().min(0).max(1000).optional();
const anyText = z.string().optional();

/** Of what Manifold's server takes, which refuses any other parameter. */
const MANIFOLD_QUERIES: Record<string, z.ZodType> = {
  'search-markets': z.strictObject({
    term: anyText,
    filter: z.enum(['all', 'open', 'closed', 'resolved']),
    sort: z.enum(['score', '24-hour-vol', 'newest', 'liquidity', 'close-date', 'resolve-date']),
    topicSlug: z
      .string()
      .regex(/^[\w-]+$/)
      .optional(),
    limit: upTo1000,
    offset: upTo1000,
    includeLiteAnswers: z.literal('true').optional(),
    beforeTime: z.coerce.number().optional(),
  }),
  bets: z.strictObject({
    contractId: anyText,
    answerId: anyText,
    limit: upTo1000,
    before: anyText,
    kinds: z.literal('open-limit').optional(),
    afterTime: z.coerce.number().optional(),
    beforeTime: z.coerce.number().optional(),
  }),
};

/** A parameter that is given once is text, and no list. */
function probabilities(events: MadeUpEvent[], ids: string[]): Reply {
  if (ids.length < 2) return { status: 400, body: { message: 'Error validating request.' } };
  const of = ({ id, markets }: MadeUpEvent) =>
    markets[0]?.id === id
      ? { prob: markets[0].price }
      : { answerProbs: Object.fromEntries(markets.map((market) => [market.id, market.price])) };
  return { body: Object.fromEntries(events.filter(({ id }) => ids.includes(id)).map((one) => [one.id, of(one)])) };
}

export function answerManifold(world: World, request: Received): Reply {
  const { events, open, markets, path, param, titled } = view(world, 'manifold', request);
  const [route, id] = path;
  if (route === 'market-probs') return probabilities(events, request.url.searchParams.getAll('ids'));
  const { error } = (MANIFOLD_QUERIES[route!] ?? z.strictObject({})).safeParse(
    Object.fromEntries(request.url.searchParams),
  );
  if (error) return { status: 400, body: { message: 'Error validating request.', details: error.issues } };
  if (route === 'search-markets' && param('filter') === 'resolved')
    return { body: events.map(manifoldRow).filter(({ isResolved }) => isResolved) };
  if (route === 'search-markets') {
    const offset = Number(param('offset') ?? 0);
    return {
      body: (param('filter') === 'all' ? events : open)
        .filter((event) => createdTimeOf(event) < Number(param('beforeTime') ?? Infinity))
        .filter(titled(param('term')))
        .filter((event) => [null, topicOf(event)].includes(param('topicSlug')))
        .sort(param('sort') === 'newest' ? (a, b) => createdTimeOf(b) - createdTimeOf(a) : mostTradedFirst)
        .slice(offset, offset + Number(param('limit')))
        .map(manifoldRow),
    };
  }
  if (route === 'bets' && param('kinds')) return { body: [] };
  if (route === 'bets') {
    const history =
      markets.find(({ market }) => market.id === (param('answerId') ?? param('contractId')))?.market.history ?? [];
    const bets = history.map(([createdTime, probAfter, amount = 10], index) => ({
      id: `bet${index}`,
      createdTime,
      probAfter,
      amount,
    }));
    const before = param('before') === null ? bets : bets.slice(0, Number(param('before')?.replace('bet', '')));
    const after = before.filter(
      ({ createdTime }) =>
        createdTime > Number(param('afterTime') ?? 0) && createdTime < Number(param('beforeTime') ?? Infinity),
    );
    return { body: after.reverse().slice(0, Number(param('limit'))) };
  }
  const event = events.find((one) => (route === 'slug' ? slugOf(one) : one.id) === id);
  return found(event && manifoldQuestion(event), { message: 'Contract not found' });
}
