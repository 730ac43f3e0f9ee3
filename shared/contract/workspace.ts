import { eventIterator } from '@orpc/contract';
import { z } from 'zod';
import { teammate } from '../model/role.ts';
import { withProgress } from './progress.ts';
import { safe } from './route.ts';
import { changedOutcomes } from './verdicts.ts';

const workspaceInfo = z.object({
  teammate: teammate.nullable().describe('Who is asking, if they came with a token of their own'),
  directory: z.string().describe('Empty for anyone but an owner'),
  author: z.string().describe("The workspace's public key"),
  entries: z.int(),
  events: z.int(),
  forecasts: z.int(),
  simulated: z.boolean().describe("It holds the simulator's events"),
  isDemo: z.boolean().describe("It is the app's demo workspace"),
  isBundle: z.boolean().describe('It is a bundle that is being shown'),
  isReadOnly: z.boolean().describe('It takes no write: it is a bundle, or its folder is read-only'),
  blindMode: z.boolean(),
  clockFault: z
    .enum(['ahead', 'behind'])
    .nullable()
    .describe("This computer's clock is about a year past the last use, or behind the last entry"),
  clockWarning: z.string().nullable().describe('That fault, in words'),
  keyStorage: z.enum(['keychain', 'memory']),
  forecasterNames: z.array(z.string()).describe('Bare names, in order of first appearance'),
  forecasters: z
    .array(z.object({ name: z.string(), displayName: z.string(), isDerived: z.boolean() }))
    .describe('Namesakes apart, in order of first appearance, which fixes their colours'),
});
export type WorkspaceInfo = z.infer<typeof workspaceInfo>;

const verification = z.object({
  ok: z.boolean(),
  entries: z.int(),
  blobs: z.int(),
  root: z.string().nullable().describe('The Merkle root; null if the entries are not sound'),
  changedOutcomes,
  problems: z.array(
    z.object({
      part: z.enum(['file', 'entries', 'blobs', 'projections', 'scores']),
      seq: z.int().nullable().describe('The first bad entry, if the problem lies with one'),
      message: z.string(),
    }),
  ),
});
export type Verification = z.infer<typeof verification>;

export const demoSize = z
  .enum(['tour', 'paper'])
  .describe("`paper` has as many events, markets and forecasters as Prophet Arena's paper");
export type DemoSize = z.infer<typeof demoSize>;

const demoRequest = z.object({ seed: z.int32().optional(), size: demoSize.optional() });
export type DemoRequest = z.infer<typeof demoRequest>;

const demoSummary = z.object({ events: z.int(), markets: z.int(), forecasters: z.int(), forecasts: z.int() });
export type DemoSummary = z.infer<typeof demoSummary>;

const notice = z.object({
  at: z.number().describe('In epoch milliseconds'),
  title: z.string(),
  body: z.string(),
  subject: z
    .object({ workspace: z.string(), event: z.string().optional(), challenge: z.string().optional() })
    .optional(),
});
export type PageNotice = z.infer<typeof notice>;

const revision = z.object({
  workspace: z.string().describe('Tells it from every other workspace'),
  revision: z.string().describe('Differs after any commit'),
  topics: z
    .object({
      state: z.string().describe('Anything that is stored, jobs and settings too'),
      entries: z.string().describe('The entries of the ledger'),
      scores: z.string().describe('The entries that a score can depend on'),
      hidden: z.string().describe('What blind mode and seals hide'),
      prices: z.string().describe('What syncs have brought, or failed to'),
      tags: z.string().describe("The user's own tags"),
      time: z.string().describe('The minute, in which an event may have closed'),
    })
    .describe('Each differs once its topic has changed'),
  notices: z.array(notice).optional().describe('The latest, from a host that has no desktop to show them on'),
});
export type Revision = z.infer<typeof revision>;
export type Topic = keyof Revision['topics'];

const clockRecovery = z.object({
  removed: z.int().describe('How many entries'),
  backup: z.string().describe('The folder of the workspace as it was'),
});
export type ClockRecovery = z.infer<typeof clockRecovery>;

export const workspace = {
  info: safe.openTo('reader').output(workspaceInfo),
  revision: safe.openTo('reader').output(revision),
  /** The revision now, and again whenever any process changes the workspace, a minute begins or another is opened. */
  changes: safe.openTo('reader').output(eventIterator(revision)),
  /** A teammate's switch is their own. */
  setBlindMode: safe.openTo('forecaster').input(z.object({ on: z.boolean() })),
  /** Lets writing go on after a long absence. */
  confirmClock: safe,
  /** Backs up, then removes the entries that the timestamp authority's time shows to be dated in the future. */
  recoverFromClock: safe.output(withProgress(clockRecovery)),
  verify: safe.output(withProgress(verification)),
  /** Makes the projections anew from the entries, then verifies. */
  rebuild: safe.output(withProgress(verification)),
  /** Fills this workspace, which must be empty, from the simulator. */
  simulate: safe.input(demoRequest).output(withProgress(demoSummary)),
  /** Moves to a folder, to the demo workspace, or back to the one that was open before the demo. */
  open: safe.input(
    z.union([
      z.object({ directory: z.string().min(1), mustExist: z.boolean().optional().describe('Refuse to create it') }),
      z.object({ place: z.enum(['demo', 'own']) }),
    ]),
  ),
};

const folder = z.string().min(1);
const backupRequest = z.union([
  z.strictObject({ directory: folder.describe('A new or empty folder, which becomes the copy') }),
  z.strictObject({
    inside: folder.optional().describe("Gets a new folder named by the time. The workspace's `backups` if absent"),
  }),
]);
export type BackupRequest = z.infer<typeof backupRequest>;

const backupSummary = z.object({
  directory: z.string().describe('It opens as a workspace'),
  entries: z.int(),
  root: z.string().describe("The copy's Merkle root"),
});
export type BackupSummary = z.infer<typeof backupSummary>;

export const backup = {
  /** Copies the ledger and the signing key while others may be writing, and verifies the copy. It never overwrites. */
  make: safe.input(backupRequest).output(withProgress(backupSummary)),
};

export const diagnostics = {
  /** Versions, counts and the end of the log, as text for a bug report. It holds no key, content or path. */
  read: safe.output(z.string()),
  /** Logs a fault of the page. Only its class and its places in the app's own code are kept. */
  logFault: safe.input(z.object({ name: z.string().max(100), stack: z.string().max(20_000) })),
};
