import { renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Exported, ExportOptions, SelectedRow } from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { BUNDLE_EXTENSION, hasBundleName } from '../../../shared/model/files.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { ledgerStatement } from '../../../shared/model/statement.ts';
import { explainFault } from '../../ledger/faults.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { signBytes, signRoot } from '../../ledger/signing.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { selectedRows } from '../../scoring/table/selected.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';
import type { ReportedBundle } from '../report/data.ts';
import { type ExportPlan, planExport, recordFiles } from './exporting/plan.ts';
import { FILES, FORMAT, FORMAT_VERSION, MANIFEST, manifest, SIGNATURE } from './format/archive.ts';
import { Fault } from './format/fault.ts';
import { scoreTables } from './format/score-tables.ts';
import { byStanding, scoresJson, settingsOf } from './format/scores.ts';
import { holdTo, statementOf } from './format/statement.ts';
import { readerOf, writeParts } from './format/streams.ts';
import { forecastTables } from './format/tables.ts';
import { CURRENT_FORMAT } from './format/version.ts';
import { startZipJob } from './format/zip.ts';
import { loadBundle } from './loading/load.ts';
import type { InScratch } from './scratch.ts';

function checkPath(path: string): void {
  if (!hasBundleName(path)) {
    throw new UserError(`A bundle's name must end in ${BUNDLE_EXTENSION}, and ${path} does not.`);
  }
  const isFolder = (place: string): boolean => statSync(place, { throwIfNoEntry: false })?.isDirectory() === true;
  if (!isFolder(dirname(path))) throw new UserError(`There is no folder ${dirname(path)}.`);
  if (isFolder(path)) throw new UserError(`${path} is a folder.`);
}

/** Writes some of the bundle's files into the scratch folder, and hands them on to be zipped. */
type WriteFiles = (files: Record<string, Iterable<string | Uint8Array>>) => void;

function tooLarge(limit: string): UserError {
  return new UserError(
    `This bundle would be over the limit of ${limit}. Export a part of the ledger, or withhold texts.`,
  );
}

/**
 * Scores, tables and report come from the files just written, read as a recipient reads them. So they cannot depend on,
 * or give away, anything that was left out.
 */
async function writeDerivedFiles(
  bundle: ReportedBundle,
  { scoring, scratch }: InScratch<Pick<ExportOptions, 'scoring'>>,
  { write, state }: { write: WriteFiles; state: (copy: Ledger) => Promise<void> },
  report: ReportProgress,
): Promise<SelectedRow[]> {
  const format = CURRENT_FORMAT;
  using loaded = await loadBundle(readerOf(scratch), { ...bundle, format }, scratch, report).catch((error: unknown) => {
    throw error instanceof Fault
      ? new UserError(`Nothing was exported. ${error.message} Verify the workspace.`)
      : error;
  });
  const { copy } = loaded;
  // These are the largest, so they go first and are zipped while the rest is worked out.
  report({ stage: 'Writing the tables', done: 0, total: 1 });
  copy.read((db) => write(forecastTables(db, format.hasChallenges)));
  report({ stage: 'Scoring', done: 0, total: 1 });
  await state(copy);
  const board = copy.read((db) => readLeaderboard(db, settingsOf(scoring, bundle.contents)));
  const derived = format.derive(copy, { ...board, rows: board.rows.toSorted(byStanding) }, bundle);
  write({ [FILES.scores]: [scoresJson(derived.scores)], ...scoreTables(derived.scores) });
  report({ stage: 'Writing the report', done: 0, total: 1 });
  write({ [FILES.report]: [derived.renderPage(derived.figures, '')] });
  return copy.read((db) => selectedRows(db));
}

