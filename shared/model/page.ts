import { z } from 'zod';
import { blobHash, entryId, instant, label, stamp } from './common.ts';

/** A page of the archive, as it was at one moment. A later capture of the same address is another page. */
export const page = z.strictObject({
  url: label,
  title: label.optional(),
  text: blobHash,
  seenAt: instant.describe('When this text was captured, whatever date the page claims'),
  via: label.describe('The tool, service or corpus that gave it'),
  import: entryId.optional().describe('The file that states `seenAt`, where this ledger did not see the page itself'),
  written: stamp.optional(),
});
