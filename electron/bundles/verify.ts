import { basename } from 'node:path';
import {
  type BundlePart,
  type BundleProblem,
  type BundleRequest,
  type BundleVerification,
  bundlePart,
} from '../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import { messageOf } from '../../shared/errors.ts';
import { parseCheckpoints, type SharedCheckpoint } from '../../shared/model/checkpoint.ts';
import type { Dependencies } from '../dependencies.ts';
import { type Archive, withArchive } from './archive.ts';
import { checkCheckpoints } from './check-checkpoints.ts';
import { checkContents } from './check-contents.ts';
import { checkFiles, checkSignatures } from './check-files.ts';
import { checkFindings } from './check-findings.ts';
import { parseCertificates } from './checkpoints/roots.ts';
import { Fault } from './fault.ts';
import { type Loaded, loadBundle } from './load.ts';
import type { ProvenLedgers } from './proofs.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { CHECK_WORDS, notProven } from './wording.ts';

type Found = Pick<BundleVerification, 'problems' | 'otherSigners' | 'checkpoints' | 'scores' | 'corrections'> & {
  /** The checks that ran to their end. */
  done: BundlePart[];
};

interface Evidence {
  earlier: SharedCheckpoint[];
  roots: string[];
}

export interface Examined {
  verification: BundleVerification;
  ledgers: ProvenLedgers;
}

const OTHER_SIGNERS = `SELECT signer, count(*) AS entries FROM origins, head WHERE signer != author
  GROUP BY signer ORDER BY min(seq)`;

async function checkCopy(
  copy: Dependencies,
  archive: Archive,
  loaded: Loaded,
  evidence: Evidence,
  found: Found,
): Promise<void> {
  const { db } = copy.ledger;
  const checkpoints = await checkCheckpoints(db, loaded.ledgers, evidence.earlier, evidence.roots);
  found.otherSigners = db.all(OTHER_SIGNERS);
  found.checkpoints = checkpoints.checked;
  found.problems.push(...checkContents(db, archive.manifest, loaded), ...checkpoints.problems);
  found.done.push('entries', 'texts');
  if (checkpoints.checked.length > 0) found.done.push('checkpoints');
  const { scores, corrections, problems } = await checkFindings(copy, archive).catch((error: unknown) => {
    // Entries that no Reckoner would write can be well formed and still make no sense together.
    throw error instanceof Fault ? error : new Fault('scores', `The scores cannot be checked: ${messageOf(error)}`);
  });
  Object.assign(found, { scores, corrections });
  found.problems.push(...problems);
  found.done.push('scores', 'tables', 'report');
}

function inOrder(problems: BundleProblem[]): BundleProblem[] {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  return distinct.toSorted((a, b) => Number(a.seq === null) - Number(b.seq === null));
}

function conclude(path: string, { manifest }: Archive, { done, problems, ...found }: Found): BundleVerification {
  const stateOf = (part: BundlePart): 'passed' | 'failed' | 'skipped' => {
    if (problems.some((problem) => problem.part === part)) return 'failed';
    return done.includes(part) ? 'passed' : 'skipped';
  };
  return {
    ok: problems.length === 0,
    file: basename(path),
    signed: manifest.signed,
    contents: manifest.contents,
    checks: bundlePart.options.map((part) => ({ part, state: stateOf(part), words: CHECK_WORDS[part] })),
    problems: inOrder(problems),
    ...found,
    notProven: notProven({ contents: manifest.contents, checkpoints: found.checkpoints }),
  };
}

/** Verifies a bundle, and leaves its entries as a workspace in the scratch folder. */
export function examineBundle(request: InScratch<BundleRequest>, report: ReportProgress): Promise<Examined> {
  const { path, scratch, checkpoints = [], roots = [] } = request;
  const evidence = { earlier: checkpoints.flatMap(parseCheckpoints), roots };
  // A mistake in a root must show even where no token needs it.
  for (const root of roots) parseCertificates(root);
  return withArchive(path, async (archive) => {
    const problems = [...(await checkSignatures(archive)), ...(await checkFiles(archive, report))];
    const found: Found = {
      done: ['signature', 'files'],
      problems,
      otherSigners: [],
      checkpoints: [],
      scores: null,
      corrections: [],
    };
    let ledgers: ProvenLedgers = new Map();
    // It goes on past a changed file, so as to name the entry that was changed.
    try {
      const loaded = await loadBundle(archive.read, archive.manifest, scratch, report);
      ledgers = loaded.ledgers;
      report({ stage: 'Scoring', done: 0, total: 1 });
      await withCopy(scratch, (copy) => checkCopy(copy, archive, loaded, evidence, found));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      problems.push(error.problem);
    }
    return { verification: conclude(path, archive, found), ledgers };
  });
}

export async function verifyBundle(
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<BundleVerification> {
  return (await examineBundle(request, report)).verification;
}
