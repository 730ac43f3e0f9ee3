import { basename } from 'node:path';
import {
  type BundlePart,
  type BundleProblem,
  type BundleRequest,
  type BundleVerification,
  bundlePart,
} from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { parseCheckpoints } from '../../../shared/proofs/checkpoint.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import type { Statement } from '../../../shared/model/statement.ts';
import { isEvidence } from '../../../shared/presentation/bundle-words.ts';
import { parseReceipts } from '../../../shared/proofs/receipt.ts';
import { markShown } from '../../ledger/shown-bundle.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { parseCertificates } from '../checkpoints/roots.ts';
import { type Manifest, withArchive } from './format/archive.ts';
import { Fault } from './format/fault.ts';
import { settingsOf } from './format/scores.ts';
import { type BundleFormat, CURRENT_FORMAT } from './format/version.ts';
import { startZipJob } from './format/zip.ts';
import { FORMAT_1 } from './format-1/index.ts';
import { type LoadedBundle, loadBundle } from './loading/load.ts';
import type { InScratch } from './scratch.ts';
import { checkCheckpoints } from './verifying/checkpoints.ts';
import { checkDerivedFiles, type Findings, note } from './verifying/findings.ts';
import { checkContents, checkFiles, checkSignatures } from './verifying/manifest.ts';
import { checkSignedReceipts } from './verifying/signed-receipts.ts';
import { checkStatement } from './verifying/statement.ts';

type Facts = Pick<BundleVerification, 'contents' | 'checkpoints'>;

const CHECK_WORDS: Record<BundlePart, string> = {
  signature: 'It is signed by the key that it names',
  files: 'Every file is as it was signed',
  entries: 'Every entry matches its hash and the signed root',
  texts: 'Every text matches its hash, or is declared withheld',
  checkpoints: 'Every checkpoint matches, and no timestamp is false',
  receipts: 'The ledger holds what each of your receipts promised',
  scores: 'The stated scores follow from the entries',
  tables: 'The tables state those scores and forecasts',
  report: 'The report shows those scores and forecasts',
};

const OTHER_VERDICT_WORDS =
  "The stated scores follow from the entries by the bundle's own scoring, but today's gives another verdict. Rely on the ones worked out here.";

function aboutTimes({ contents, checkpoints }: Facts): string {
  const evidence = checkpoints.filter(isEvidence);
  if (evidence.length === 0) {
    return "That any forecast was made when it says. With no checkpoint of yours and no trusted timestamp, every time is the signer's own clock, and the signer could have rebuilt the ledger after the outcomes.";
  }
  const bySigner = Map.groupBy(evidence, ({ signed }) => signed.signer).values();
  const covered = bySigner.reduce(
    (total, own) => total + own.reduce((most, one) => Math.max(most, one.forecasts), 0),
    0,
  );
  const all = contents.forecasters.reduce((total, { inBundle }) => total + inBundle, 0);
  return `Exactly when a forecast was made. Checkpoints show that ${formatCount(covered)} of ${countOf(all, 'forecast')} existed by the time you received one or it was timestamped, which counts only if that was before the outcome. All other times are the signer's own clock.`;
}

/** What a bundle that verifies still does not prove. Each reads on from "It does not prove". */
function notProven(facts: Facts): string[] {
  const { complete, entries, ledgerEntries, withheldTexts } = facts.contents;
  return [
    aboutTimes(facts),
    !complete &&
      `That these scores are the whole record. The sender selected ${formatCount(entries)} of ${countOf(ledgerEntries, 'entry', 'entries')}, and all that it states of the rest is their word: the forecasts left out, the tries and the verdicts there.`,
    withheldTexts > 0 && `What ${countOf(withheldTexts, 'withheld text')} said.`,
    'Who holds the key. Compare it with one that you got from the sender in another way.',
    'That the signer kept no other ledger, with other forecasts.',
    'That prices and outcomes are what the venues published, or that a forecast came from the model it names.',
  ].filter((sentence) => sentence !== false);
}

const OTHER_SIGNERS = `SELECT signer, count(*) AS entries FROM origins, head WHERE signer != author
  GROUP BY signer ORDER BY min(seq)`;

/** Entries that no Reckoner would write can be well formed and still make no sense together. */
function unscorable(error: unknown): never {
  throw error instanceof Fault ? error : new Fault('scores', `The scores cannot be checked: ${messageOf(error)}`);
}

/** Those that name an entry come first, and then they follow the order of the checks. */
function inOrder(problems: BundleProblem[]): BundleProblem[] {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  const placeOf = ({ seq, part }: BundleProblem): number => (seq === null ? bundlePart.options.indexOf(part) : -1);
  return distinct.toSorted((a, b) => placeOf(a) - placeOf(b));
}

