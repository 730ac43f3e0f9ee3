import type { ShapeLeaderboard } from '../contract/challenges.ts';
import { NOT_ADVICE, type TrackRecord } from '../contract/challenges.ts';
import { MIN_EVENTS } from '../scoring/verdict.ts';
import type { Shape } from '../shapes/index.ts';
import { shapeOf } from '../shapes/index.ts';
import type { MeanScore } from '../shapes/shape.ts';
import { SHAPE_NAMES } from './challenge-words.ts';
import { methodNotes } from './score-tables.ts';
import type { Column, DataTable } from './tables.ts';

export const SCORE_DIGITS: Record<MeanScore, number> = { points: 1, brier: 4, rankedProbability: 4, scaledCrps: 4 };

type RecordColumn = Column<TrackRecord>;

/** The scores that a shape shows, the ranked one first. */
export function metricColumns(shape: Shape): RecordColumn[] {
  return shapeOf({ shape }).measures.shown.map(({ field, name, meaning }) => ({
    header: name,
    meaning,
    digits: SCORE_DIGITS[field],
    value: (record) => record[field]?.mean,
    interval: (record) => record[field]?.interval,
  }));
}

function columnsOf(shape: Shape): RecordColumn[] {
  return [
    { header: 'Rank', value: ({ rank }) => rank },
    {
      header: 'Forecaster',
      value: ({ forecaster: { name, type, version } }) => `${name} (${type}${version > 1 ? ` v${version}` : ''})`,
    },
    { header: 'Settled', value: ({ settled }) => settled },
    { header: 'By hand', value: ({ settledByHand }) => settledByHand },
    ...metricColumns(shape),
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
    { header: 'Late', value: ({ late }) => late },
    { header: 'Cancelled', value: ({ cancelled }) => cancelled },
    { header: 'Skipped', value: ({ skipped }) => skipped },
  ];
}

export function describeRanking(shape: Shape): string {
  return [`No rank under ${MIN_EVENTS} settled.`, shapeOf({ shape }).measures.loss.caveat ?? []].flat().join(' ');
}

/** The records of one shape, as they are printed and saved. A column that nobody has a value in is left out. */
export function recordTable(shape: Shape, records: TrackRecord[]): DataTable<TrackRecord> {
  const isUsed = (read: RecordColumn['value']): boolean => records.some((record) => (read(record) ?? null) !== null);
  const columns = columnsOf(shape)
    .filter(({ value }) => isUsed(value))
    .map((column) => (column.interval && !isUsed(column.interval) ? { ...column, interval: undefined } : column));
  return {
    title: `Track records on ${SHAPE_NAMES[shape].toLowerCase()} challenges`,
    columns,
    rows: records,
    notes: [describeRanking(shape), NOT_ADVICE],
  };
}

/** The same under the settings of the scores, which it states. */
export function shapeLeaderboardTable(shape: Shape, board: ShapeLeaderboard): DataTable<TrackRecord> {
  const table = recordTable(shape, board.records);
  return { ...table, notes: [...(table.notes ?? []), ...methodNotes(board)] };
}
