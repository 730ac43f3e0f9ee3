import { z } from 'zod';
import { link } from './addresses.ts';
import { blobHash, entryId, instant, label, stamp } from './common.ts';

/** A page of the archive, as it was at one moment. A later capture of the same address is another page. */
export const page = z.strictObject({
  url: link,
  title: label.optional(),
  text: blobHash,
  seenAt: instant.describe('When this text was captured, whatever date the page claims'),
  via: label.describe('The tool, service or corpus that gave it'),
  import: entryId.optional().describe('The file that states `seenAt`, where this ledger did not see the page itself'),
  written: stamp.optional(),
});

/** A page with its text, as the tools and the archive pass it around. */
export interface Capture {
  url: string;
  title?: string;
  text: string;
  seenAt: string;
  via: string;
  /** The id of the `import` entry of the file that states `seenAt`. */
  import?: string;
}
