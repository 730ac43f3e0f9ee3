import type { Comparison, Matrix, MatrixPair, PairScores } from '../contract/compare.ts';
import type { Leaderboard, ScoreRow } from '../contract/scores.ts';
import { required } from '../model/errors.ts';
import { countOf, NO_VALUE } from '../model/format.ts';
import { MIN_EVENTS } from '../scoring/verdict.ts';
import { BRIER_CONVENTION, countsInWords, FLAGS, INTERVAL_NOTE, LONG_SHOT_NOTE } from '../scoring/wording.ts';
import { lossOf } from '../shapes/index.ts';
import { BRIER_LOSS } from '../shapes/shape.ts';
import {
  contenderName,
  judgedPair,
  MIXED_PROVENANCE_NOTE,
  notesOn,
  sideNames,
  warningsOn,
} from './comparison-words.ts';
import { leftOutInWords, markingLeaks, settingsInWords } from './settings-words.ts';
import type { Column, DataTable } from './tables.ts';
import { FIRST_OR_SECOND, type Judged, leakCuresOf, reasonsOf, verdictLine } from './verdict-words.ts';

/** A table that leaves the app says how it was made. */
export function methodNotes({ settings, excluded }: Pick<Matrix, 'settings' | 'excluded'>): string[] {
  return [
    `${lossOf(settings.filter.shape) === BRIER_LOSS ? `${BRIER_CONVENTION} ` : ''}${INTERVAL_NOTE} Settings: ${settingsInWords(settings)}.`,
    ...leftOutInWords(excluded),
  ];
}

/** The market finds neither side of its own price cheap, so its return comes only of how ties and spreads fall. */
export function bets({ forecasterId }: Pick<ScoreRow, 'forecasterId'>): boolean {
  return forecasterId !== 'market';
}

export function correctionsOf({ corrected, signer }: ScoreRow): string[] {
  return corrected > 0 && signer !== null
    ? [`${countOf(corrected, 'event')} with an outcome that was corrected or overruled`]
    : [];
}

export function caveatsOf(row: ScoreRow): string[] {
  const { label, derived, flags, longShots, mayHaveKnown } = row;
  return [
    ...(derived === null ? [] : [`${derived}.`]),
    ...countsInWords(FLAGS, flags),
    ...(mayHaveKnown ? [`May have known the outcomes. ${leakCuresOf(flags).join(' ')}`] : []),
    ...correctionsOf(row),
    ...(longShots && bets(row) ? [LONG_SHOT_NOTE] : []),
  ].map((caveat) => `${label}: ${caveat}`);
}

/** Null for a row with no verdict. */
export function judgedRow(row: ScoreRow): Judged | null {
  const { verdict, basis, evidence, brierVsMarketInterval: interval, flags, excluded } = row;
  return verdict && evidence && { verdict, basis, evidence, interval, flags, excluded };
}

export function verdictLineOf(row: ScoreRow): string | null {
  const judged = judgedRow(row);
  return judged && verdictLine(judged);
}

const leaderboard = {
  rank: {
    header: 'Rank',
    meaning: `The rank within this provenance: by the gap to the market, or with no prices by Brier adjusted for which events each answered. Rows that cannot be told apart share one, as in =1. It takes ${MIN_EVENTS} events that count.`,
    value: (row) => row.tiedAt,
  },
  forecaster: { header: 'Forecaster', value: (row) => (row.provisional ? `${row.label} (provisional)` : row.label) },
  provenance: { header: 'Provenance', value: (row) => row.provenance },
  events: {
    header: 'Events',
    meaning: 'Resolved events that count. Each event weighs the same, however many markets and rounds it has.',
    value: (row) => row.events,
  },
  coverage: {
    header: 'Answered',
    meaning: 'The share of this table’s events that it answered.',
    value: (row) => row.coverage,
    // Only all of them reads as 100%, and only none as 0%.
    text: ({ coverage }) =>
      `${coverage % 1 === 0 ? coverage * 100 : Math.min(99, Math.max(1, Math.round(coverage * 100)))}%`,
  },
  brier: {
    header: 'Brier',
    meaning: `Lower is better. ${BRIER_CONVENTION}`,
    digits: 4,
    intervalDigits: 3,
    value: (row) => row.brier,
    interval: (row) => row.brierInterval,
  },
  ece: {
    header: 'ECE',
    meaning:
      'Expected calibration error: the mean gap between stated probability and how often things happened, over ten bins. Lower is better. Chance alone gives about 0.10 at 100 probabilities.',
    digits: 4,
    value: (row) => row.ece,
  },
  averageReturn: {
    header: 'Return',
    meaning:
      'What $1 a market would have paid, put on the side that the forecast finds cheap, at the ask and before fees. 1.0 breaks even. A few long shots can dominate it.',
    digits: 3,
    intervalDigits: 2,
    value: (row) => (bets(row) ? row.averageReturn : null),
    interval: (row) => (bets(row) ? row.averageReturnInterval : null),
  },
  gap: {
    header: 'Gap to market',
    meaning:
      'Its Brier minus the market’s, on the same rounds and markets. Below 0 is better than the market. Its interval is not corrected for tries or looks, as the verdict is.',
    digits: 4,
    signed: true,
    intervalHeader: 'Gap 95%',
    intervalDigits: 3,
    value: (row) => row.verdict && row.brierVsMarket,
    interval: (row) => row.verdict && row.brierVsMarketInterval,
  },
  verdict: {
    header: 'Verdict',
    meaning: `Whether the gap is beyond luck, allowing for every try and every look. It takes ${MIN_EVENTS} events with a fresh price.`,
    value: verdictLineOf,
  },
} satisfies Record<string, Column<ScoreRow>>;

