import { z } from 'zod';
import { instant, probability, showsPrices } from '../../../../shared/model/common.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import type { Market } from '../../../../shared/model/question.ts';
import type { Quote } from '../../../../shared/model/round.ts';
import { DAY, HOUR, toInstant } from '../../../../shared/model/time.ts';
import { VENUES } from '../../../../shared/venues/index.ts';
import { type PricePoint, priceOf } from '../../../../shared/venues/venue.ts';
import { readRound, readVersion } from '../../../ledger/entries.ts';
import { isOwn } from '../../../ledger/queries/origins.ts';
import { getRound, readQuotes, roundsOf } from '../../../ledger/queries/rounds.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { joinMarkets } from '../../../questions/venues/terms.ts';
import { addressOf, venueCall } from '../../../questions/venues/venues.ts';
import { askedMarkets, closedMarkets } from '../../prompts/brief.ts';
import { pastSourcesOf } from '../search/settings.ts';
import { eventOf, type Tool, type ToolCall } from '../tool.ts';

/** Each costs a request. */
const MOST_MARKETS = 12;
/** How long before the moment each price is. Counted from the moment alone, so that their spacing tells nothing of the close. */
const AGES = [
  ...[30, 21, 14, 10, 7, 5, 3, 2, 1].map((days) => days * DAY),
  ...[12, 6, 3, 1, 0].map((hours) => hours * HOUR),
];
const SPAN = 31 * DAY;

const output = z.object({
  markets: z
    .array(
      z.object({
        label: z.string(),
        prices: z.array(z.object({ at: instant, price: probability })).describe('Of yes, the oldest first'),
      }),
    )
    .describe(`The ${MOST_MARKETS} dearest at most`),
});

/** Of a list in order of time, the last one by each of the ages. */
function sampled<Item>(items: Item[], timeOf: (item: Item) => number, asOf: number): Item[] {
  const lasts = AGES.map((age) => items.findLast((item) => timeOf(item) <= asOf - age));
  return [...new Set(lasts)].filter((item) => item !== undefined);
}

function priceIn(quotes: Map<string, Quote>, market: string): number | null {
  const quote = quotes.get(market);
  return quote ? priceOf(quote) : null;
}

/** A merged round's time is only what its sender states, so none counts but the job's own. */
function quotesBy(db: Reader, { round, asOf }: ToolCall): [at: number, quotes: Map<string, Quote>][] {
  const rounds = roundsOf(db, getRound(db, round).event).flatMap(({ seq, takenAt }) =>
    takenAt !== null && (seq === round || isOwn(db, seq)) ? { seq, takenAt } : [],
  );
  return sampled(rounds, ({ takenAt }) => takenAt, asOf).map(({ seq, takenAt }) => [takenAt, readQuotes(db, seq)]);
}

/**
 * The venue's history of all of these markets, or of none: one that it has since dropped must not stand out. The stored
 * histories will not do, as they are of the markets that led in the end.
 */
async function venueHistories(call: ToolCall, all: Market[], wanted: Market[]): Promise<Map<string, PricePoint[]>> {
  const { deps, signal, round, asOf, agent } = call;
  const { db } = deps.ledger;
  const address = addressOf(eventOf(db, round).key);
  const histories = new Map<string, PricePoint[]>();
  if (!address || (agent?.isBacktest && !pastSourcesOf(db).includes('venues'))) return histories;
  const [venue, asking] = [VENUES[address.venue], venueCall(deps, signal)];
  try {
    const ids = wanted.map(({ id }) => id);
    const joined = joinMarkets(await venue.fetchEvent(asking, address.id, ids), all);
    for (const id of ids) {
      const market = joined.get(id);
      if (!market) return new Map();
      // A closed market's history may be coarser, which would show which of them closed first.
      const state = agent?.isBacktest ? 'closed' : market.state;
      histories.set(id, await venue.fetchHistory(asking, { ...market, state }, asOf - SPAN, asOf));
    }
    return histories;
  } catch (error) {
    if (error instanceof UserError) return new Map();
    throw error;
  }
}

export const pricesTool: Tool<object, z.infer<typeof output>> = {
  name: 'prices',
  description: "Gives the prices of this event's markets over the month up to the moment of the forecast.",
  input: z.object({}),
  output,
  serves: (db, { round, agent }) => !!agent && showsPrices(agent.mode) && readQuotes(db, round).size > 0,
  async run(call) {
    const { round, asOf } = call;
    const { db } = call.deps.ledger;
    const all = readVersion(db, readRound(db, getRound(db, round).entry).body.question).body.markets;
    const own = readQuotes(db, round);
    const markets = askedMarkets(all, closedMarkets(db, round))
      .sort((one, other) => (priceIn(own, other.id) ?? 0) - (priceIn(own, one.id) ?? 0))
      .slice(0, MOST_MARKETS);
    const histories = await venueHistories(call, all, markets);
    const rounds = quotesBy(db, call);
    return {
      markets: markets.map(({ id, name }) => {
        const quoted = rounds.flatMap(([at, quotes]): PricePoint[] => {
          const price = priceIn(quotes, id);
          return price === null ? [] : [[at, price]];
        });
        const points = [...(histories.get(id) ?? []), ...quoted].sort(([one], [other]) => one - other);
        const prices = sampled(points, ([at]) => at, asOf);
        return { label: name, prices: prices.map(([at, price]) => ({ at: toInstant(at), price: +price.toFixed(4) })) };
      }),
    };
  },
};
