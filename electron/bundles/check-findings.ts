import type { BundlePart, BundleProblem } from '../../shared/contract/bundles.ts';
import { type Leaderboard, leaderboard } from '../../shared/contract/scores.ts';
import type { Dependencies } from '../dependencies.ts';
import { scoreLeaderboard } from '../evaluation/leaderboard.ts';
import type { Archive } from './archive.ts';
import { parseJson } from './fault.ts';
import { FILES } from './layout.ts';
import { reportData } from './report/data.ts';
import { reportProblem } from './report/report.ts';
import { scoreDifferences, settingsOf } from './scores.ts';
import { bytesOf, sha256Of } from './streams.ts';
import { forecastsCsv, leaderboardCsv } from './tables.ts';

const DIFFERENCES_SHOWN = 20;

export interface Findings {
  scores: Leaderboard;
  problems: BundleProblem[];
  corrections: string[];
}

/** Works the scores out anew, and holds `scores.json`, both tables and the report to them. */
export async function checkFindings(copy: Dependencies, { manifest, read }: Archive): Promise<Findings> {
  const { signed, contents, scoring } = manifest;
  const textOf = async (name: string): Promise<string> => (await bytesOf(read(name), name)).toString();
  const scores = scoreLeaderboard(copy, settingsOf(scoring, contents));
  const findings: Findings = { scores, problems: [], corrections: [] };
  const fail = (part: BundlePart, message: string): void => void findings.problems.push({ part, seq: null, message });

  const { data: stated } = leaderboard.safeParse(parseJson(await textOf(FILES.scores)));
  if (stated?.settings.scoringVersion !== scoring.version) {
    fail('scores', `${FILES.scores} is not a leaderboard of the scoring version that the manifest names.`);
    return findings;
  }
  // Only an earlier version is excused. Otherwise any score would pass, under a version that nobody has.
  const { scoringVersion } = scores.settings;
  const isCorrected = scoring.version < scoringVersion;
  const differences = scoreDifferences(stated, scores).slice(0, DIFFERENCES_SHOWN);
  if (isCorrected) findings.corrections = differences;
  else for (const difference of differences) fail('scores', difference);
  if (differences.length > 0 && scoring.version > scoringVersion) {
    fail(
      'scores',
      `The bundle names scoring version ${scoring.version}, and this Reckoner has ${scoringVersion}. Update it.`,
    );
  }

  if ((await textOf(FILES.leaderboard)) !== leaderboardCsv(stated)) {
    fail('tables', `${FILES.leaderboard} does not state the scores of ${FILES.scores}.`);
  }
  if ((await sha256Of(forecastsCsv(copy.ledger.db))) !== (await sha256Of(read(FILES.forecasts)))) {
    const message = `${FILES.forecasts} is not the table that the entries give.`;
    if (isCorrected) findings.corrections.push(message);
    else fail('tables', message);
  }
  const bundle = { signed, contents };
  const expected = differences.length > 0 ? { scores: stated, bundle } : reportData(copy.ledger, stated, bundle);
  const problem = reportProblem(await textOf(FILES.report), expected);
  if (problem) fail('report', problem);
  return findings;
}
