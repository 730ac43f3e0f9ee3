import type { BundlePart, BundleProblem } from '../../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import type { Leaderboard } from '../../../../shared/contract/scores.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { scoreLeaderboard } from '../../../scoring/table/leaderboard.ts';
import { checkReport } from '../../report/check.ts';
import { reportData } from '../../report/data.ts';
import { REPORT_VERSION } from '../../report/page.ts';
import type { Archive } from '../format/archive.ts';
import { parseJson } from '../format/fault.ts';
import { FILES } from '../format/layout.ts';
import {
  inStatedOrder,
  scoreDifferences,
  scoresJson,
  settingsOf,
  statedScores,
  stateScores,
} from '../format/scores.ts';
import { sha256OfParts, textOf } from '../format/streams.ts';
import { forecastsCsv, leaderboardCsv, probabilitiesCsv } from '../format/tables.ts';

const DIFFERENCES_SHOWN = 20;

export interface Findings {
  scores: Leaderboard;
  problems: BundleProblem[];
  corrections: string[];
  /** The checks that ran. */
  checked: BundlePart[];
  /** What is not as this release would write it, and may be as another release did. */
  unconfirmed: BundlePart[];
}

function untrueTables(db: Reader, hashes: Map<string, string>): string[] {
  return Object.entries({ [FILES.forecasts]: forecastsCsv, [FILES.probabilities]: probabilitiesCsv })
    .filter(([name, rowsOf]) => sha256OfParts(rowsOf(db)) !== hashes.get(name))
    .map(([name]) => name);
}

/**
 * Works the scores out anew, and holds `scores.json`, the tables and the report to them. A version in the manifest is
 * only the signer's word, so it never makes a check pass: it only tells an unconfirmed part from a false one.
 */
export async function checkFindings(
  copy: Dependencies,
  { manifest, read }: Archive,
  hashes: Map<string, string>,
  report: ReportProgress,
): Promise<Findings> {
  const { signed, contents, scoring } = manifest;
  report({ stage: 'Scoring', done: 0, total: 1 });
  const scores = scoreLeaderboard(copy, settingsOf(scoring, contents));
  const findings: Findings = { scores, problems: [], corrections: [], checked: ['scores'], unconfirmed: [] };
  const fail = (part: BundlePart, message: string): void => void findings.problems.push({ part, seq: null, message });

  const text = await textOf(read, FILES.scores);
  const { data: stated } = statedScores.safeParse(parseJson(text));
  if (!stated || scoresJson(stated) !== text) {
    fail('scores', `${FILES.scores} is not laid out as a bundle's scores are.`);
    return findings;
  }
  // Only an earlier scoring is excused: of a later one, this release cannot say that its own scores are the corrected ones.
  const { scoringVersion } = scores.settings;
  const isCorrected = scoring.version < scoringVersion;
  const differs = (part: BundlePart, message: string): void => {
    if (!isCorrected) return fail(part, message);
    findings.corrections.push(message);
    findings.unconfirmed.push(part);
  };
  const differences = scoreDifferences(stated, stateScores(scores)).slice(0, DIFFERENCES_SHOWN);
  for (const difference of differences) differs('scores', difference);

  // Tables and a report that repeat false scores must not show as checked.
  if (differences.length === 0 || isCorrected) findings.checked.push('tables', 'report');

  report({ stage: 'Checking the tables', done: 0, total: 1 });
  if (sha256OfParts([leaderboardCsv(stated)]) !== hashes.get(FILES.leaderboard)) {
    fail('tables', `${FILES.leaderboard} does not state the scores of ${FILES.scores}.`);
  } else if (differences.length > 0 && isCorrected) findings.unconfirmed.push('tables');
  for (const name of copy.ledger.read((db) => untrueTables(db, hashes))) {
    differs('tables', `${name} is not the table that the entries give.`);
  }
  if (findings.problems.length > 0 && scoring.version > scoringVersion) {
    fail(
      'scores',
      `The bundle names scoring version ${scoring.version}; this Reckoner has ${scoringVersion}. Update it.`,
    );
  }

  report({ stage: 'Checking the report', done: 0, total: 1 });
  const flaw = checkReport(await textOf(read, FILES.report), stated, () =>
    reportData(copy.ledger, inStatedOrder(scores, stated), { signed, contents }),
  );
  if (!flaw) return findings;
  const isRestyled = manifest.reportVersion !== REPORT_VERSION;
  const isExcused = { scores: false, page: isRestyled, data: isRestyled || scoring.version !== scoringVersion };
  if (isExcused[flaw.in]) findings.unconfirmed.push('report');
  else fail('report', flaw.message);
  return findings;
}