/** The leaderboard's columns, in order. */
export const LEADERBOARD: Record<keyof typeof leaderboard, Column<ScoreRow>> = leaderboard;

type Placed = Pick<ScoreRow, 'tiedAt'> & Partial<Pick<ScoreRow, 'provenance'>>;

/** The rank as it reads among these rows. A row with no ranked rival has none to show. */
export function rankColumn<Row extends Placed>(
  rows: Row[],
  meaning: string | undefined = LEADERBOARD.rank.meaning,
): Column<Row> {
  return {
    header: LEADERBOARD.rank.header,
    meaning,
    value: ({ tiedAt }) => tiedAt,
    text({ tiedAt, provenance }) {
      const ranked = rows.filter((row) => row.provenance === provenance && row.tiedAt !== null);
      if (tiedAt === null || ranked.length < 2) return NO_VALUE;
      return `${ranked.filter((row) => row.tiedAt === tiedAt).length > 1 ? '=' : ''}${tiedAt}`;
    },
  };
}

const RANKED_BY: Record<ScoreRow['rankedBy'], string> = {
  gap: 'Ranked by the gap to the market.',
  adjusted: 'Ranked by Brier, adjusted for which events each answered, as there are too few prices.',
};

/** How the rows of one provenance are ranked. Null where there is no ranking. */
export function rankingInWords(rows: ScoreRow[]): string | null {
  const ranked = rows.filter(({ tiedAt }) => tiedAt !== null);
  if (!ranked[0] || ranked.length < 2) return null;
  const hasTies = new Set(ranked.map(({ tiedAt }) => tiedAt)).size < ranked.length;
  return `${RANKED_BY[ranked[0].rankedBy]}${hasTies ? ' Rows marked = cannot be told apart.' : ''}`;
}

export function leaderboardTable(board: Leaderboard): DataTable<ScoreRow> {
  const { rows, settings } = board;
  const { coverage, ...columns } = { ...LEADERBOARD, rank: rankColumn(rows) };
  const rankings = [...Map.groupBy(rows, ({ provenance }) => provenance)].flatMap(([provenance, own]) => {
    const ranking = rankingInWords(own);
    return ranking ? `Provenance ${provenance}: ${ranking}` : [];
  });
  const table: DataTable<ScoreRow> = {
    title: 'Leaderboard',
    // Programs read the columns of a CSV by their place, so the newer ones come last.
    columns: [...Object.values(columns), coverage],
    csvColumns: [
      { header: 'Ranked by', value: ({ tiedAt, rankedBy }) => (tiedAt === null ? null : rankedBy) },
      { header: 'May have known', value: ({ mayHaveKnown }) => (mayHaveKnown ? 'yes' : 'no') },
      { header: 'Corrected events', value: ({ corrected }) => corrected },
    ],
    rows,
    notes: [...rankings, ...rows.flatMap(caveatsOf), ...methodNotes(board)],
  };
  return markingLeaks(table, settings);
}

