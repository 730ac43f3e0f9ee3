import type { Leaderboard, ScoreRow, ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { DRAWS } from '../../../shared/scoring/bootstrap.ts';
import { ranksOf } from '../../../shared/scoring/rank.ts';
import { questionOf } from '../table/once.ts';
import { byProvenance, type Row } from '../table/rows.ts';
import { select } from '../table/select.ts';
import { SCORING_VERSION, type ScoredEvent, type Source } from '../table/table.ts';
import { scoresOf, type Totals, totalsOf as totalsOver, withTotalsByRow } from '../table/totals.ts';
import type { VectorOf } from '../table/vectors.ts';
import { type Judge, judgeOf } from './judge.ts';
import { judgedRow } from './own-questions.ts';
import { placesOf, standingsOf } from './ranks.ts';
import type { Registered } from './scope.ts';

/** The rows of one provenance. */
function tableOf(rows: Row[], totalsOf: (row: Row) => Totals, judge: Judge, vectorOf: VectorOf): ScoreRow[] {
  const forecasters = rows.filter(({ variant }) => variant);
  const judged = new Map(forecasters.map((row) => [row, judge(row, null, totalsOf(row).byEvent('gap'))]));
  const places = placesOf(rows, judged, vectorOf);
  const adjusted = new Map([...places].filter(([, { rank, rankedBy }]) => rank !== null && rankedBy === 'adjusted'));
  for (const [row, standing] of standingsOf(adjusted, judge)) places.set(row, standing);
  const questionsIn = (events: ScoredEvent[]): number =>
    events.some(({ joined }) => joined) ? new Set(events.map(questionOf)).size : events.length;
  const field = questionsIn([...new Set(rows.flatMap((row) => totalsOf(row).events))]);
  const scored = rows.map((row) => ({
    row,
    scores: scoresOf(row, totalsOf(row)),
    place: required(places.get(row), 'place'),
  }));
  const ranked = scored.map((one) => {
    if (!one.scores.excluded.ownQuestion) return { ...one, totals: totalsOf(one.row) };
    const row = judgedRow(one.row);
    const totals = totalsOver(row.forecasts);
    return { ...one, totals, scores: scoresOf(row, totals) };
  });
  const errors = ranksOf(
    ranked.map(({ scores: { ece, events, excluded }, place }) => {
      return { loss: place.isEligible ? ece : null, events: events - (excluded.waiting ?? 0) };
    }),
  );
  const returns = ranksOf(
    ranked.map(({ totals, place }) => {
      const payout = place.rank !== null && place.rankedBy === 'gap' ? totals.estimate('fairPayout') : null;
      return { loss: payout && -payout.mean, events: payout?.events ?? 0 };
    }),
  );
  return scored.map(({ row, scores, place }, at) => {
    const judgement = judged.get(row);
    const { evidence } = judgement ?? {};
    const hasEvidence = evidence && scores.pairedEvents + evidence.events > 0;
    const isWaiting = evidence && evidence.waiting > 0 && scores.averageReturn !== null;
    const shown = hasEvidence || isWaiting || evidence?.obstacles.includes('selected') ? judgement : undefined;
    return {
      ...scores,
      verdict: shown?.verdict ?? null,
      basis: shown?.basis ?? null,
      evidence: shown?.evidence ?? null,
      ranks: { brier: place.rank, ece: errors[at] ?? null, averageReturn: returns[at] ?? null },
      tiedAt: place.tiedAt,
      rankedBy: place.rankedBy,
      coverage: field === 0 ? 0 : questionsIn(totalsOf(row).events) / field,
    };
  });
}

function inReadingOrder(a: ScoreRow, b: ScoreRow): number {
  return (
    byProvenance(a, b) ||
    (a.ranks.brier ?? Number.MAX_VALUE) - (b.ranks.brier ?? Number.MAX_VALUE) ||
    Number(a.provisional) - Number(b.provisional) ||
    (a.brier ?? 2) - (b.brier ?? 2) ||
    a.label.localeCompare(b.label, 'en')
  );
}

export function readLeaderboard(db: Source, settings: ScoreSettings, registered?: Registered): Leaderboard {
  const selection = select(db, settings);
  const judge = judgeOf(db, selection, registered);
  const tables = Map.groupBy(selection.rows, ({ identity }) => identity.provenance).values();
  const rows = withTotalsByRow(selection, (totals) =>
    [...tables].flatMap((own) =>
      tableOf(own, (row) => required(totals[row.number], 'totals'), judge, selection.vectorOf),
    ),
  );
  return {
    settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION },
    excluded: selection.excluded,
    rows: rows.sort(inReadingOrder),
  };
}
