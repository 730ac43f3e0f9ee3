import { NOT_ADVICE, type ShapeLeaderboard, type TrackRecord } from '../contract/challenges.ts';
import { formatPercent } from '../model/format.ts';
import { MIN_EVENTS } from '../scoring/verdict.ts';
import { type Shape, shapeOf } from '../shapes/index.ts';
import { type MeanScore, scoresShown } from '../shapes/shape.ts';
import { SHAPE_NAMES } from './challenge-words.ts';
import { methodNotes, rankColumn } from './score-tables.ts';
import { markingLeaks } from './settings-words.ts';
import type { Column, DataTable } from './tables.ts';
import { type FindingWords, type Judged, verdictLine } from './verdict-words.ts';

export const SCORE_DIGITS: Record<MeanScore, number> = {
  points: 1,
  brier: 4,
  rankedProbability: 4,
  scaledCrps: 4,
  crps: 3,
  scaledWis: 4,
  wis: 3,
};

type RecordColumn = Column<TrackRecord>;

type Count = 'settled' | 'late' | 'cancelled' | 'skipped';

function count(header: string, name: Count, meaning: string): RecordColumn {
  return { header, meaning, value: (record) => record[name] };
}

/** Null for a record with no rival. */
export function judgedRecord({
  rival,
  verdict,
  basis,
  evidence,
}: TrackRecord): { judged: Judged; words: FindingWords } | null {
  if (!rival || !verdict || !evidence) return null;
  const words = { better: `Beats ${rival}`, worse: `Trails ${rival}` };
  return { judged: { verdict, basis, evidence, interval: null, flags: {} }, words };
}

/** Only a verdict that stands names the rival itself. */
export function rivalInWords({ rival, verdict }: TrackRecord): string | null {
  return rival === null || verdict === 'better' || verdict === 'worse' ? null : `against ${rival}`;
}

export function verdictOf(record: TrackRecord): string | null {
  const [own, rival] = [judgedRecord(record), rivalInWords(record)];
  return own && verdictLine(own.judged, own.words) + (rival ? ` (${rival})` : '');
}

const RANK = `The rank by the first score, adjusted for which challenges each answered. Records that cannot be told apart share one, as in =1. It takes ${MIN_EVENTS} settled challenges.`;

export const RECORD = {
  rank: (records: TrackRecord[]): RecordColumn => rankColumn(records, RANK),
  verdict: {
    header: 'Verdict',
    meaning: 'Whether the gap to its nearest rival is beyond luck, allowing for every try and every look.',
    value: verdictOf,
  },
  settled: count('Settled', 'settled', 'Challenges that count. Open ones were entered in time, and will.'),
};

export const UNSCORED = [
  count('Late', 'late', 'Challenges to which it sent an answer after the deadline.'),
  count('Cancelled', 'cancelled', 'Entered in time, then cancelled unscored.'),
  count(
    'Skipped',
    'skipped',
    'Settled challenges that it never answered, though it had joined by their deadline. Picking easy ones flatters a score.',
  ),
];

/** Quantiles and files' forecasts differ so much in what they answer that their own means can mislead. */
export function showsAdjusted(records: TrackRecord[]): boolean {
  return records.some(({ wis, forecaster, adjusted }) => adjusted !== null && (wis || forecaster.type === 'imported'));
}

const ADJUSTED: RecordColumn = {
  header: 'Adjusted',
  meaning:
    'The scaled score that it would have had on all the questions, from its gaps to others in the same rounds and at the same quantile levels. Lower is better.',
  digits: 4,
  value: ({ adjusted }) => adjusted,
};

/** The scores that these records have. */
export function metricColumns(shape: Shape, records: TrackRecord[]): RecordColumn[] {
  const own = scoresShown(shapeOf({ shape }).measures.shown, records).map(
    ({ field, name, meaning }): RecordColumn => ({
      header: name,
      meaning,
      digits: SCORE_DIGITS[field],
      value: (record) => record[field]?.mean,
      interval: (record) => record[field]?.interval,
    }),
  );
  return showsAdjusted(records) ? [ADJUSTED, ...own] : own;
}

function columnsOf(shape: Shape, records: TrackRecord[]): RecordColumn[] {
  return [
    RECORD.rank(records),
    {
      header: 'Forecaster',
      value: ({ forecaster: { name, type, version } }) => `${name} (${type}${version > 1 ? ` v${version}` : ''})`,
    },
    RECORD.settled,
    { header: 'By hand', value: ({ settledByHand }) => settledByHand },
    ...metricColumns(shape, records),
    { header: 'Accuracy', digits: 3, value: ({ accuracy }) => accuracy },
    { header: 'ECE', digits: 4, value: ({ ece }) => ece },
    ...[50, 80, 95].map(
      (percent): RecordColumn => ({
        header: `In ${percent}%`,
        digits: 3,
        value: ({ coverage }) => coverage.find(({ level }) => level === percent / 100)?.share ?? null,
      }),
    ),
    { header: 'Open', value: ({ open }) => open },
    ...UNSCORED,
    { header: 'Corrected', value: ({ corrected }) => corrected },
    { header: 'Answered', value: ({ answered }) => answered, text: ({ answered }) => formatPercent(answered) },
    RECORD.verdict,
  ];
}

export function describeRanking(shape: Shape, records: TrackRecord[] = []): string {
  if (showsAdjusted(records))
    return `Ranked on the adjusted score, from ${MIN_EVENTS} settled. Without a frozen scale it is taken on the question's range, or else on log(1 + value), so that large questions outweigh no others. The other scores are over each forecaster's own questions and quantile levels.`;
  const isInQuantiles = records.some(({ wis }) => wis);
  return `Ranked on ${isInQuantiles ? 'the adjusted score' : shapeOf({ shape }).measures.loss.name}, from ${MIN_EVENTS} settled.`;
}

/** The records of one shape, as they are printed and saved. A column that nobody has a value in is left out. */
export function recordTable(shape: Shape, records: TrackRecord[]): DataTable<TrackRecord> {
  const isUsed = (read: RecordColumn['value']): boolean => records.some((record) => (read(record) ?? null) !== null);
  const columns = columnsOf(shape, records)
    .filter(({ value }) => isUsed(value))
    .map((column) => (column.interval && !isUsed(column.interval) ? { ...column, interval: undefined } : column));
  const areImported = records.map(({ forecaster }) => forecaster.type === 'imported');
  return {
    title: `Track records on ${SHAPE_NAMES[shape].toLowerCase()} ${areImported.includes(true) ? 'questions' : 'challenges'}`,
    columns,
    rows: records,
    notes: [describeRanking(shape, records), ...(areImported.includes(false) ? [NOT_ADVICE] : [])],
  };
}

/** The same under the settings of the scores, which it states. */
export function shapeLeaderboardTable(shape: Shape, board: ShapeLeaderboard): DataTable<TrackRecord> {
  const table = recordTable(shape, board.records);
  return markingLeaks({ ...table, notes: [...(table.notes ?? []), ...methodNotes(board)] }, board.settings);
}
