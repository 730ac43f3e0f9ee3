import type { BundlePart, BundleVerification, SelectedRow } from '../../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { countChangedOutcomes } from '../../../ledger/queries/events.ts';
import { selectedRows } from '../../../scoring/table/selected.ts';
import { readLeaderboard } from '../../../scoring/verdicts/leaderboard.ts';
import { recordsUnder } from '../../report/challenges.ts';
import { DATA_OPENS } from '../../report/page.ts';
import { type Archive, FILES } from '../format/archive.ts';
import { parseJson } from '../format/fault.ts';
import { scoreTables } from '../format/score-tables.ts';
import {
  differencesBetween,
  inStatedOrder,
  scoreDifferences,
  scoresJson,
  settingsOf,
  statedScores,
} from '../format/scores.ts';
import { bytesOf, sha256OfParts } from '../format/streams.ts';
import { forecastTables } from '../format/tables.ts';
import type { BundleFormat, Derived } from '../format/version.ts';

const DIFFERENCES_SHOWN = 20;

/** What the checks of one bundle have found so far. */
export type Findings = Pick<
  BundleVerification,
  | 'problems'
  | 'otherSigners'
  | 'checkpoints'
  | 'receipts'
  | 'scores'
  | 'trackRecords'
  | 'changedOutcomes'
  | 'corrections'
> & {
  selected: SelectedRow[];
  /** The checks that ran to their end. */
  done: Set<BundlePart>;
  /** Today's scoring gives some row another verdict than the bundle's own scoring did. */
  hasOtherVerdict: boolean;
};

/** Notes what a check found wrong. One that had no sound footing can fail, but not pass. */
export function note(
  found: Findings,
  part: BundlePart,
  flaws: (string | false | null)[],
  isDone: boolean = true,
): void {
  if (isDone) found.done.add(part);
  for (const message of flaws) if (message) found.problems.push({ part, seq: null, message });
}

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
  report({ stage: 'Scoring', done: 0, total: 1 });
  const today = copy.read((db) => readLeaderboard(db, settingsOf(scoring, contents)));
  found.scores = today;
  found.selected = selectedRows(copy.db);
  found.changedOutcomes = countChangedOutcomes(copy.db);
  found.trackRecords = recordsUnder(copy.db, today.settings.filter);

  const text = String(await bytesOf(read, FILES.scores));
  const { data: stated } = statedScores.safeParse(parseJson(text));
  if (!stated || scoresJson(stated) !== text)
    return note(found, 'scores', [`${FILES.scores} is not laid out as a bundle's scores are.`]);
  const derived = format.derive(
    copy,
    { ...today, rows: inStatedOrder(today.rows, stated) },
    { signed, contents },
    stated,
  );
  const differences = scoreDifferences(stated, derived.scores);
  note(found, 'scores', [
    ...differences.slice(0, DIFFERENCES_SHOWN),
    scoring.version !== format.scoringVersion && unknownVersion('scoring', scoring.version),
  ]);
  if (derived.corrections && found.problems.length === 0) {
    const { verdicts, scores } = derived.corrections;
    found.corrections = [...verdicts, ...scores];
    found.hasOtherVerdict = verdicts.length > 0;
  }

  // Tables and a report that repeat false scores must not show as checked.
  const areScoresTrue = differences.length === 0;
  report({ stage: 'Checking the tables', done: 0, total: 1 });
  const unlike = (tables: Record<string, Iterable<string | Uint8Array>>, flaw: string): string[] =>
    Object.entries(tables).flatMap(([name, rows]) =>
      sha256OfParts(rows) === hashes.get(name) ? [] : `${name} ${flaw}`,
    );
  const wrongTables = copy.read((db) => [
    ...unlike(scoreTables(stated), `does not state the scores of ${FILES.scores}.`),
    ...unlike(forecastTables(db, format.hasChallenges), 'is not the table that the entries give.'),
  ]);
  note(found, 'tables', wrongTables, areScoresTrue);

  report({ stage: 'Checking the report', done: 0, total: 1 });
  const page = String(await bytesOf(read, FILES.report));
  const flaw =
    reportVersion === format.reportVersion ? checkReport(page, derived) : unknownVersion('report', reportVersion);
  note(found, 'report', [flaw], areScoresTrue);
}

function unknownVersion(part: string, version: number): string {
  return `The bundle names ${part} version ${version}, which this Reckoner cannot check in a bundle of its format. If a newer release wrote it, update this one.`;
}

function orNull<T>(work: () => T): T | null {
  try {
    return work();
  } catch {
    return null;
  }
}

/** The first way in which a page is not what the entries give, or null. The page is never run. */
export function checkReport(page: string, derived: Pick<Derived<object>, 'figures' | 'renderPage'>): string | null {
  const start = page.indexOf(DATA_OPENS) + DATA_OPENS.length;
  // Data of any other shape either differs from what is expected, or cannot be drawn.
  const carried = orNull(() => JSON.parse(page.slice(start, page.indexOf('</script>', start))) as object);
  const [first] = differencesBetween(carried, derived.figures);
  if (!carried || first?.path[0] === 'scores') return "report.html does not carry the bundle's scores.";
  if (first) return `report.html states what the entries do not, at ${first.path.join('.')}.`;
  const isSame = orNull(() => derived.renderPage(carried, page)) === page;
  return isSame ? null : 'report.html is not the page that the entries give: it has been edited.';
}
