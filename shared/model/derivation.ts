import { z } from 'zod';
import { contextMode, entryId, label, probability, publicKey, stamp } from './common.ts';

export const ensembleMethod = z.enum(['mean', 'median', 'log-odds']);
export type EnsembleMethod = z.infer<typeof ensembleMethod>;

export const derivationMethod = z.enum([...ensembleMethod.options, 'platt', 'isotonic', 'blend']);
export type DerivationMethod = z.infer<typeof derivationMethod>;

const member = z.strictObject({
  forecaster: entryId,
  prompt: entryId.optional(),
  mode: contextMode.optional(),
  signer: publicKey.optional().describe("Absent for the definer's own"),
});

/** A forecaster whose forecasts are worked out from others' whenever scores are read, or the withdrawal of one. */
export const derivation = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('definition'),
    name: label,
    method: derivationMethod,
    members: z.array(member).min(1).describe('The variants that it is made from'),
    marketWeight: probability.optional().describe("The market's share of a blend. Without it, the share is fitted"),
    written: stamp,
  }),
  z.strictObject({ type: z.literal('withdrawal'), definition: entryId, written: stamp }),
]);
