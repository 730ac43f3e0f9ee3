import type { BundlePart, BundleVerification } from '../../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { readLeaderboard } from '../../../scoring/table/leaderboard.ts';
import { recordsUnder } from '../../report/challenges.ts';
import type { Archive } from '../format/archive.ts';
import { parseJson } from '../format/fault.ts';
import { FILES } from '../format/layout.ts';
import { scoreTables } from '../format/score-tables.ts';
import { inStatedOrder, scoreDifferences, scoresJson, settingsOf, statedScores } from '../format/scores.ts';
import { sha256OfParts, textOf } from '../format/streams.ts';
import { probabilitiesCsv } from '../format/tables.ts';
import type { BundleFormat } from '../format/version.ts';
import { checkReport } from './report.ts';

const DIFFERENCES_SHOWN = 20;

/** What the checks of one bundle have found so far. */
export type Findings = Pick<
  BundleVerification,
  'problems' | 'otherSigners' | 'checkpoints' | 'scores' | 'trackRecords' | 'corrections'
> & {
  /** The checks that ran to their end. */
  done: BundlePart[];
  /** Today's scoring gives some row another verdict than the bundle's own scoring did. */
  hasOtherVerdict: boolean;
};

/**
 * Works the scores out anew, and holds `scores.json`, the tables and the report to them. A version in the manifest is
 * only the signer's word, so it excuses no difference: an earlier format's files must be just what it would have written.
 */
export async function checkDerivedFiles(
  copy: Ledger,
  { manifest, read }: Archive,
  { format, hashes }: { format: BundleFormat; hashes: Map<string, string> },
  found: Findings,
  report: ReportProgress,
): Promise<void> {
  const { signed, contents, scoring, reportVersion } = manifest;
  const fail = (part: BundlePart, message: string): void => void found.problems.push({ part, seq: null, message });
  report({ stage: 'Scoring', done: 0, total: 1 });
  const today = copy.read((db) => readLeaderboard(db, settingsOf(scoring, contents)));
  found.scores = today;
  found.trackRecords = recordsUnder(copy.db, today.settings.filter);
  found.done.push('scores');

  const text = await textOf(read, FILES.scores);
  const { data: stated } = statedScores.safeParse(parseJson(text));
  if (!stated || scoresJson(stated) !== text)
    return fail('scores', `${FILES.scores} is not laid out as a bundle's scores are.`);
  const board = inStatedOrder(today, stated);
  const derived = format.derive(copy, board, { signed, contents });
  const differences = scoreDifferences(stated, derived.scores);
  for (const difference of differences.slice(0, DIFFERENCES_SHOWN)) fail('scores', difference);
  if (scoring.version !== format.scoringVersion) fail('scores', unknownVersion('scoring', scoring.version));
  // Tables and a report that repeat false scores must not show as checked.
  if (differences.length === 0) found.done.push('tables', 'report');
  if (derived.corrections && found.problems.length === 0) {
    const { verdicts, intervals } = derived.corrections;
    found.corrections = [...verdicts, ...intervals];
    found.hasOtherVerdict = verdicts.length > 0;
  }

  report({ stage: 'Checking the tables', done: 0, total: 1 });
  for (const [name, table] of Object.entries(scoreTables(stated))) {
    if (sha256OfParts([table]) !== hashes.get(name))
      fail('tables', `${name} does not state the scores of ${FILES.scores}.`);
  }
  copy.read((db) => {
    const events = format.events(db);
    const tables = {
      [FILES.forecasts]: format.forecastsCsv(db, events),
      [FILES.probabilities]: probabilitiesCsv(db, events),
    };
    for (const [name, rows] of Object.entries(tables)) {
      if (sha256OfParts(rows) !== hashes.get(name)) fail('tables', `${name} is not the table that the entries give.`);
    }
  });

  report({ stage: 'Checking the report', done: 0, total: 1 });
  const page = await textOf(read, FILES.report);
  const flaw =
    reportVersion === format.reportVersion ? checkReport(page, derived) : unknownVersion('report', reportVersion);
  if (flaw) fail('report', flaw);
}

function unknownVersion(part: string, version: number): string {
  return `The bundle names ${part} version ${version}, which this Reckoner cannot check in a bundle of its format. If a newer release wrote it, update this one.`;
}
