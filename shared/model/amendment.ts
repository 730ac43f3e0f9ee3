import { entryId, stamp } from './common.ts';
import { eventTerms } from './question.ts';

/** A later version of an event, stated whole. Forecasts stay bound to the version that they saw. */
export const amendment = eventTerms.safeExtend({
  amends: entryId.describe('The question or amendment that this follows'),
  written: stamp.optional(),
});
