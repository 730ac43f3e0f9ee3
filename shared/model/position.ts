import { z } from 'zod';
import { entryId, label, probability, stamp } from './common.ts';

/** A paper stake on one market of a forecast, taken at the time of its stamp. */
export const position = z.strictObject({
  forecast: entryId,
  market: label,
  side: z.enum(['yes', 'no']),
  stakeUsd: z.number().positive(),
  price: probability.describe('Paid per contract of that side'),
  written: stamp,
});
