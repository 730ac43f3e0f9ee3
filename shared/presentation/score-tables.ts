import type { Comparison, Matrix, MatrixPair } from '../contract/compare.ts';
import type { Leaderboard, ScoreRow, ScoreSettings } from '../contract/scores.ts';
import { required } from '../model/errors.ts';
import { countOf, formatCount } from '../model/format.ts';
import { DRAWS } from '../scoring/bootstrap.ts';
import { MIN_EVENTS, type Verdict } from '../scoring/verdict.ts';
import {
  BRIER_CONVENTION,
  countsInWords,
  EXCLUSIONS,
  FLAGS,
  LONG_SHOT_NOTE,
  NORMALIZED_RETURN_NOTE,
  VERDICT_WORDS,
} from '../scoring/wording.ts';
import {
  contenderName,
  MIXED_PROVENANCE_NOTE,
  notesOn,
  sideNames,
  verdictInWords,
  warningsOn,
} from './comparison-words.ts';
import { settingsInWords } from './settings-words.ts';
import type { DataTable } from './tables.ts';

/** A table that leaves the app says how it was made. */
function methodNotes({ settings, excluded }: { settings: ScoreSettings; excluded: Leaderboard['excluded'] }): string[] {
  const leftOut = countsInWords(EXCLUSIONS, excluded);
  return [
    `${BRIER_CONVENTION} Intervals are 95%, from ${formatCount(DRAWS)} bootstrap draws over events (seed ${settings.seed}). Settings: ${settingsInWords(settings)}.`,
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join('; ')}.`] : []),
  ];
}

export function caveatsOf({ label, derived, flags, longShots }: ScoreRow): string[] {
  return [
    ...(derived === null ? [] : [`${derived}.`]),
    ...countsInWords(FLAGS, flags),
    ...(longShots ? [LONG_SHOT_NOTE] : []),
  ].map((caveat) => `${label}: ${caveat}`);
}

export function leaderboardTable(board: Leaderboard): DataTable {
  return {
    title: 'Leaderboard',
    columns: [
      { header: 'Rank' },
      { header: 'Forecaster' },
      { header: 'Provenance' },
      { header: 'Events' },
      { header: 'Brier', digits: 4 },
      { header: 'Brier 95%', digits: 3, interval: true },
      { header: 'ECE', digits: 4 },
      { header: 'Return', digits: 3 },
      { header: 'Return 95%', digits: 2, interval: true },
      { header: 'Gap to market', digits: 4, signed: true },
      { header: 'Gap 95%', digits: 3, interval: true },
      { header: 'Verdict' },
    ],
    rows: board.rows.map((row) => [
      row.ranks.brier,
      row.provisional ? `${row.label} (provisional)` : row.label,
      row.provenance,
      row.events,
      row.brier,
      row.brierInterval,
      row.ece,
      row.averageReturn,
      row.averageReturnInterval,
      row.verdict && row.brierVsMarket,
      row.verdict && row.brierVsMarketInterval,
      row.verdict && VERDICT_WORDS[row.verdict],
    ]),
    notes: [
      ...board.rows.flatMap(caveatsOf),
      ...methodNotes(board),
      ...(board.settings.baseline === 'normalized' ? [NORMALIZED_RETURN_NOTE] : []),
    ],
  };
}

const PAIR_VERDICT_WORDS: Record<Verdict, string> = {
  better: 'First is better',
  worse: 'Second is better',
  unclear: 'Could be luck',
  tooFew: `Under ${MIN_EVENTS} shared events`,
};

const PAIR_COLUMNS: DataTable['columns'] = [{ header: 'First' }, { header: 'Second' }, { header: 'Events' }];
const GAP_COLUMNS: DataTable['columns'] = [
  { header: 'Gap', digits: 4, signed: true },
  { header: 'Gap 95%', digits: 4, interval: true },
];

export function comparisonTable(comparison: Comparison): DataTable {
  const names = sideNames(comparison);
  const { events, briers, gap, interval, verdict, eventsNeeded } = comparison;
  return {
    title: `${names.join(' against ')}, by Brier on shared rounds`,
    columns: [
      ...PAIR_COLUMNS,
      { header: 'First Brier', digits: 4 },
      { header: 'Second Brier', digits: 4 },
      ...GAP_COLUMNS,
      { header: 'Verdict' },
      { header: 'Events needed' },
    ],
    rows: [[...names, events, ...(briers ?? [null, null]), gap, interval, PAIR_VERDICT_WORDS[verdict], eventsNeeded]],
    notes: [
      verdictInWords(comparison).detail,
      ...warningsOn(comparison),
      ...notesOn(comparison),
      ...methodNotes(comparison),
    ],
  };
}

export function disagreementTable(comparison: Comparison): DataTable {
  const names = sideNames(comparison);
  return {
    title: `Where ${names.join(' and ')} disagreed most`,
    columns: [
      { header: 'Event' },
      { header: 'Market' },
      ...[...names, 'Price'].map((header) => ({ header, digits: 3 })),
      { header: 'Outcome' },
    ],
    rows: comparison.disagreements.map(({ title, market, opinions, price, result }) => [
      title,
      market,
      ...opinions.map(({ probability }) => probability),
      price,
      result,
    ]),
  };
}

export function holmNote({ pairs }: Matrix): string {
  const tested = countOf(pairs.filter(({ pValue }) => pValue !== null).length, 'pair');
  return `A gap is called only if it survives Holm's correction for the ${tested} tested, which holds the chance of any false call to about 5%. Intervals are not corrected.`;
}

function cautionsOn({ mixedProvenance, contextsDiffered }: MatrixPair): string {
  const contexts = `contexts differed in ${countOf(contextsDiffered, 'round')}`;
  return [...(mixedProvenance ? ['provenances differ'] : []), ...(contextsDiffered > 0 ? [contexts] : [])].join('; ');
}

export function matrixTable(matrix: Matrix): DataTable {
  const { contenders, pairs } = matrix;
  const nameOf = (row: string): string =>
    contenderName(
      required(
        contenders.find((one) => one.row === row),
        'contender',
      ),
      contenders,
    );
  return {
    title: "Every pair, by the first's Brier minus the second's on shared rounds",
    columns: [
      ...PAIR_COLUMNS,
      ...GAP_COLUMNS,
      { header: 'p', digits: 4 },
      { header: 'Holm p', digits: 4 },
      { header: 'Verdict' },
      { header: 'Caution' },
    ],
    rows: pairs.map((pair) => [
      nameOf(pair.first),
      nameOf(pair.second),
      pair.events,
      pair.gap,
      pair.interval,
      pair.pValue,
      pair.holmPValue,
      PAIR_VERDICT_WORDS[pair.holmVerdict],
      cautionsOn(pair),
    ]),
    notes: [
      holmNote(matrix),
      ...(pairs.some((pair) => pair.mixedProvenance)
        ? [`Some pairs differ in provenance. ${MIXED_PROVENANCE_NOTE}`]
        : []),
      ...contenders.flatMap(({ label, flags }) => countsInWords(FLAGS, flags).map((line) => `${label}: ${line}.`)),
      ...methodNotes(matrix),
    ],
  };
}
