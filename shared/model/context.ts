import { z } from 'zod';
import { link } from './addresses.ts';
import { again, blobHash, entryId, instant, label, stamp, storedText } from './common.ts';

const source = z.strictObject({
  title: label,
  url: link.optional(),
  publishedAt: instant.optional().describe('Absent if undated'),
  text: blobHash.optional().describe('What forecasters read: a summary or an excerpt'),
  via: label
    .optional()
    .describe("The search back end that found it, `user`, or `Data feed` for the recent values of a challenge's feed"),
});
export type Source = z.infer<typeof source>;

/** The `via` of the source that holds a data feed's recent values, and the feed's name among a search's back ends. */
export const BY_FEED = 'Data feed';

/** The `via` of a source that the archive gave, and the archive's name among a search's back ends. */
export const BY_ARCHIVE = 'Archive';

export const search = z.strictObject({
  queries: z.array(label),
  backEnds: z
    .array(z.strictObject({ name: label, results: z.int().nonnegative(), error: storedText.optional() }))
    .describe('A back end with an error failed, which is not the same as finding nothing'),
  model: entryId.optional().describe('The forecaster version that wrote the queries and summaries'),
  retrospective: z.boolean().describe("Searched after the round's moment, so later knowledge may have leaked in"),
  dropped: z.record(z.string(), z.int().positive()).describe('Results left out, by reason'),
  warnings: z.array(storedText).optional(),
});
export type Search = z.infer<typeof search>;

/** A round and a set of sources. The latest context of a round is the one that a new run is given. */
export const context = z.strictObject({
  round: entryId,
  asOf: instant
    .optional()
    .describe(
      'The moment that it was gathered for, on a frozen question, whose one round has only the time of publishing',
    ),
  sources: z.array(source).describe('Cited by position, from 1'),
  search: search.optional(),
  removed: source
    .pick({ title: true, url: true })
    .optional()
    .describe('The source that its author dropped to make it, which their later searches for the event leave out'),
  again,
  written: stamp.optional(),
});
export type Context = z.infer<typeof context>;
