import { z } from 'zod';
import { entryId, instant, probability, stamp } from '../model/common.ts';
import { fill, orderBook, side } from '../model/position.ts';
import { result } from '../model/resolution.ts';
import { priceAge } from './events.ts';

const positionResult = z.object({
  stakeUsd: z.number().describe('What the contracts that were sold or settled had cost'),
  beliefUsd: z.number().describe('What the same contracts would have earned at the mid price'),
  priceUsd: z.number().describe('What trading through the order book and not at the mid price gained or cost'),
  feesUsd: z.number().describe('What fees took, as 0 or less'),
  totalUsd: z.number(),
});

const fills = z.array(fill).describe('The levels of the order book that it took, best first');

const exitView = z.object({
  id: entryId,
  soldAt: instant,
  contracts: z.number(),
  price: z.number().describe('On average, before the fee'),
  feeUsd: z.number(),
  proceedsUsd: z.number().describe('After the fee'),
  fills,
  isLate: z.boolean().describe('It came after the outcome turns out to have been known, and does not count'),
});
export type ExitView = z.infer<typeof exitView>;

export const positionView = z.object({
  id: entryId,
  claimId: z.string(),
  claimText: z.string(),
  event: z.string(),
  forecaster: z.string(),
  belief: z.number().describe("The claim's probability for the side taken"),
  side,
  stakeUsd: z.number().describe('What it cost, with the fee'),
  orderUsd: z.number().describe('The stake that was ordered, which the book may not have filled'),
  contracts: z.number().describe('As many as were bought'),
  price: z.number().describe('On average, before the fee'),
  mid: z.number(),
  feeUsd: z.number(),
  fills: fills.nullable().describe('Null for a position of 0.1.0, which met no order book and paid no fee'),
  edge: z.number().nullable().describe('The belief, less the cost of a contract with the fee. Null with no `fills`'),
  takenAt: instant,
  quotedAt: instant.nullable(),
  exits: z.array(exitView).describe('Oldest first'),
  held: z.number().describe('The contracts that have not been sold'),
  mark: priceAge
    .extend({
      bid: z.number().describe('The best bid for that side, or 0 if there is none'),
      sellable: z.number().describe('How many of the contracts held the bids would take'),
      price: z.number().describe('What the bids would pay for those on average, before the fee'),
      gainUsd: z.number().describe('`sellable` × `price`, less the cost of all that are held'),
    })
    .nullable()
    .describe('Null unless it is open and the order book is known'),
  outcome: result.nullable(),
  status: z
    .enum(['open', 'sold', 'settled', 'refunded', 'late'])
    .describe('`refunded`: void with no payout. `late`: taken after the outcome turns out to have been known'),
  result: positionResult.nullable().describe('Of the contracts that have been sold or settled. Null if none have'),
});
export type PositionView = z.infer<typeof positionView>;

export const portfolio = z.object({
  positions: z.array(positionView).describe('Newest first'),
  openStakeUsd: z.number().describe('What the contracts still held in open positions cost'),
  openGainUsd: z.number().describe('The sum of the marks'),
  settled: positionResult.extend({ positions: z.int() }).describe('The sum of the results'),
  now: instant,
  agents: z.array(z.string()).describe('The agents that have positions of their own'),
  hidden: z.int().describe("An agent's further positions, which blind mode leaves out"),
});
export type Portfolio = z.infer<typeof portfolio>;

export const claimBook = orderBook.extend({
  venue: z.string().describe('Its name'),
  isPlayMoney: z.boolean().describe('One unit of it counts as a dollar'),
  quotedAt: instant,
  probability: z.number().describe("The claim's, for YES"),
});
export type ClaimBook = z.infer<typeof claimBook>;

const order = z.object({
  worstPrice: probability.optional().describe('It is refused if the average price, before the fee, would be worse'),
  nonce: stamp.shape.nonce.describe('Random, and the same on a retry: one nonce gives one trade'),
});

export const positionOrder = order.extend({
  claim: z.string(),
  side,
  stakeUsd: z.number().min(0.01).max(1e9).describe('The most to spend, with the fee'),
  again: z.boolean().default(false).describe('It is meant to add to a position just taken on the same intent'),
});
export type PositionOrder = z.infer<typeof positionOrder>;

export const exitOrder = order.extend({
  position: entryId,
  contracts: z.number().min(0.01).optional().describe('All that are held, unless given'),
});
export type ExitOrder = z.infer<typeof exitOrder>;
