import { z } from 'zod';
import { entryId, instant, label, probability, stamp } from './common.ts';

export const side = z.enum(['yes', 'no']);
export type Side = z.infer<typeof side>;

export const OTHER_SIDE = { yes: 'no', no: 'yes' } as const;

const level = z.strictObject({ price: probability.positive(), contracts: z.number().positive() });
export type Level = z.infer<typeof level>;

const feeSchedule = z
  .strictObject({
    rate: z.number().nonnegative(),
    exponent: z.number().nonnegative(),
    roundTo: z.number().positive().describe("An order's total is rounded to this many dollars, against the trader"),
  })
  .describe('A taker pays contracts × rate × (price × (1 − price))^exponent');
export type FeeSchedule = z.infer<typeof feeSchedule>;

const coupling = z.object({
  market: label,
  price: probability.describe("That market's, for YES"),
  share: probability.describe('A contract of one side there uses up this much of the other side here'),
});
export type Coupling = z.infer<typeof coupling>;

export const orderBook = z.object({
  asks: z
    .object({ yes: z.array(level), no: z.array(level) })
    .describe('Cheapest first. Asking p for one side is bidding 1 − p for the other'),
  fees: feeSchedule,
  coupled: z.array(coupling).optional().describe("The event's other markets that draw on the same liquidity"),
});
export type OrderBook = z.infer<typeof orderBook>;

export const fill = level.extend({
  offered: z.number().positive().describe('The size of that level, less what earlier paper orders took of it'),
});
export type Fill = z.infer<typeof fill>;

const execution = z.strictObject({
  quotedAt: instant.describe('When the order book arrived'),
  fills: z.array(fill).min(1).describe('The levels that it took, best first'),
  fees: feeSchedule,
  feeUsd: z.number().nonnegative().describe('With the rounding of the total'),
});
export type Execution = z.infer<typeof execution>;

const mid = probability.describe('Halfway between the best bid and the best ask of that side');

const agent = label.optional().describe("The agent that traded, by name. Absent for the workspace's own trade");

/** A paper stake on one market of a forecast, taken at the time of its stamp. */
export const position = z.strictObject({
  forecast: entryId,
  market: label,
  side,
  stakeUsd: z.number().positive().describe('What it cost, with the fee'),
  orderUsd: z.number().positive().optional().describe('The most that it was to cost'),
  price: probability.positive().describe('Paid per contract of that side on average, before the fee'),
  mid,
  execution: execution.optional().describe('Absent in format 1, which bought any amount at the best ask, with no fee'),
  round: entryId.optional().describe('In format 1, the quotes that it was priced from'),
  agent,
  written: stamp,
});
export type Position = z.infer<typeof position>;

/** The sale of some or all of a position's contracts, at the time of its stamp. */
export const exit = z.strictObject({
  position: entryId,
  orderContracts: z.number().positive().optional().describe('How many it was to sell, if not all'),
  mid,
  execution,
  agent,
  written: stamp,
});
