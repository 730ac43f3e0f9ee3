import { type Leaderboard, scoreSettings } from '../../../../shared/contract/scores.ts';
import { required } from '../../../../shared/model/errors.ts';
import { formatInterval } from '../../../../shared/model/format.ts';
import { verdictLineOf } from '../../../../shared/presentation/score-tables.ts';
import { DRAWS, resampler } from '../../../../shared/scoring/bootstrap.ts';
import type { Interval } from '../../../../shared/scoring/estimate.ts';
import { ranksOf } from '../../../../shared/scoring/rank.ts';
import { holdsSimulated } from '../../../ledger/queries/events.ts';
import type { ScoredForecast } from '../../../scoring/table/rows.ts';
import { select } from '../../../scoring/table/select.ts';
import { type RowScores, scoresOf, totalsByRow } from '../../../scoring/table/totals.ts';
import { answersOf } from '../../report/data.ts';
import { listEvents } from '../../report/events.ts';
import { inStatedOrder, type StatedRow, stateRows } from '../format/scores.ts';
import type { BundleFormat, Corrections } from '../format/version.ts';
import { faultInEntry } from './entries.ts';
import { diagramOf, withIntervals } from './intervals.ts';
import { type PageData, renderPage } from './page.ts';
import { VERDICTS } from './words.ts';

const SCORES = [
  ['brier', 'Brier'],
  ['ece', 'ECE'],
  ['averageReturn', 'return'],
  ['brierVsMarket', 'gap to the market'],
] as const;

/** Its rows today. A backtest's are two, where only some of its forecasts may have known the outcome. */
function correctionsOf(then: StatedRow & { row: string }, board: Leaderboard): Corrections {
  const corrections: Corrections = { verdicts: [], scores: [] };
  for (const today of board.rows.filter(({ row }) => row.replace(/\/leaks$/, '') === then.row)) {
    const name = `${today.label} (${today.provenance})`;
    const note = (what: string, was: string, is: string): void => {
      if (was !== is) corrections.scores.push(`${name}: ${what} was ${was}, and is now ${is}.`);
    };
    if (then.verdict !== today.verdict) {
      const [was, is] = [VERDICTS[then.verdict ?? ''], verdictLineOf(today)];
      corrections.verdicts.push(`${name}: the verdict was "${was ?? 'none'}", and is now "${is ?? 'none'}".`);
    }
    note('its rank', String(then.ranks.brier ?? 'none'), String(today.ranks.brier ?? 'none'));
    for (const [field, score] of SCORES) {
      const spell = (value: number | null): string => value?.toFixed(6) ?? 'none';
      const spellEnds = (ends: Interval | null): string => (ends ? formatInterval(ends, 4) : 'none');
      note(`its ${score}`, spell(then[field]), spell(today[field]));
      note(`the interval of its ${score}`, spellEnds(then[`${field}Interval`]), spellEnds(today[`${field}Interval`]));
    }
  }
  return corrections;
}

/** Each score was ranked by itself, and the return on the events with a price. */
function ranked(rows: RowScores[]): (RowScores & Pick<StatedRow, 'ranks'>)[] {
  const rankOn = (lossOf: (row: RowScores) => number | null, count: 'events' | 'pairedEvents'): (number | null)[] =>
    rows.map((row) => {
      const table = rows.filter(({ provenance }) => provenance === row.provenance);
      return ranksOf(table.map((one) => ({ loss: lossOf(one), events: one[count] })))[table.indexOf(row)] ?? null;
    });
  const [briers, errors] = [rankOn((row) => row.brier, 'events'), rankOn((row) => row.ece, 'events')];
  const returns = rankOn((row) => row.averageReturn && -row.averageReturn, 'pairedEvents');
  return rows.map((row, at) => ({
    ...row,
    ranks: { brier: briers[at] ?? null, ece: errors[at] ?? null, averageReturn: returns[at] ?? null },
  }));
}

const SCORING_VERSION = 1;

/** So that the order in which events arrived changes no draw. */
function byCluster({ event: a }: ScoredForecast, { event: b }: ScoredForecast): number {
  return Number(a.cluster > b.cluster) - Number(a.cluster < b.cluster);
}

/** Bundles as Reckoner 0.1 wrote them: with no challenge among their events, scores or tables. */
export const FORMAT_1: BundleFormat<PageData> = {
  reportVersion: 1,
  scoringVersion: SCORING_VERSION,
  faultInEntry,
  hasCaseSensitiveNames: true,
  hasChallenges: false,
  derive: (copy, board, bundle, stated) =>
    copy.read((db) => {
      const { baseline, minLeadHours, common, afterScheduledClose, seed, filter } = board.settings;
      const settings = { baseline, minLeadHours, common, afterScheduledClose, seed, filter };
      const selection = select(db, { ...scoreSettings.parse(settings), scoringVersion: SCORING_VERSION });
      const [totals, { excluded }] = [totalsByRow(selection), selection];
      const own = ranked(selection.rows.map((row) => scoresOf(row, required(totals[row.number], 'totals'))));
      const inOrder = inStatedOrder(own, required(stated, 'stated scores'));
      const answers = answersOf(selection, inOrder);
      const scored = answers.map((vectors) => vectors.map(({ forecast }) => forecast).sort(byCluster));
      const resample = resampler(seed);
      const rows = stateRows(inOrder.map((row) => ({ ...row, mayHaveKnown: undefined, verdict: null }))).map(
        (row, place) => withIntervals(row, scored[place] ?? [], baseline, resample),
      );
      const named = inOrder.map(({ row, label, derived }, place) => ({
        ...required(rows[place], 'row'),
        row,
        label,
        derived,
      }));
      const figures: PageData = {
        scores: { settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION }, excluded, rows: named },
        bundle,
        simulated: holdsSimulated(db),
        diagrams: scored.map((forecasts) => diagramOf(forecasts, resample)),
        ...listEvents(db, inOrder, answers),
      };
      const all = named.map((row) => correctionsOf({ ...row, derived: row.derived !== null }, board));
      const corrections = { verdicts: all.flatMap((one) => one.verdicts), scores: all.flatMap((one) => one.scores) };
      return { scores: { excluded, rows }, corrections, figures, renderPage };
    }),
};
