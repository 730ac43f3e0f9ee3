import { z } from 'zod';
import { signedRoot } from '../model/checkpoint.ts';
import { entryId, instant } from '../model/common.ts';
import { safe } from './route.ts';
import { scoreSettings } from './scores.ts';

export const timestampCheck = z.object({
  trusted: z.boolean().describe('It is sound, and its chain ends in a pinned or supplied root'),
  sound: z.boolean().describe('A timestamping key signed it for this very checkpoint, whoever holds that key'),
  at: instant.nullable().describe("The authority's time. Null unless trusted"),
  authority: z.string().nullable().describe("The name on the authority's certificate. Null unless trusted"),
  problem: z.string().nullable(),
});
export type TimestampCheck = z.infer<typeof timestampCheck>;

const checkpointView = z.object({
  id: entryId,
  signed: signedRoot,
  forecasts: z.int().describe('How many forecasts and submissions it covers'),
  text: z.string().describe('To send to anyone. It reveals no probability'),
  textWithTimestamp: z.string().nullable().describe('The same, with its token'),
  timestamp: timestampCheck.nullable().describe('Null if it has no token'),
});
export type CheckpointView = z.infer<typeof checkpointView>;

const checkpointList = z.object({
  total: z.int(),
  uncovered: z.int().describe('Forecasts and submissions recorded since the last checkpoint'),
  items: z.array(checkpointView).describe('Newest first'),
});
export type CheckpointList = z.infer<typeof checkpointList>;

const trustedRoot = z.object({
  fingerprint: z.string().describe('The SHA-256 of the certificate'),
  name: z.string(),
  expiresAt: instant,
  pem: z.string().nullable().describe('Null for one that is pinned'),
});
export type TrustedRoot = z.infer<typeof trustedRoot>;

const timeEvidence = z.object({
  forecast: entryId,
  kind: z
    .enum(['timestamp', 'checkpoint', 'clock', 'file'])
    .describe('The strongest that is not dated after the close'),
  at: instant.nullable().describe('Of the timestamp or checkpoint'),
  authority: z.string().nullable(),
  isOwn: z.boolean().describe("It was recorded here, so the clock and the checkpoint are this workspace's"),
  closeKnown: z.boolean().describe('False for a resolved event whose close is not on record'),
  decidedBefore: z.int().describe("How many of the event's markets were already decided at that time"),
  tooLateAt: instant.nullable().describe('The date of stronger evidence that came only after the close'),
});
export type TimeEvidence = z.infer<typeof timeEvidence>;

export const checkpoints = {
  list: safe.input(z.object({ limit: z.int().min(1).max(500).default(20) })).output(checkpointList),
  /** Signs the ledger as it stands. If a timestamp is asked for and not given, nothing is recorded. */
  take: safe.input(z.object({ timestamp: z.boolean().default(false) })).output(checkpointView),
  roots: safe.output(z.array(trustedRoot)),
  trustRoots: safe.input(z.object({ pem: z.string().max(200_000) })),
  forgetRoot: safe.input(z.object({ fingerprint: z.string() })),
  /** For each of an event's forecasts. It holds no price or probability. */
  evidence: safe
    .openTo('reader')
    .input(z.object({ event: z.string() }))
    .output(z.array(timeEvidence)),
};

const reportRequest = z.object({
  path: z.string().min(1),
  settings: scoreSettings.prefault({}),
  withoutNotes: z.boolean().default(false).describe("Leaves out people's notes and imported rationales"),
});
export type ReportRequest = z.infer<typeof reportRequest>;

const writtenReport = z.object({
  path: z.string(),
  bytes: z.int(),
  events: z.int().describe('How many it lists'),
  omissions: z.array(z.string()).describe('What it leaves out, as the page itself says'),
});
export type WrittenReport = z.infer<typeof writtenReport>;

export const reports = {
  /** One HTML file that opens offline. */
  write: safe.input(reportRequest).output(writtenReport),
};
