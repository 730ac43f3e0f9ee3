import type { TrackRecord } from '../../../../shared/contract/challenges.ts';
import { formatPercent, NO_VALUE } from '../../../../shared/model/format.ts';
import { metricColumns } from '../../../../shared/presentation/challenge-records.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import { type Shape, shapeOf } from '../../../../shared/shapes/index.ts';
import type { Column } from '../../../components/Table.tsx';
import { EntrantName } from '../../challenges/parts.tsx';

export function formatBand([low, high]: [number, number]): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

const ACCURACY: Column<TrackRecord> = {
  header: 'Accuracy',
  meaning:
    'How often the likeliest outcome happened, of those settled. A tie is no call. Below it is the 95% interval.',
  right: true,
  cell: ({ accuracy }) => formatPercent(accuracy),
  below: ({ accuracyInterval }) => accuracyInterval && formatBand(accuracyInterval),
};

function countColumn(
  header: string,
  field: 'settled' | 'late' | 'cancelled' | 'skipped',
  meaning: string,
): Column<TrackRecord> {
  return { header, meaning, right: true, cell: (record) => record[field] };
}

export function recordColumns(shape: Shape): Column<TrackRecord>[] {
  return [
    {
      header: '#',
      meaning: `The rank by the first score. Under ${MIN_EVENTS} settled challenges there is none.`,
      cell: ({ rank }) => rank ?? NO_VALUE,
    },
    {
      header: 'Forecaster',
      cell: ({ forecaster }) => (
        <button type="button" className="link inherit">
          <EntrantName entrant={forecaster} />
        </button>
      ),
    },
    {
      ...countColumn('Settled', 'settled', 'Challenges that count. Open ones were entered in time, and will.'),
      below: ({ settledByHand, open }) =>
        [settledByHand > 0 && `${settledByHand} by hand`, open > 0 && `${open} open`].filter(Boolean).join(', '),
    },
    ...metricColumns(shape).map((column) => ({ ...column, intervalDigits: Math.min(column.digits ?? 3, 3) })),
    ...(shapeOf({ shape }).measures.intervals ? [] : [ACCURACY]),
    countColumn('Late', 'late', 'Challenges to which it sent an answer after the deadline.'),
    countColumn('Cancelled', 'cancelled', 'Entered in time, then cancelled unscored.'),
    countColumn(
      'Skipped',
      'skipped',
      'Settled challenges that it never answered, though it had joined by their deadline. Picking easy ones flatters a score.',
    ),
  ];
}
