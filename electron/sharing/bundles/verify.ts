import { basename } from 'node:path';
import {
  type BundleCheck,
  type BundlePart,
  type BundleProblem,
  type BundleRequest,
  type BundleVerification,
  bundlePart,
} from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { parseCheckpoints } from '../../../shared/model/checkpoint.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import { parseCertificates } from '../checkpoints/roots.ts';
import { type Archive, withArchive } from './format/archive.ts';
import { Fault } from './format/fault.ts';
import { type BundleFormat, CURRENT_FORMAT } from './format/version.ts';
import { FORMAT_1 } from './format-1/index.ts';
import { loadBundle, type LoadedBundle } from './loading/load.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { checkCheckpoints } from './verifying/checkpoints.ts';
import { checkContents } from './verifying/contents.ts';
import { checkFiles, checkSignatures, startHashing } from './verifying/files.ts';
import { checkDerivedFiles, type Findings } from './verifying/findings.ts';
import { CHECK_WORDS, notProven, OTHER_VERDICT_WORDS } from './verifying/wording.ts';

const OTHER_SIGNERS = `SELECT signer, count(*) AS entries FROM origins, head WHERE signer != author
  GROUP BY signer ORDER BY min(seq)`;

/** Entries that no Reckoner would write can be well formed and still make no sense together. */
function unscorable(error: unknown): never {
  throw error instanceof Fault ? error : new Fault('scores', `The scores cannot be checked: ${messageOf(error)}`);
}

function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  throw error;
}

function inOrder(problems: BundleProblem[]): BundleProblem[] {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  return distinct.toSorted((a, b) => Number(a.seq === null) - Number(b.seq === null));
}

function checkOf(part: BundlePart, { problems, hasOtherVerdict, done }: Findings): BundleCheck {
  const words = CHECK_WORDS[part];
  if (problems.some((problem) => problem.part === part)) return { part, state: 'failed', words };
  if (part === 'scores' && hasOtherVerdict) return { part, state: 'unconfirmed', words: OTHER_VERDICT_WORDS };
  return { part, state: done.includes(part) ? 'passed' : 'skipped', words };
}

function conclude(path: string, { manifest: { signed, contents } }: Archive, found: Findings): BundleVerification {
  const { problems, hasOtherVerdict, otherSigners, checkpoints, scores, trackRecords, corrections } = found;
  return {
    ok: problems.length === 0,
    confirmed: problems.length === 0 && !hasOtherVerdict,
    file: basename(path),
    signed,
    contents,
    otherSigners,
    checks: bundlePart.options.map((part) => checkOf(part, found)),
    problems: inOrder(problems),
    checkpoints,
    scores,
    trackRecords,
    corrections,
    notProven: notProven({ contents, checkpoints }),
  };
}

/** Verifies a bundle, and leaves its entries as a workspace in the scratch folder. `loaded` is null if those are not sound. */
export function examineBundle(
  { path, scratch, checkpoints = [], roots = [] }: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<{ verification: BundleVerification; loaded: LoadedBundle | null }> {
  const earlier = checkpoints.flatMap(parseCheckpoints);
  // A mistake in a root must show even where no token needs it.
  for (const root of roots) parseCertificates(root);
  return withArchive(path, async (archive) => {
    const { manifest } = archive;
    const format: BundleFormat = manifest.version === 1 ? FORMAT_1 : CURRENT_FORMAT;
    await using hashing = startHashing(path, archive);
    // It goes on past a changed file, so as to name the entry that was changed.
    const loaded = await loadBundle(archive.read, { ...manifest, format }, scratch, report).catch(asFault);
    const hashes = await hashing.result;
    const found: Findings = {
      done: ['signature', 'files'],
      problems: [...(await checkSignatures(archive)), ...checkFiles(archive, hashes)],
      otherSigners: [],
      checkpoints: [],
      scores: null,
      trackRecords: [],
      corrections: [],
      hasOtherVerdict: false,
    };
    const refuse = ({ problem }: Fault): { verification: BundleVerification; loaded: null } => ({
      verification: conclude(path, archive, { ...found, problems: [...found.problems, problem] }),
      loaded: null,
    });
    if (loaded instanceof Fault) return refuse(loaded);
    const fault = await withCopy(scratch, manifest.signed.signer, async (copy) => {
      const { db } = copy;
      const { checked, problems } = await checkCheckpoints(db, loaded.ledgers, earlier, roots);
      found.otherSigners = db.all(OTHER_SIGNERS);
      found.checkpoints = checked;
      found.problems.push(...checkContents(db, manifest, loaded, format.events(db).length), ...problems);
      found.done.push('entries', 'texts', ...(checked.length > 0 ? (['checkpoints'] as const) : []));
      await checkDerivedFiles(copy, archive, { format, hashes }, found, report).catch(unscorable);
      return null;
    }).catch(asFault);
    return fault ? refuse(fault) : { verification: conclude(path, archive, found), loaded };
  });
}

export async function verifyBundle(
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<BundleVerification> {
  return (await examineBundle(request, report)).verification;
}
