import { z } from 'zod';
import { correction, entryId, eventKey, label, stamp } from './common.ts';

const common = { reason: label, replaces: correction.optional(), written: stamp };

/** The user's ruling on a conflict between records. */
export const decision = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('resolution'), stands: entryId, over: z.array(entryId).min(1), ...common }),
  z.strictObject({ type: z.literal('sameEvent'), event: eventKey, sameAs: eventKey, ...common }),
]);