function manifestOf(bundle: ReportedBundle, settings: ExportOptions['scoring'], files: Record<string, string>): string {
  const { reportVersion, scoringVersion } = CURRENT_FORMAT;
  const scoring = { ...settings, version: scoringVersion };
  const fields = manifest.parse({ format: FORMAT, version: FORMAT_VERSION, ...bundle, scoring, reportVersion, files });
  return `${JSON.stringify(fields, null, 2)}\n`;
}

/** A bundle is written to `partial`, and takes the name `path` once it is whole. */
export type BundlePlace = InScratch<{ path: string; partial: string }>;

/** `choose` is called in the read that the bundle's records come from. */
export async function writeBundle(
  ledger: Ledger,
  request: BundlePlace & Pick<ExportOptions, 'scoring'>,
  choose: (db: Reader) => ExportPlan,
  report: ReportProgress,
): Promise<{ result: Exported; plan: ExportPlan }> {
  const { path, partial, scratch } = request;
  await using zip = startZipJob({ path: partial, directory: scratch });
  const hashes: Record<string, string> = {};
  let unpacked = 0;
  const write: WriteFiles = (files) => {
    for (const [name, parts] of Object.entries(files)) {
      hashes[name] = writeParts(join(scratch, name), parts);
      unpacked += statSync(join(scratch, name)).size;
      if (unpacked > LIMITS.unpackedBundleBytes) throw tooLarge('8 GiB unpacked');
      zip.worker.postMessage(name);
    }
  };
  report({ stage: 'Choosing entries', done: 0, total: 1 });
  const { plan, signed, stated } = ledger.read((db) => {
    const chosen = { plan: choose(db), signed: signRoot(ledger) };
    write(recordFiles(db, chosen.plan));
    return { ...chosen, stated: chosen.plan.preview.contents.complete ? null : statementOf(db, chosen.signed) };
  });
  // The statement of a whole ledger is worked out from the copy, as its readers will do.
  const state = async (copy: Ledger): Promise<void> => {
    const text = `${JSON.stringify(ledgerStatement.parse(stated ?? copy.read((db) => statementOf(db, signed))))}\n`;
    const signature = signBytes(ledger, Buffer.from(text));
    write({ [FILES.statement]: [text], [FILES.statementSignature]: [signature] });
    if (stated) await holdTo(copy, { text, signature });
  };
  const bundle = { signed, contents: plan.preview.contents };
  const selected = await writeDerivedFiles(bundle, request, { write, state }, report);
  const text = manifestOf(bundle, request.scoring, hashes);
  write({ [MANIFEST]: [text], [SIGNATURE]: [signBytes(ledger, Buffer.from(text))] });
  zip.worker.postMessage(null);
  report({ stage: 'Writing the bundle', done: 0, total: 1 });
  try {
    await zip.result;
    // The last moment at which a cancel is heard.
    report({ stage: 'Writing the bundle', done: 1, total: 1 });
    if (statSync(partial).size > LIMITS.fileBytes) throw tooLarge('2 GiB for a file');
    renameSync(partial, path);
  } catch (error) {
    throw explainFault(error, path);
  }
  const result = {
    ...plan.preview,
    contents: { ...bundle.contents, selected },
    path,
    bytes: statSync(path).size,
    signed,
  };
  return { result, plan };
}

export async function exportBundle(
  { ledger }: Dependencies,
  request: ExportOptions & BundlePlace,
  report: ReportProgress,
): Promise<Disclosed<Exported>> {
  checkPath(request.path);
  const choose = (db: Reader): ExportPlan => {
    const plan = planExport(ledger, db, request);
    if (plan.seqs.length > 0) return plan;
    const why = plan.privateQuestions > 0 ? ' Private questions are never exported.' : '';
    throw new UserError(`There is nothing to export: no entry passes this choice.${why}`);
  };
  const { result, plan } = await writeBundle(ledger, request, choose, report);
  const unsealed = [...new Set(plan.openChallenges).intersection(new Set(plan.seqs))];
  return { result, events: unsealed.map((seq) => getEvent(ledger.db, seq).key) };
}
