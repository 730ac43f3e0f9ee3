import type { Obstacle } from '../../../shared/contract/verdicts.ts';
import { adjustForDifficulty, type SharedEvent } from '../../../shared/scoring/difficulty.ts';
import { type Ranked, ranksOf, tiedRanksOf } from '../../../shared/scoring/rank.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { memoized } from '../../ledger/sql.ts';
import { likeForLike } from '../table/levels.ts';
import { type Cell, lossIn, meansByEvent } from '../table/means.ts';
import { questionOf } from '../table/once.ts';
import type { Row, ScoredForecast } from '../table/rows.ts';
import type { VectorOf } from '../table/vectors.ts';
import type { Judge, Judgement } from './judge.ts';
import { isJudged } from './own-questions.ts';

/** A row's place in the table of its provenance. */
export interface Place {
  rank: number | null;
  tiedAt: number | null;
  rankedBy: 'gap' | 'adjusted';
  /** The score that it is ranked by, however few events it rests on. */
  loss: number | null;
  /** Nothing bars it from a rank, on this score or another. */
  isEligible: boolean;
}

/** A record with one of these could be made to look like anything. */
const BARS: Obstacle[] = ['selected', 'mayHaveKnown', 'picked'];

type Entry = Ranked & { standardError: number };

const UNRANKED: Entry = { loss: null, events: 0, standardError: 0 };

function isRanked(forecast: ScoredForecast): boolean {
  return !forecast.waits && isJudged(forecast);
}

/** Each event with the scores of these rows on it. One that waits for its expected end, or is a person's own, is left out. */
export function sharedEvents(rows: Row[], cell: Cell): SharedEvent[] {
  const byEvent = new Map<string, SharedEvent>();
  for (const { identity, forecasts } of rows) {
    const counts = new Map<string, number>();
    for (const { event, cluster, value } of meansByEvent(forecasts.filter(isRanked), cell)) {
      const question = questionOf(event);
      const { scores } = memoized(byEvent, question, () => ({ cluster, scores: new Map<string, number>() }));
      // A row may have answered a question at two venues, and has their mean.
      const before = counts.get(question) ?? 0;
      if (event.joined) counts.set(question, before + 1);
      scores.set(identity.row, ((scores.get(identity.row) ?? 0) * before + value) / (before + 1));
    }
  }
  return [...byEvent.values()];
}

/** For each event, the groups of losses that can be set against each other. Only a shape's events have several. */
function comparableLosses(rows: Row[], vectorOf: VectorOf): SharedEvent[][] {
  if (!rows[0]?.forecasts[0]?.columns.shapeScores.length) return sharedEvents(rows, lossIn).map((one) => [one]);
  const counted = rows.flatMap(({ forecasts }) => forecasts.filter(isRanked));
  return Array.from(Map.groupBy(counted, ({ event }) => questionOf(event)).values(), (own) =>
    likeForLike(own, vectorOf),
  );
}

/** Only the largest set of rows that shared events link can be ranked together. */
function byAdjustedLoss(rows: Row[], vectorOf: VectorOf): Map<Row, Entry> {
  const events = comparableLosses(rows, vectorOf);
  const fits = adjustForDifficulty(events.flat(), null);
  const entryOf = ({ identity: { row } }: Row): Entry => {
    if (rows.length === 1) return { ...UNRANKED, loss: 0, events: events.length };
    const fit = fits.get(row);
    if (fit?.pool !== 1) return UNRANKED;
    const shared = events.filter((groups) => groups.some(({ scores }) => scores.has(row) && scores.size > 1));
    return { ...UNRANKED, loss: fit.score, events: shared.length };
  };
  return new Map(rows.map((row) => [row, entryOf(row)]));
}

function byGap({ doubted: { ratio, events, finding }, evidence }: Judgement): Entry {
  const stands = finding !== 'better' || evidence.obstacles.length === 0;
  const standardError = ratio?.standardError ?? 0;
  return { loss: ratio?.mean ?? null, events, standardError, finding: stands ? finding : 'unclear' };
}

/**
 * Ranks the rows of one provenance like for like: by the gap to the market where any has enough prices, with the market
 * among them, and else by the loss adjusted for which events each answered. `judged` has each forecaster's row against the market.
 * Without prices, only `standingsOf` can tell the ties.
 */
export function placesOf(rows: Row[], judged: Map<Row, Judgement>, vectorOf: VectorOf): Map<Row, Place> {
  const isEligible = (row: Row): boolean => !judged.get(row)?.evidence.obstacles.some((one) => BARS.includes(one));
  const field = rows.filter((row) => row.variant && row.forecasts.some(isJudged) && isEligible(row));
  const gaps = new Map([...judged].flatMap(([row, one]) => (field.includes(row) ? [[row, byGap(one)] as const] : [])));
  const hasPrices = field.length === 0 || gaps.values().some(({ events }) => events >= MIN_EVENTS);
  const known = hasPrices ? gaps : byAdjustedLoss(field, vectorOf);
  const entries = rows.map((row): Entry => {
    if (row.variant || !hasPrices) return known.get(row) ?? UNRANKED;
    return { ...UNRANKED, loss: 0, events: new Set(row.forecasts.map(({ event }) => event)).size, finding: 'unclear' };
  });
  const [ranks, tied] = [ranksOf(entries), tiedRanksOf(entries)];
  const rankedBy = hasPrices ? 'gap' : 'adjusted';
  return new Map(
    rows.map((row, at) => [
      row,
      {
        rank: ranks[at] ?? null,
        tiedAt: tied[at] ?? null,
        rankedBy,
        loss: entries[at]?.loss ?? null,
        isEligible: isEligible(row),
      },
    ]),
  );
}

export type Standing = Place & { rival: { row: Row; judgement: Judgement } | null };

/**
 * The places of one provenance's rows where there is no market, best first. Each is judged against the first of the group
 * above it, and the very first against the next. Only a verdict that stands starts a new group.
 */
export function standingsOf(places: Map<Row, Place>, judge: Judge): Map<Row, Standing> {
  const inOrder = [...places].sort(([, a], [, b]) => (a.rank ?? Number.MAX_VALUE) - (b.rank ?? Number.MAX_VALUE));
  let leader = inOrder[0];
  return new Map(
    inOrder.map(([row, place], at): [Row, Standing] => {
      const other = (at === 0 ? inOrder[1] : leader)?.[0];
      const rival = other ? { row: other, judgement: judge(row, other) } : null;
      const { finding, obstacles = [] } = rival?.judgement.evidence ?? {};
      if (place.rank !== null && finding === 'worse' && obstacles.length === 0) leader = [row, place];
      return [row, { ...place, tiedAt: place.rank && (leader?.[1].rank ?? null), rival }];
    }),
  );
}
