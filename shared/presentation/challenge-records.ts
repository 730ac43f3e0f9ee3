import { NOT_ADVICE, POINTS_CAVEAT, type TrackRecord } from '../contract/challenges.ts';
import { MIN_EVENTS } from '../scoring/verdict.ts';
import type { Shape } from '../shapes/index.ts';
import { SHAPE_NAMES } from './challenge-words.ts';
import type { Column, DataTable } from './tables.ts';

interface ChallengeMetric {
  field: 'points' | 'brier' | 'rankedProbability' | 'scaledCrps';
  name: string;
  digits: number;
  meaning: string;
}

const BRIER: ChallengeMetric = {
  field: 'brier',
  name: 'Brier',
  digits: 4,
  meaning: 'The mean of (p − o)² over the outcomes. Lower is better.',
};

function points(formula: string): ChallengeMetric {
  return { field: 'points', name: 'Points', digits: 1, meaning: `${formula} Higher is better.` };
}

/** The first of each is what its shape is ranked on. */
export const CHALLENGE_METRICS: Record<Shape, ChallengeMetric[]> = {
  direction: [points('50 + 50 × confidence if right, 50 − 50 × confidence if wrong.'), BRIER],
  number: [
    {
      field: 'scaledCrps',
      name: 'CRPS/scale',
      digits: 4,
      meaning: "The distribution's distance from the value, over the challenge's frozen scale. Lower is better.",
    },
    points("100 × 2^(−CRPS/scale), Reckoner's own transform."),
  ],
  binary: [BRIER],
  category: [
    BRIER,
    {
      field: 'rankedProbability',
      name: 'RPS',
      digits: 4,
      meaning: 'The ranked probability score, over ordered categories alone: a near miss costs less. Lower is better.',
    },
  ],
};

type RecordColumn = Column<TrackRecord>;

export function metricColumn({ field, name, digits, meaning }: ChallengeMetric): RecordColumn {
  return {
    header: name,
    meaning,
    digits,
    value: (record) => record[field]?.mean,
    interval: (record) => record[field]?.interval,
  };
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
    ...CHALLENGE_METRICS[shape].map(metricColumn),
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
  return `No rank under ${MIN_EVENTS} settled.${shape === 'direction' ? ` ${POINTS_CAVEAT}` : ''}`;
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
