import type { ReactElement } from 'react';
import type { TrackRecord } from '../../../shared/contract/challenges.ts';
import { formatFixed, formatInterval, formatPercent, NO_VALUE } from '../../../shared/format.ts';
import type { Shape } from '../../../shared/model/challenge.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { Explain } from '../../components/Explain.tsx';
import type { Column } from '../../components/Table.tsx';
import { EntrantName } from './parts.tsx';

const INTERVAL = 'Below it is the 95% interval.';

function explained(id: string, meaning: string, cell: Column<TrackRecord>['cell']): Column<TrackRecord> {
  return { id, header: <Explain text={meaning}>{id}</Explain>, right: true, cell };
}

function Stacked({ value, below }: { value: string | number; below: string | false | null }): ReactElement {
  return (
    <>
      {value}
      {below && <div className="below">{below}</div>}
    </>
  );
}

function score(
  id: string,
  field: 'points' | 'brier' | 'rankedProbability' | 'scaledCrps',
  digits: number,
  meaning: string,
): Column<TrackRecord> {
  return explained(id, `${meaning} ${INTERVAL}`, ({ [field]: estimate }) => (
    <Stacked
      value={formatFixed(estimate?.mean ?? null, digits)}
      below={estimate?.interval ? formatInterval(estimate.interval, digits) : null}
    />
  ));
}

export function formatBand([low, high]: [number, number]): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

const BRIER = score('Brier', 'brier', 3, 'The mean of (p − o)² over the outcomes. Lower is better.');
const ACCURACY = explained(
  'Accuracy',
  `How often the likeliest outcome happened, of those settled. A tie is no call. ${INTERVAL}`,
  ({ accuracy, accuracyInterval }) => (
    <Stacked value={formatPercent(accuracy)} below={accuracyInterval && formatBand(accuracyInterval)} />
  ),
);

/** The first of each is what its shape is ranked on. */
const SCORES: Record<Shape, Column<TrackRecord>[]> = {
  direction: [
    score('Points', 'points', 1, '50 + 50 × confidence if right, 50 − 50 × confidence if wrong. Higher is better.'),
    BRIER,
    ACCURACY,
  ],
  number: [
    score(
      'CRPS/scale',
      'scaledCrps',
      3,
      "The distribution's distance from the value, over the challenge's frozen scale. Lower is better.",
    ),
    score('Points', 'points', 1, "100 × 2^(−CRPS/scale), Reckoner's own transform. Higher is better."),
  ],
  binary: [BRIER, ACCURACY],
  category: [
    BRIER,
    score(
      'RPS',
      'rankedProbability',
      3,
      'The ranked probability score, over ordered categories alone: a near miss costs less. Lower is better.',
    ),
    ACCURACY,
  ],
};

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
      id: 'Forecaster',
      cell: ({ forecaster }) => (
        <button type="button" className="link inherit" style={{ maxWidth: 180 }}>
          <EntrantName entrant={forecaster} />
        </button>
      ),
    },
    explained('Settled', 'Challenges that count.', ({ settled, settledByHand }) => (
      <Stacked value={settled} below={settledByHand > 0 && `${settledByHand} by hand`} />
    )),
    ...SCORES[shape],
    explained('Late', 'Challenges to which it sent an answer after the deadline.', ({ late }) => late),
    explained('Cancelled', 'Entered in time, then cancelled unscored.', ({ cancelled }) => cancelled),
    explained(
      'Skipped',
      'Settled challenges that it never answered, though it had joined by their deadline. Picking easy ones flatters a score.',
      ({ skipped }) => skipped,
    ),
  ];
}
