import type { SelectedRow } from '../../../shared/contract/bundles.ts';
import type { TrackRecord } from '../../../shared/contract/challenges.ts';
import type { Leaderboard, ScoreRow } from '../../../shared/contract/scores.ts';

// A site claims no more than its bundle gives to whoever verifies it. `selected` are the rows of which the bundle holds a
// part, as it does of a forecaster that also answers outside the site's arena.

function withheld<Judged extends Pick<ScoreRow, 'verdict' | 'evidence'>>(judged: Judged): Judged {
  const { evidence } = judged;
  return {
    ...judged,
    verdict: 'withheld',
    evidence: evidence && { ...evidence, obstacles: ['selected', ...evidence.obstacles] },
  };
}

export function backedScores(scores: Leaderboard, selected: SelectedRow[]): Leaderboard {
  const parts = selected.filter(({ shape }) => shape === 'markets');
  // The bundle gives no verdict to what is derived from a part either.
  const isPart = ({ forecasterId, provenance, derived }: ScoreRow): boolean =>
    parts.some((part) => derived !== null || (part.forecasterId === forecasterId && part.provenance === provenance));
  return { ...scores, rows: scores.rows.map((row) => (row.verdict === 'better' && isPart(row) ? withheld(row) : row)) };
}

/** Between two entrants, either verdict is a claim for one of them. */
export function backedRecords(records: TrackRecord[], selected: SelectedRow[]): TrackRecord[] {
  const parts = records.filter(({ shape, forecaster }) =>
    selected.some((part) => part.shape === shape && part.forecasterId === forecaster.id),
  );
  return records.map((record) => {
    const { verdict, shape, rival } = record;
    const isPart = parts.some((part) => part === record || (part.shape === shape && part.forecaster.name === rival));
    return isPart && (verdict === 'better' || verdict === 'worse') ? withheld(record) : record;
  });
}
