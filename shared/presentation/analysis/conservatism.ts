import type { Analysed, ConservatismRow, Leaning } from '../../contract/analysis.ts';
import { countOf } from '../../model/format.ts';
import { SAME_BOLDNESS } from '../../scoring/conservatism.ts';
import { count, estimate, figure, makeSheet, type Sheet, smallMark } from './sheet.ts';

const READINGS: Record<Leaning, string | null> = {
  above: 'Bolder',
  below: 'Conservative',
  unclear: 'No clear lean',
  tooFew: null,
};

export function conservatismSheet({ rows }: Analysed<ConservatismRow>): Sheet {
  const notes = [
    'Slope and boldness take markets of either outcome. Conservative means nearer 50% than the market, which is no fault if the market is too sure.',
    ...rows.flatMap(({ label, certain }) =>
      certain === 0
        ? []
        : `${label}: slope and boldness leave out ${countOf(certain, 'probability', 'probabilities')} where it or the price was 0 or 1, which has no log-odds.`,
    ),
  ];
  return makeSheet(
    { title: 'Forecasts against the market', notes },
    rows,
    (row) => ({ row, part: { kind: 'priced' }, marks: smallMark(row.events, row.onYes?.gap.events) }),
    [
      count({
        header: 'Events',
        meaning: 'Events with a fresh price behind the slope and the boldness.',
        value: (row) => row.events,
      }),
      figure({
        header: 'Said',
        meaning: 'Its mean probability on the markets that resolved YES.',
        value: (row) => row.onYes?.probability,
      }),
      figure({ header: 'Price', meaning: 'The mean price of those same markets.', value: (row) => row.onYes?.price }),
      estimate({
        header: 'Gap on YES',
        signed: true,
        meaning: 'Said minus price. Below 0, it gave what happened less credit than the market did.',
        of: (row) => row.onYes?.gap,
      }),
      {
        header: 'Slope',
        digits: 2,
        meaning:
          'Of its log-odds on the price’s log-odds. 1 follows the market; below 1 it moves less. Mere disagreement with the market lowers it too.',
        value: (row) => row.slope,
        interval: (row) => row.slopeInterval,
      },
      {
        header: 'Boldness',
        digits: 2,
        meaning:
          'How far its log-odds lie from even, over how far the market’s do (root mean square). Below 1 it keeps nearer 50%.',
        value: (row) => row.boldness,
        interval: (row) => row.boldnessInterval,
      },
      {
        header: 'Reading',
        meaning: `Whether the whole interval of boldness lies below ${SAME_BOLDNESS[0]} or above ${SAME_BOLDNESS[1]}. None is given on few events.`,
        value: (row) => READINGS[row.leaning],
      },
    ],
  );
}
