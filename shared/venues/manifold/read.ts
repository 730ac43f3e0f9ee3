import { z } from 'zod';
import { ServiceError } from '../../model/service-error.ts';
import { earliest } from '../../model/time.ts';
import type { PricePoint, VenueEvent, VenueMarket, Verdict } from '../venue.ts';
import { amount, flag, maybe, price, readEach, readRecord, records, text, words } from '../wire.ts';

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

/** Manifold has topics and no category. The first of these that a question carries is taken. */
const CATEGORIES: [topic: RegExp, category: string][] = [
  [/^sports(-default)?$/, 'Sports'],
  [/^crypto(-speculation)?$/, 'Crypto'],
  [/^(economics(-default)?|finance|business)$/, 'Economics'],
  [/^(us-)?politics(-default)?$/, 'Politics'],
  [/^(technology(-default)?|ai)$/, 'Technology'],
  [/^science(-default)?$/, 'Science'],
  [/^(culture(-default)?|entertainment)$/, 'Culture'],
  [/^(world(-default)?|geopolitics)$/, 'World'],
];

function unknownResult(resolution: string | undefined): ServiceError {
  return new ServiceError('unreadable', `Manifold gives the unknown result "${resolution ?? ''}".`);
}

function ownVerdict({ resolution, resolutionProbability }: Proposition): Verdict {
  if (resolution === 'YES') return { result: 'yes' };
  if (resolution === 'NO') return { result: 'no' };
  if (resolution === 'CANCEL') return { result: 'void' };
  if (resolution === 'MKT') return { result: 'void', payout: resolutionProbability };
  throw unknownResult(resolution);
}

function answerVerdict(answer: Proposition, contract: Contract): Verdict | null {
  const { isResolved, resolution } = contract;
  if (isResolved && resolution === 'CANCEL') return { result: 'void' };
  if (!contract.shouldAnswersSumToOne) return answer.resolution ? ownVerdict(answer) : null;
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
  verdict: Verdict | null,
  contract: Contract,
  now: number,
): VenueMarket {
  const { closeTime } = contract;
  const isPastClose = closeTime !== undefined && closeTime <= now;
  const isClosed = isPastClose || contract.isResolved || verdict !== null;
  const knownAt = verdict && (own.resolutionTime ?? contract.resolutionTime ?? null);
  return {
    terms: { id: own.id, label },
    state: isClosed ? 'closed' : 'open',
    prices: { probability: own.probability, volume: own.volume },
    scheduledClose: isClosed ? null : (closeTime ?? null),
    closedAt: earliest(isPastClose ? closeTime : null, knownAt),
    verdict,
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
    const market = marketOf(answer, answer.text, answerVerdict(answer, contract), contract, fetchedAt);
    return { index: answer.index ?? 0, market };
  });
  return {
    venue: 'manifold',
    id: contract.id,
    fetchedAt,
    title: contract.question,
    category: CATEGORIES.find(([topic]) => contract.groupSlugs?.some((slug) => topic.test(slug)))?.[1],
    url: contract.url?.startsWith('https://') ? contract.url : undefined,
    // With no description, the question's own words are all the rule that there is.
    criteria: contract.textDescription ?? contract.question,
    exclusive: outcomeType === 'BINARY' ? false : contract.shouldAnswersSumToOne,
    volume: contract.volume ?? null,
    expectedEnd: null,
    markets:
      outcomeType === 'BINARY'
        ? [marketOf(contract, 'Yes', contract.isResolved ? ownVerdict(contract) : null, contract, fetchedAt)]
        : answers.items.sort((a, b) => a.index - b.index).map(({ market }) => market),
    setAside: answers.setAside,
    warnings: answers.warnings,
    raw,
  };
}

const bet = z.object({ createdTime: z.int().nonnegative().lt(YEAR_10000), probAfter: price });

/** Oldest first, from bets that come newest first. */
export function readBets(bets: unknown[]): PricePoint[] {
  const { items } = readEach(bets, (raw) => readRecord(bet, raw, 'A bet'));
  return items.map(({ createdTime, probAfter }): PricePoint => [createdTime, probAfter]).reverse();
}
