import { renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Exported, ExportOptions } from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { BUNDLE_EXTENSION, hasBundleName } from '../../../shared/model/files.ts';
import { explainFault } from '../../ledger/faults.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { signBytes, signRoot } from '../../ledger/signing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { scoreLeaderboard } from '../../scoring/table/leaderboard.ts';
import { reportData } from '../report/data.ts';
import { REPORT_VERSION, renderPage } from '../report/page.ts';
import { writeRecord } from './exporting/write-record.ts';
import { writeArchive } from './format/archive.ts';
import { Fault } from './format/fault.ts';
import { FILES, FORMAT, FORMAT_VERSION, MANIFEST, type Manifest, manifest, SIGNATURE } from './format/layout.ts';
import { inStatedOrder, scoresJson, settingsOf, stateScores } from './format/scores.ts';
import { readerOf, sha256Of, writeParts } from './format/streams.ts';
import { forecastsCsv, leaderboardCsv, probabilitiesCsv } from './format/tables.ts';
import { loadBundle } from './loading/load.ts';
import { planExport } from './plan.ts';
import { type InScratch, withCopy } from './scratch.ts';

type Stated = Pick<Manifest, 'signed' | 'contents'>;

/** Where a bundle is written until it is whole. */
export function partialPath(path: string): string {
  return `${path}.part`;
}

function checkPath(path: string): void {
  if (!hasBundleName(path)) {
    throw new UserError(`A bundle's name must end in ${BUNDLE_EXTENSION}, and ${path} does not.`);
  }
  const isFolder = (place: string): boolean => statSync(place, { throwIfNoEntry: false })?.isDirectory() === true;
  if (!isFolder(dirname(path))) throw new UserError(`There is no folder ${dirname(path)}.`);
  if (isFolder(path)) throw new UserError(`${path} is a folder.`);
}

/**
 * Scores, tables and report come from the files just written, read as a recipient reads them. So they cannot depend on,
 * or give away, anything that was left out. Returns the version of the scoring.
 */
async function writeFindings(
  stated: Stated,
  { scoring, scratch }: InScratch<ExportOptions>,
  report: ReportProgress,
): Promise<number> {
  await loadBundle(readerOf(scratch), stated, scratch, report).catch((error: unknown) => {
    throw error instanceof Fault
      ? new UserError(`Nothing was exported. ${error.message} Verify the workspace.`)
      : error;
  });
  report({ stage: 'Scoring', done: 0, total: 1 });
  return withCopy(scratch, (copy) => {
    const board = scoreLeaderboard(copy, settingsOf(scoring, stated.contents));
    const scores = stateScores(board);
    report({ stage: 'Writing the tables', done: 0, total: 1 });
    writeParts(join(scratch, FILES.scores), [scoresJson(scores)]);
    writeParts(join(scratch, FILES.leaderboard), [leaderboardCsv(scores)]);
    copy.ledger.read((db) => {
      writeParts(join(scratch, FILES.forecasts), forecastsCsv(db));
      writeParts(join(scratch, FILES.probabilities), probabilitiesCsv(db));
    });
    report({ stage: 'Writing the report', done: 0, total: 1 });
    const page = renderPage(reportData(copy.ledger, inStatedOrder(board, scores), stated));
    writeParts(join(scratch, FILES.report), [page]);
    return board.settings.scoringVersion;
  });
}

async function writeManifest(
  ledger: Ledger,
  fields: Stated & Pick<Manifest, 'scoring'>,
  scratch: string,
): Promise<void> {
  const files: Record<string, string> = {};
  for (const name of Object.values(FILES)) files[name] = await sha256Of(readerOf(scratch)(name));
  const whole = manifest.parse({
    format: FORMAT,
    version: FORMAT_VERSION,
    ...fields,
    reportVersion: REPORT_VERSION,
    files,
  });
  const text = `${JSON.stringify(whole, null, 2)}\n`;
  writeParts(join(scratch, MANIFEST), [text]);
  writeParts(join(scratch, SIGNATURE), [signBytes(ledger, Buffer.from(text))]);
}

export async function exportBundle(
  { ledger }: Dependencies,
  request: InScratch<ExportOptions & { path: string }>,
  report: ReportProgress,
): Promise<Disclosed<Exported>> {
  const { path, scratch } = request;
  checkPath(path);
  report({ stage: 'Choosing entries', done: 0, total: 1 });
  const { plan, signed } = ledger.read((db) => {
    const made = { plan: planExport(ledger, db, request), signed: signRoot(ledger) };
    if (made.plan.seqs.length === 0) throw new UserError('There is nothing to export: no entry passes this choice.');
    writeRecord(db, made.plan, scratch);
    return made;
  });
  const stated = { signed, contents: plan.preview.contents };
  const version = await writeFindings(stated, request, report);
  await writeManifest(ledger, { ...stated, scoring: { ...request.scoring, version } }, scratch);
  const unsealed = [...new Set(plan.openChallenges).intersection(new Set(plan.seqs))];
  report({ stage: 'Writing the bundle', done: 0, total: 1 });
  try {
    await writeArchive(scratch, [MANIFEST, SIGNATURE, ...Object.values(FILES)], partialPath(path));
    renameSync(partialPath(path), path);
  } catch (error) {
    throw explainFault(error, path);
  }
  const result = { ...plan.preview, path, bytes: statSync(path).size, signed };
  return { result, events: unsealed.map((seq) => getEvent(ledger.db, seq).key) };
}
