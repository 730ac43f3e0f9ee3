import { z } from 'zod';
import { serverAddress } from './addresses.ts';
import { instant, label, storedText } from './common.ts';

export const period = z.iso.date().describe("A bar's day, or the first day of a month or quarter");

export const onlineFeed = z.strictObject({
  kind: z.enum(['coinbase', 'yahoo', 'fred', 'bls']),
  series: z.string().regex(/^[\w^][\w^=.&-]{0,39}$/, 'must be a symbol or series id, such as BTC-USD or UNRATE'),
  change: z.literal(true).optional().describe('The change from the period before, both from one vintage'),
  url: serverAddress.describe("The service's address when the challenge was published"),
});
export type OnlineFeed = z.infer<typeof onlineFeed>;

export const fileFeed = z.strictObject({
  kind: z.literal('csv'),
  file: storedText.describe("Relative to the workspace's folder, or absolute. It has a `date` column"),
  series: label.describe('The column that holds the values'),
});
export type FileFeed = z.infer<typeof fileFeed>;

export const manualSource = z.strictObject({ kind: z.literal('manual'), name: label.describe('Where to look') });

const feed = z.discriminatedUnion('kind', [onlineFeed, fileFeed]);
export type Feed = z.infer<typeof feed>;

/** How a question gets its outcome from a data feed, a file or a person. */
export const resolver = z.strictObject({
  settlesAt: instant,
  period: period.optional().describe('What the feeds are read for. Absent with a manual source'),
  source: z.discriminatedUnion('kind', [onlineFeed, fileFeed, manualSource]),
  fallbacks: z.array(feed).max(5).describe('Tried in order once the retry window has passed'),
  retryHours: z.number().min(0).max(2400).describe('How long after the settlement time missing data is waited for'),
});
export type Resolver = z.infer<typeof resolver>;

/** 0 is the resolver's own source, and the fallbacks follow. */
export function sourcesOf({ source, fallbacks }: Resolver): Resolver['source'][] {
  return [source, ...fallbacks];
}
