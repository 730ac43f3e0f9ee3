import { z } from 'zod';
import { signedRoot } from '../model/checkpoint.ts';
import { entryId, eventKey, instant, label, provenance, publicKey } from '../model/common.ts';
import { signedReceipt } from '../model/signed-receipt.ts';
import { result } from '../model/resolution.ts';
import { trackRecord } from './challenges.ts';
import { timestampCheck } from './checkpoints.ts';
import { withProgress } from './progress.ts';
import { revealing, safe } from './route.ts';
import { leaderboard, scoreFilter, scoreSettings } from './scores.ts';
import { changedOutcomes } from './verdicts.ts';

export const withholding = z
  .enum(['sources', 'replies', 'notes', 'addresses'])
  .describe(
    "Article text; raw requests, replies, errors and tool calls; people's and imported reasoning, and experiments' files; addresses of servers, command lines and paths",
  );
export type Withholding = z.infer<typeof withholding>;

const bundleFilter = scoreFilter.omit({ horizons: true }).extend({
  shape: scoreFilter.shape.shape.describe('Only challenges of this shape. Without it, events of every shape'),
});
export type BundleFilter = z.infer<typeof bundleFilter>;

export const exportOptions = z.object({
  filter: bundleFilter.default({}).describe('Chooses the forecasts. With no filter, the whole ledger goes'),
  scoring: scoreSettings.omit({ filter: true }).prefault({}),
  withhold: z.array(withholding).default([]),
  includeOpenChallenges: z.boolean().default(false).describe('Unseals their submissions, for the owner too'),
});
export type ExportOptions = z.infer<typeof exportOptions>;

const count = z.int().nonnegative();

const forecasterCount = z.object({
  name: z.string(),
  signer: publicKey,
  inLedger: count.describe("Its forecasts in the whole ledger. In a partial bundle, the sender's word"),
  inBundle: count,
});
export type ForecasterCount = z.infer<typeof forecasterCount>;

const selectedRow = z.object({
  forecaster: z.string(),
  label: z.string(),
  forecasterId: z.string(),
  signer: publicKey,
  provenance,
  shape: z.string(),
  held: count.describe('Its forecasts on resolved events'),
  leftOut: count
    .nullable()
    .describe('By this sender or an earlier one. Null if its signer has not said how many it had'),
});
export type SelectedRow = z.infer<typeof selectedRow>;

/** As a manifest states them. */
export const statedContents = z.object({
  complete: z
    .boolean()
    .describe("It holds every entry of its sender's ledger. A row that it passes on may still be selected"),
  filter: bundleFilter,
  ledgerEntries: count,
  entries: count,
  kinds: z.record(z.string(), count).describe('Its entries, by kind'),
  events: count.describe('With its challenges, except in format 1'),
  forecasters: z.array(forecasterCount),
  texts: count.describe('Stored texts that it holds'),
  withhold: z.array(withholding).describe('What the sender chose to withhold'),
  withheldTexts: count.describe('Texts that its entries refer to and that it does not hold'),
  openChallengesLeftOut: count,
  privateQuestionsLeftOut: count.optional().describe('Absent in format 1'),
});
export type StatedContents = z.infer<typeof statedContents>;

const bundleContents = statedContents.extend({
  selected: z.array(selectedRow).describe('The rows that lack resolved forecasts, and so get no verdict or rank'),
  withLeaks: z.boolean().describe('Its scores judge what may have known the outcome'),
});
export type BundleContents = z.infer<typeof bundleContents>;

const exportPreview = z.object({
  signer: publicKey,
  contents: bundleContents,
  withheld: z
    .object({
      sources: count,
      replies: count,
      notes: count,
      addresses: count,
      containing: count.describe('Requests, replies and other texts that contain or quote a withheld text'),
      neverReceived: count.describe('Withheld from this workspace by an earlier sender'),
    })
    .describe('The withheld texts, by reason'),
  inlineTexts: count.describe(
    'Texts of a withheld kind that go all the same, as format 1 made them part of their entries',
  ),
  openChallenges: count.describe('In the ledger, whether they go or not'),
});
export type ExportPreview = z.infer<typeof exportPreview>;

const exported = exportPreview.extend({ path: z.string(), bytes: count, signed: signedRoot });
export type Exported = z.infer<typeof exported>;

const bundleRequest = z.object({
  path: z.string().min(1),
  checkpoints: z.array(z.string()).optional().describe('The texts of earlier checkpoints that the bundle must extend'),
  receipts: z.array(z.string()).optional().describe("The texts of entrants' signed receipts that its ledger must hold"),
  roots: z.array(z.string()).optional().describe('Certificates of further timestamp authorities to trust, in PEM'),
});
export type BundleRequest = z.infer<typeof bundleRequest>;

export const bundlePart = z.enum([
  'signature',
  'files',
  'entries',
  'texts',
  'checkpoints',
  'receipts',
  'scores',
  'tables',
  'report',
]);
export type BundlePart = z.infer<typeof bundlePart>;

const bundleCheck = z.object({
  part: bundlePart,
  state: z
    .enum(['passed', 'unconfirmed', 'failed', 'skipped'])
    .describe("Unconfirmed: true by the bundle's own scoring, but today's gives some row another verdict"),
  words: z.string(),
});

const bundleProblem = z.object({
  part: bundlePart,
  seq: z.int().nullable().describe("The bad entry's position in the signer's ledger, if the problem lies with one"),
  message: z.string(),
});
export type BundleProblem = z.infer<typeof bundleProblem>;

