import { z } from 'zod';
import { entryId, instant, probability } from '../model/common.ts';
import { derivationMethod } from '../model/derivation.ts';
import { safe } from './route.ts';

const derivedForecaster = z.object({
  id: entryId,
  name: z.string(),
  method: derivationMethod,
  description: z.string(),
  definedAt: instant,
});
export type DerivedForecaster = z.infer<typeof derivedForecaster>;

const derivedList = z.object({
  derived: z.array(derivedForecaster),
  removed: z.int().describe('How many were defined and then removed. Each was a try, and many tries find luck'),
  members: z.array(z.object({ id: z.string(), label: z.string() })).describe('What one can be made from'),
});
export type DerivedList = z.infer<typeof derivedList>;

const newDerived = z.object({
  name: z.string().trim().min(1).max(80),
  method: derivationMethod,
  members: z.array(z.string()).min(1).max(100).describe('Ids or labels from the list, or names that only one has'),
  marketWeight: probability.optional().describe("The market's share of a blend. Without it, the share is fitted"),
});
export type NewDerived = z.infer<typeof newDerived>;

export const derived = {
  list: safe.output(derivedList),
  add: safe.input(newDerived).output(derivedForecaster),
  /** Its rows go, and its definition stays in the ledger. */
  remove: safe.input(z.object({ name: z.string() })).output(derivedForecaster),
};