function pairVerdict({ verdict, basis, evidence, interval }: PairScores): string {
  return verdictLine({ verdict, basis, evidence, interval, flags: {} }, FIRST_OR_SECOND);
}

const GAP: Column<Comparison | MatrixPair> = {
  header: 'Gap',
  digits: 4,
  signed: true,
  value: ({ gap }) => gap,
  interval: ({ interval }) => interval,
};

/** Without `withReasons`, the caller sets them out itself. */
export function comparisonTable(comparison: Comparison, withReasons: boolean = true): DataTable<Comparison> {
  const names = sideNames(comparison);
  const reasons = withReasons ? reasonsOf(judgedPair(comparison)) : [];
  const table: DataTable<Comparison> = {
    title: `${names.join(' against ')}, by ${comparison.loss} on shared rounds`,
    columns: [
      { header: 'First', value: () => names[0] },
      { header: 'Second', value: () => names[1] },
      { header: 'Events', value: ({ events }) => events },
      { header: `First ${comparison.loss}`, digits: 4, value: ({ losses }) => losses?.[0] },
      { header: `Second ${comparison.loss}`, digits: 4, value: ({ losses }) => losses?.[1] },
      GAP,
      { header: 'Verdict', value: pairVerdict },
      { header: 'Events needed', value: ({ eventsNeeded }) => eventsNeeded },
    ],
    rows: [comparison],
    notes: [
      ...reasons.map(({ title, lines }) => `${title}. ${lines.join(' ')}`),
      ...warningsOn(comparison),
      ...notesOn(comparison),
      ...methodNotes(comparison),
    ],
  };
  return markingLeaks(table, comparison.settings);
}

type Disagreement = Comparison['disagreements'][number];

export function disagreementTable(comparison: Comparison): DataTable<Disagreement> {
  const names = sideNames(comparison);
  const table: DataTable<Disagreement> = {
    title: `Where ${names.join(' and ')} disagreed most`,
    columns: [
      { header: 'Event', value: ({ title }) => title },
      { header: 'Market', value: ({ market }) => market },
      ...names.map(
        (header, side): Column<Disagreement> => ({
          header,
          digits: 3,
          value: ({ opinions }) => opinions[side]?.probability,
        }),
      ),
      { header: 'Price', digits: 3, value: ({ price }) => price },
      { header: 'Outcome', value: ({ result }) => result },
    ],
    rows: comparison.disagreements,
  };
  return markingLeaks(table, comparison.settings);
}

export const TRIES_NOTE = 'Verdicts allow for every comparison of their kind that could have been made, shown or not.';

function cautionsOn({ mixedProvenance, contextsDiffered }: MatrixPair): string {
  const contexts = `contexts differed in ${countOf(contextsDiffered, 'round')}`;
  return [...(mixedProvenance ? ['provenances differ'] : []), ...(contextsDiffered > 0 ? [contexts] : [])].join('; ');
}

export function matrixTable(matrix: Matrix): DataTable<MatrixPair> {
  const { contenders, pairs } = matrix;
  const names = new Map(contenders.map((one) => [one.row, contenderName(one, contenders)]));
  const table: DataTable<MatrixPair> = {
    title: `Every pair, by the first's ${matrix.loss} minus the second's on shared rounds`,
    columns: [
      { header: 'First', value: ({ first }) => required(names.get(first), 'contender') },
      { header: 'Second', value: ({ second }) => required(names.get(second), 'contender') },
      { header: 'Events', value: ({ events }) => events },
      GAP,
      { header: 'p', digits: 4, value: ({ pValue }) => pValue },
      { header: 'Holm p', digits: 4, value: ({ holmPValue }) => holmPValue },
      { header: 'Tries', value: ({ evidence }) => evidence.tries },
      { header: 'Verdict', value: pairVerdict },
      { header: 'Caution', value: cautionsOn },
    ],
    rows: pairs,
    notes: [
      `${TRIES_NOTE} The intervals and p do not, and Holm p allows only for the pairs shown.`,
      ...(pairs.some((pair) => pair.mixedProvenance)
        ? [`Some pairs differ in provenance. ${MIXED_PROVENANCE_NOTE}`]
        : []),
      ...contenders.flatMap(({ label, flags }) => countsInWords(FLAGS, flags).map((line) => `${label}: ${line}.`)),
      ...methodNotes(matrix),
    ],
  };
  return markingLeaks(table, matrix.settings);
}