const checkedCheckpoint = z.object({
  from: z.enum(['reader', 'bundle']).describe("One inside the bundle is only the signer's word, unless timestamped"),
  signed: signedRoot,
  matches: z.boolean().describe("The signer's ledger, as the bundle gives it, extends this checkpoint"),
  forecasts: count.describe("How many of the bundle's forecasts it covers"),
  timestamp: timestampCheck.omit({ sound: true }).nullable().describe('Null if it has no token'),
});
export type CheckedCheckpoint = z.infer<typeof checkedCheckpoint>;

const checkedReceipt = z.object({
  signed: signedReceipt,
  inLedger: z.boolean().describe("The signer's ledger has the entry, at the promised place and time"),
  inBundle: z.boolean().describe('The bundle gives the entry itself, and not only its hash'),
});
export type CheckedReceipt = z.infer<typeof checkedReceipt>;

const bundleVerification = z.object({
  ok: z.boolean().describe('No check failed. See `confirmed` before relying on its own scores, tables or report'),
  confirmed: z.boolean().describe('It is `ok`, and no check is unconfirmed'),
  file: z.string().describe('Its name'),
  signed: signedRoot.describe('Who signed, when, and for which ledger. Proven only if `ok`'),
  contents: bundleContents,
  otherSigners: z
    .array(z.object({ signer: publicKey, entries: count }))
    .describe('Whose records it passes on, with their original proofs'),
  checks: z.array(bundleCheck),
  problems: z.array(bundleProblem).describe('The first bad entry leads'),
  checkpoints: z.array(checkedCheckpoint),
  receipts: z.array(checkedReceipt),
  scores: leaderboard.nullable().describe('Worked out anew from the entries. Null if those are not sound'),
  trackRecords: z.array(trackRecord).describe('On its challenges, worked out anew'),
  changedOutcomes,
  corrections: z.array(z.string()).describe("Where today's scoring differs from its own, verdicts first"),
  notProven: z.array(z.string()).describe('What a bundle that verifies still does not prove, in sentences'),
});
export type BundleVerification = z.infer<typeof bundleVerification>;

export const shownBundle = z.object({ path: z.string(), verification: bundleVerification });
export type ShownBundle = z.infer<typeof shownBundle>;

const conflict = z.object({
  event: eventKey,
  title: z.string(),
  state: z
    .enum(['disputed', 'contested', 'decided'])
    .describe('Left out of scores until a ruling; scored by the one that stands until a ruling; or ruled on'),
  reason: z.string().nullable().describe('Of the ruling'),
  resolutions: z.array(
    z.object({
      id: entryId,
      signer: publicKey,
      isOwn: z.boolean(),
      stands: z.boolean(),
      recordedAt: instant,
      reason: z.string().nullable().describe('Why it replaced another'),
      outcomes: z.array(z.object({ market: z.string(), label: z.string(), result, differs: z.boolean() })),
    }),
  ),
});
export type Conflict = z.infer<typeof conflict>;

const tally = z.object({ total: count.describe('In the bundle'), added: count.describe('New to this workspace') });

const mergeReport = z.object({
  verification: bundleVerification,
  merged: z.boolean().describe('False for a preview, and for a bundle that does not verify'),
  counts: z
    .object({ entries: tally, events: tally, forecasts: tally, resolutions: tally, texts: tally })
    .nullable()
    .describe('Null for a bundle that does not verify'),
  conflicts: z
    .array(conflict.pick({ event: true, title: true, state: true }))
    .describe("On the bundle's events, and still to be ruled on"),
  warnings: z.array(z.string()),
});
export type MergeReport = z.infer<typeof mergeReport>;

const ruling = z.object({ event: eventKey, stands: entryId, reason: z.string().trim().min(1) });
export type Ruling = z.infer<typeof ruling>;

const ownResolution = z.object({
  event: eventKey,
  outcomes: z
    .array(z.object({ market: label, result }))
    .min(1)
    .describe('By market id. The others stay as they stand'),
  reason: z.string().trim().min(1),
});
export type OwnResolution = z.infer<typeof ownResolution>;

/** A file that is no bundle, or is truncated, newer, unsafe or oversize, is an error. Any other fault is a problem. */
export const bundles = {
  /** What `export` would write. */
  preview: safe.input(exportOptions).output(withProgress(exportPreview)),
  export: revealing.input(exportOptions.extend({ path: z.string().min(1) })).output(withProgress(exported)),
  /** Needs no network, and reads nothing of the workspace. */
  verify: safe.input(bundleRequest).output(withProgress(bundleVerification)),
  /** Verifies and, if all is well, shows the bundle read-only until `workspace.open({ place: 'own' })`. */
  open: revealing.input(bundleRequest).output(withProgress(bundleVerification)),
  /** The bundle that is being shown, or null. */
  opened: safe.output(shownBundle.nullable()),
  /** What `merge` would do. Leaves the workspace as it was. */
  previewMerge: safe.input(bundleRequest).output(withProgress(mergeReport)),
  /** All or nothing, and merging twice adds nothing. While a bundle is shown, both work on the user's own workspace. */
  merge: safe.input(bundleRequest).output(withProgress(mergeReport)),
  /** Events whose signers' resolutions differ. */
  conflicts: safe.input(z.object({ event: eventKey.optional() })).output(z.array(conflict)),
  decide: safe.input(ruling),
  /** Records the user's own resolution of an event, as when disputing one. */
  resolve: safe.input(ownResolution),
};
