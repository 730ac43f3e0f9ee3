import { z } from 'zod';
import { entryId, stamp } from './common.ts';

/** What a named person or agent may do in the signer's workspace, from this entry on. No token is ever in the ledger. */
export const teammate = z.strictObject({
  forecaster: entryId.describe('Whose name their forecasts carry'),
  role: z.enum(['reader', 'forecaster', 'owner', 'revoked']),
  written: stamp,
});
