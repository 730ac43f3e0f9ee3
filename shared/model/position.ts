import { z } from 'zod';
import { entryId, label, probability, stamp } from './common.ts';

export const side = z.enum(['yes', 'no']);
export type Side = z.infer<typeof side>;

const fills = z
  .array(z.strictObject({ price: probability.positive(), contracts: z.number().positive() }))
  .min(1)
  .describe('The levels of the order book that it took, best first');
const feeUsd = z.number().nonnegative().describe("The venue's fee");

/** A paper stake on one market of a forecast, taken at the time of its stamp. */
export const position = z.strictObject({
  forecast: entryId,
  market: label,
  side,
  stakeUsd: z.number().positive(),
  round: entryId.describe("The quotes that it was priced from, which may be later than the forecast's"),
  price: probability.positive().describe('Paid per contract of that side: its ask'),
  mid: probability.describe('Halfway between the bid and the ask of that side'),
  fills: fills.optional(),
  feeUsd: feeUsd.optional(),
  written: stamp,
});
export type Position = z.infer<typeof position>;

/** The sale of some or all of a position's contracts, at the time of its stamp. */
export const exit = z.strictObject({
  position: entryId,
  round: entryId.describe('The quotes that it was priced from'),
  fills,
  feeUsd,
  written: stamp,
});
