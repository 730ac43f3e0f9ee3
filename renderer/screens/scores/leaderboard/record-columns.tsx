import type { ReactElement } from 'react';
import type { TrackRecord } from '../../../../shared/contract/challenges.ts';
import { formatPercent, NO_VALUE } from '../../../../shared/model/format.ts';
import { metricColumns } from '../../../../shared/presentation/challenge-records.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import type { Shape } from '../../../../shared/shapes/index.ts';
import { shapeOf } from '../../../../shared/shapes/index.ts';
import type { Column } from '../../../components/Table.tsx';
import { EntrantName } from '../../challenges/parts.tsx';

const INTERVAL = 'Below it is the 95% interval.';

function explained(header: string, meaning: string, cell: Column<TrackRecord>['cell']): Column<TrackRecord> {
  return { header, meaning, right: true, cell };
}

function Stacked({ value, below }: { value: string | number; below: string | false | null }): ReactElement {
  return (
    <>
      {value}
      {below && <div className="below">{below}</div>}
    </>
  );
}

export function formatBand([low, high]: [number, number]): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

const ACCURACY = explained(
  'Accuracy',
  `How often the likeliest outcome happened, of those settled. A tie is no call. ${INTERVAL}`,
  ({ accuracy, accuracyInterval }) => (
    <Stacked value={formatPercent(accuracy)} below={accuracyInterval && formatBand(accuracyInterval)} />
  ),
);

export function recordColumns(shape: Shape): Column<TrackRecord>[] {
  return [
    {
      ...explained(
        '#',
        `The rank by the first score. Under ${MIN_EVENTS} settled challenges there is none.`,
        ({ rank }) => rank ?? NO_VALUE,
      ),
      right: false,
    },
    {
      header: 'Forecaster',
      cell: ({ forecaster }) => (
        <button type="button" className="link inherit">
          <EntrantName entrant={forecaster} />
        </button>
      ),
    },
    explained(
      'Settled',
      'Challenges that count. Open ones were entered in time, and will.',
      ({ settled, settledByHand, open }) => (
        <Stacked
          value={settled}
          below={[settledByHand > 0 && `${settledByHand} by hand`, open > 0 && `${open} open`]
            .filter(Boolean)
            .join(', ')}
        />
      ),
    ),
    ...metricColumns(shape).map((column) => ({ ...column, intervalDigits: Math.min(column.digits ?? 3, 3) })),
    ...(shapeOf({ shape }).measures.intervals ? [] : [ACCURACY]),
    explained('Late', 'Challenges to which it sent an answer after the deadline.', ({ late }) => late),
    explained('Cancelled', 'Entered in time, then cancelled unscored.', ({ cancelled }) => cancelled),
    explained(
      'Skipped',
      'Settled challenges that it never answered, though it had joined by their deadline. Picking easy ones flatters a score.',
      ({ skipped }) => skipped,
    ),
  ];
}
