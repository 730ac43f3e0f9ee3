import { z } from 'zod';
import { bundleContents } from '../../../../shared/contract/bundles.ts';
import { scoreSettings } from '../../../../shared/contract/scores.ts';
import { signedRoot } from '../../../../shared/model/checkpoint.ts';
import { digest, instant } from '../../../../shared/model/common.ts';

export const FORMAT = 'reckoner-bundle';
/** Goes up with any change that an earlier release could not read, such as a new kind of entry or a new field in one. */
export const FORMAT_VERSION = 2;

export const MANIFEST = 'manifest.json';
export const SIGNATURE = 'manifest.sig';

/** The files whose hashes the manifest holds. */
export const FILES = {
  entries: 'entries.jsonl',
  leaves: 'leaves.txt',
  blobs: 'blobs.jsonl',
  withheld: 'withheld.txt',
  scores: 'scores.json',
  leaderboard: 'leaderboard.csv',
  trackRecords: 'track-records.csv',
  forecasts: 'forecasts.csv',
  probabilities: 'probabilities.csv',
  report: 'report.html',
} as const;

const format2 = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  signed: signedRoot,
  contents: bundleContents,
  scoring: scoreSettings.omit({ filter: true }).extend({ version: z.int().positive() }),
  reportVersion: z.int().positive(),
  files: z.record(z.enum(FILES), digest),
});

export const manifest = z.discriminatedUnion('version', [
  format2,
  format2.extend({ version: z.literal(1), files: z.record(z.enum(FILES).exclude(['trackRecords']), digest) }),
]);
export type Manifest = z.infer<typeof manifest>;

export const entryLine = z.strictObject({
  seq: z.int().positive(),
  recordedAt: instant,
  id: digest,
  kind: z.string(),
  body: z.unknown(),
});

export const blobLine = z.strictObject({
  hash: digest,
  salt: z.string().regex(/^([0-9a-f]{32})?$/),
  text: z.string(),
});
