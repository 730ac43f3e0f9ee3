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
import { parseCheckpoints, type SharedCheckpoint } from '../../../shared/model/checkpoint.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { parseCertificates } from '../checkpoints/roots.ts';
import { type Archive, withArchive } from './format/archive.ts';
import { Fault } from './format/fault.ts';
import { type Loaded, loadBundle } from './loading/load.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { checkCheckpoints } from './verifying/checkpoints.ts';
import { checkContents } from './verifying/contents.ts';
import { checkFiles, checkSignatures, hashFiles } from './verifying/files.ts';
import { checkFindings } from './verifying/findings.ts';
import { CHECK_WORDS, notProven, UNCONFIRMED_WORDS } from './verifying/wording.ts';

type Found = Pick<BundleVerification, 'problems' | 'otherSigners' | 'checkpoints' | 'scores' | 'corrections'> & {
  /** The checks that ran to their end. */
  done: BundlePart[];
  unconfirmed: BundlePart[];
};

interface Evidence {
  earlier: SharedCheckpoint[];
  roots: string[];
}

export interface Examined {
  verification: BundleVerification;
  /** Null if its entries are not sound. */
  loaded: Loaded | null;
}

const OTHER_SIGNERS = `SELECT signer, count(*) AS entries FROM origins, head WHERE signer != author
  GROUP BY signer ORDER BY min(seq)`;

async function checkRecord(
  { ledger: { db } }: Dependencies,
  { manifest }: Archive,
  loaded: Loaded,
  { earlier, roots }: Evidence,
  found: Found,
): Promise<void> {
  const checkpoints = await checkCheckpoints(db, loaded.ledgers, earlier, roots);
  found.otherSigners = db.all(OTHER_SIGNERS);
  found.checkpoints = checkpoints.checked;
  found.problems.push(...checkContents(db, manifest, loaded), ...checkpoints.problems);
  found.done.push('entries', 'texts');
  if (checkpoints.checked.length > 0) found.done.push('checkpoints');
}

/** Entries that no Reckoner would write can be well formed and still make no sense together. */
function unscorable(error: unknown): never {
  throw error instanceof Fault ? error : new Fault('scores', `The scores cannot be checked: ${messageOf(error)}`);
}

function inOrder(problems: BundleProblem[]): BundleProblem[] {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  return distinct.toSorted((a, b) => Number(a.seq === null) - Number(b.seq === null));
}

function checkOf(part: BundlePart, { problems, unconfirmed, done }: Found): BundleCheck {
  const words = CHECK_WORDS[part];
  if (problems.some((problem) => problem.part === part)) return { part, state: 'failed', words };
  if (unconfirmed.includes(part)) return { part, state: 'unconfirmed', words: UNCONFIRMED_WORDS[part] ?? words };
  return { part, state: done.includes(part) ? 'passed' : 'skipped', words };
}

function conclude(path: string, { manifest: { signed, contents } }: Archive, found: Found): BundleVerification {
  const { problems, unconfirmed, otherSigners, checkpoints, scores, corrections } = found;
  return {
    ok: problems.length === 0,
    confirmed: problems.length + unconfirmed.length === 0,
    file: basename(path),
    signed,
    contents,
    otherSigners,
    checks: bundlePart.options.map((part) => checkOf(part, found)),
    problems: inOrder(problems),
    checkpoints,
    scores,
    corrections,
    notProven: notProven({ contents, checkpoints }),
  };
}

/** Verifies a bundle, and leaves its entries as a workspace in the scratch folder. */
export function examineBundle(request: InScratch<BundleRequest>, report: ReportProgress): Promise<Examined> {
  const { path, scratch, checkpoints = [], roots = [] } = request;
  const evidence = { earlier: checkpoints.flatMap(parseCheckpoints), roots };
  // A mistake in a root must show even where no token needs it.
  for (const root of roots) parseCertificates(root);
  return withArchive(path, async (archive) => {
    const hashes = await hashFiles(archive, report);
    const found: Found = {
      done: ['signature', 'files'],
      unconfirmed: [],
      problems: [...(await checkSignatures(archive)), ...checkFiles(archive, hashes)],
      otherSigners: [],
      checkpoints: [],
      scores: null,
      corrections: [],
    };
    // It goes on past a changed file, so as to name the entry that was changed.
    try {
      const loaded = await loadBundle(archive.read, archive.manifest, scratch, report);
      await withCopy(scratch, async (copy) => {
        await checkRecord(copy, archive, loaded, evidence, found);
        const { problems, checked, ...findings } = await checkFindings(copy, archive, hashes, report).catch(unscorable);
        Object.assign(found, findings);
        found.problems.push(...problems);
        found.done.push(...checked);
      });
      return { verification: conclude(path, archive, found), loaded };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      found.problems.push(error.problem);
      return { verification: conclude(path, archive, found), loaded: null };
    }
  });
}

export async function verifyBundle(
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<BundleVerification> {
  return (await examineBundle(request, report)).verification;
}
