import type { Analysed, Leaning, ReliabilityRow } from '../../contract/analysis.ts';
import { BINS } from '../../scoring/ece.ts';
import { count, estimate, figure, makeSheet, type Sheet, smallMark } from './sheet.ts';

const CONFIDENCE: Record<Leaning, string | null> = {
  above: 'Overconfident',
  below: 'Underconfident',
  unclear: 'No clear lean',
  tooFew: null,
};

export function binName(bin: number): string {
  return `${(bin * 100) / BINS}–${((bin + 1) * 100) / BINS}%`;
}

export function calibrationSheet({ rows }: Analysed<ReliabilityRow>): Sheet {
  const notes = [
    'Pooled Brier = MCB (miscalibration) − DSC (discrimination) + UNC (uncertainty). It weighs every probability alike, where the leaderboard weighs every event alike.',
  ];
  return makeSheet(
    { title: 'Calibration and the Brier decomposition', notes },
    rows,
    (row) => ({
      row,
      part: { kind: 'all' },
      marks: [...smallMark(row.events), ...(row.ece > row.eceLimit ? ['ECE over its limit'] : [])],
    }),
    [
      figure({
        header: 'ECE',
        meaning:
          'Expected calibration error: the mean gap between stated probability and how often things happened, over ten bins. Lower is better.',
        value: (row) => row.ece,
      }),
      figure({
        header: 'Floor',
        meaning:
          'The noise floor: the ECE that a perfectly calibrated forecaster would show on average with these same probabilities.',
        value: (row) => row.eceFloor,
      }),
      figure({
        header: 'Limit',
        meaning:
          'A perfectly calibrated forecaster passes this ECE 1 time in 20. An ECE under it could be chance alone.',
        value: (row) => row.eceLimit,
      }),
      figure({
        header: 'Pooled',
        meaning: 'Brier with every probability weighed alike. It equals MCB − DSC + UNC.',
        value: (row) => row.brier,
      }),
      figure({
        header: 'MCB',
        meaning:
          'Miscalibration: how much Brier the isotonic fit would save on these same outcomes. Lower is better; chance alone keeps it above 0.',
        value: (row) => row.miscalibration,
      }),
      figure({
        header: 'DSC',
        meaning:
          'Discrimination: how much the recalibrated forecasts gain over always saying the base rate. Higher is better.',
        value: (row) => row.discrimination,
      }),
      figure({
        header: 'UNC',
        meaning: 'Uncertainty: the Brier of always saying the base rate. It depends on the outcomes alone.',
        value: (row) => row.uncertainty,
      }),
      estimate({
        header: 'Overconfidence',
        signed: true,
        meaning: 'The probability given to the favoured side, minus how often that side won. Above 0 is overconfident.',
        of: (row) => row.overconfidence,
      }),
      {
        header: 'Reading',
        meaning: 'Which side of 0 the whole interval of overconfidence lies on. None is given on few events.',
        value: (row) => CONFIDENCE[row.leaning],
      },
    ],
  );
}

export function binsSheet({ rows }: Analysed<ReliabilityRow>): Sheet {
  return makeSheet(
    { title: 'Reliability by bin', notes: [] },
    rows.flatMap((row) => row.points.map((point) => ({ row, ...point }))),
    ({ row, bin, events }) => ({ row, part: { kind: 'bin', bin }, marks: smallMark(events) }),
    [
      { header: 'Bin', value: ({ bin }) => binName(bin) },
      count({ header: 'Probabilities', value: ({ count }) => count }),
      count({ header: 'Events', value: ({ events }) => events }),
      figure({ header: 'Said', value: ({ meanProbability }) => meanProbability }),
      figure({ header: 'Happened', value: ({ frequency }) => frequency, interval: ({ band }) => band }),
    ],
  );
}

export function corpSheet({ rows }: Analysed<ReliabilityRow>): Sheet {
  return makeSheet(
    { title: 'Steps of the CORP curve', notes: [] },
    rows.flatMap((row) => row.steps.map((step) => ({ row, ...step }))),
    ({ row, from, to }) => ({ row, part: { kind: 'range', from, to }, marks: smallMark(row.events) }),
    [
      figure({ header: 'Said from', value: ({ from }) => from }),
      figure({ header: 'Said up to', value: ({ to }) => to }),
      count({ header: 'Probabilities', value: ({ weight }) => weight }),
      figure({ header: 'Happened', value: ({ value }) => value }),
    ],
  );
}