function conclude(path: string, manifest: Manifest, found: Findings): BundleVerification {
  const { done, hasOtherVerdict, problems, selected, ...facts } = found;
  const { signed, scoring } = manifest;
  const contents = { ...manifest.contents, selected, withLeaks: settingsOf(scoring, manifest.contents).withLeaks };
  const parts = bundlePart.options.filter((part) => part !== 'receipts' || done.has(part));
  const checks = parts.map((part): BundleVerification['checks'][number] => {
    const words = CHECK_WORDS[part];
    if (problems.some((problem) => problem.part === part)) return { part, state: 'failed', words };
    if (part === 'scores' && hasOtherVerdict) return { part, state: 'unconfirmed', words: OTHER_VERDICT_WORDS };
    return { part, state: done.has(part) ? 'passed' : 'skipped', words };
  });
  return {
    ok: problems.length === 0,
    confirmed: problems.length === 0 && !hasOtherVerdict,
    file: basename(path),
    signed,
    contents,
    checks,
    problems: inOrder(problems),
    ...facts,
    notProven: notProven({ contents, checkpoints: facts.checkpoints }),
  };
}

/** A bundle that verifies, with its signer's statement. */
type Sound = LoadedBundle & { statement: Statement };

/** Verifies a bundle, and hands `work` the result. `sound` is null unless all is well. */
export async function withVerified<T>(
  { path, scratch, checkpoints = [], receipts = [], roots = [] }: InScratch<BundleRequest>,
  report: ReportProgress,
  work: (verification: BundleVerification, sound: Sound | null) => T | Promise<T>,
): Promise<T> {
  const earlier = checkpoints.flatMap(parseCheckpoints);
  const promised = receipts.flatMap(parseReceipts);
  // A mistake in a root must show even where no token needs it.
  for (const root of roots) parseCertificates(root);
  return withArchive(path, async (archive) => {
    const { manifest } = archive;
    const format: BundleFormat = manifest.version === 1 ? FORMAT_1 : CURRENT_FORMAT;
    const found: Findings = {
      done: new Set(),
      problems: [],
      otherSigners: [],
      checkpoints: [],
      receipts: [],
      scores: null,
      trackRecords: [],
      selected: [],
      changedOutcomes: { overruled: 0, corrected: 0 },
      corrections: [],
      hasOtherVerdict: false,
    };
    const noteFault = (error: unknown): null => {
      if (!(error instanceof Fault)) throw error;
      found.problems.push(error.problem);
      return null;
    };
    // The files are hashed on another core. A changed one ends nothing, so that the changed entry can be named.
    const names = archive.names.filter((name) => Object.hasOwn(manifest.files, name));
    await using hashing = startZipJob<Map<string, string>>({ path, names });
    note(found, 'signature', await checkSignatures(archive));
    using loaded = await loadBundle(archive.read, { ...manifest, format }, scratch, report).catch(noteFault);
    // An error loses its class on the way out of the thread.
    const hashes = await hashing.result.catch((error: unknown) => Promise.reject(new UserError(messageOf(error))));
    note(found, 'files', checkFiles(archive, hashes));
    let statement: Statement | null = null;
    if (loaded) {
      found.otherSigners = loaded.copy.db.all(OTHER_SIGNERS);
      note(found, 'entries', checkContents(manifest, loaded, format));
      note(found, 'texts', []);
      await checkCheckpoints(loaded, earlier, roots, found);
      checkSignedReceipts(loaded, promised, found);
      statement = await checkStatement(loaded.copy, archive).catch(unscorable).catch(noteFault);
      await checkDerivedFiles(loaded.copy, archive, { format, hashes }, found, report)
        .catch(unscorable)
        .catch(noteFault);
    }
    const verification = conclude(path, manifest, found);
    return await work(verification, verification.ok && loaded && statement ? { ...loaded, statement } : null);
  });
}

export function verifyBundle(request: InScratch<BundleRequest>, report: ReportProgress): Promise<BundleVerification> {
  return withVerified(request, report, (verification) => verification);
}

/** Verifies a bundle and, if all is well, leaves it in the scratch folder as a workspace that takes no write. */
export function prepareToShow(
  _: Dependencies,
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<{ result: BundleVerification; events: string[] }> {
  return withVerified(request, report, (verification, loaded) => {
    if (loaded) markShown(request.scratch, { path: request.path, verification });
    // The reader is about to see its prices and forecasts, so no later forecast of theirs on these events is blind.
    const events = loaded?.copy.db.column<string>('SELECT key FROM events WHERE settled_at IS NULL');
    return { result: verification, events: events ?? [] };
  });
}
