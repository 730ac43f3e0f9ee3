import type { Analysed, Leaning, ReliabilityRow } from '../../contract/analysis.ts';
import { BINS } from '../../scoring/ece.ts';
import { makeSheet, type Sheet, smallMark } from './sheet.ts';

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
      {
        header: 'ECE',
        digits: 3,
        meaning:
          'Expected calibration error: the mean gap between stated probability and how often things happened, over ten bins. Lower is better.',
        value: (row) => row.ece,
      },
      {
        header: 'Floor',
        digits: 3,
        meaning:
          'The noise floor: the ECE that a perfectly calibrated forecaster would show on average with these same probabilities.',
        value: (row) => row.eceFloor,
      },
      {
        header: 'Limit',
        digits: 3,
        meaning:
          'A perfectly calibrated forecaster passes this ECE 1 time in 20. An ECE under it could be chance alone.',
        value: (row) => row.eceLimit,
      },
      {
        header: 'Pooled',
        digits: 3,
        meaning: 'Brier with every probability weighed alike. It equals MCB − DSC + UNC.',
        value: (row) => row.brier,
      },
      {
        header: 'MCB',
        digits: 3,
        meaning:
          'Miscalibration: how much Brier the isotonic fit would save on these same outcomes. Lower is better; chance alone keeps it above 0.',
        value: (row) => row.miscalibration,
      },
      {
        header: 'DSC',
        digits: 3,
        meaning:
          'Discrimination: how much the recalibrated forecasts gain over always saying the base rate. Higher is better.',
        value: (row) => row.discrimination,
      },
      {
        header: 'UNC',
        digits: 3,
        meaning: 'Uncertainty: the Brier of always saying the base rate. It depends on the outcomes alone.',
        value: (row) => row.uncertainty,
      },
      {
        header: 'Overconfidence',
        digits: 3,
        signed: true,
        meaning: 'The probability given to the favoured side, minus how often that side won. Above 0 is overconfident.',
        value: (row) => row.overconfidence.mean,
        interval: (row) => row.overconfidence.interval,
      },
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
      { header: 'Probabilities', digits: 0, value: ({ count }) => count },
      { header: 'Events', digits: 0, value: ({ events }) => events },
      { header: 'Said', digits: 3, value: ({ meanProbability }) => meanProbability },
      { header: 'Happened', digits: 3, value: ({ frequency }) => frequency, interval: ({ band }) => band },
    ],
  );
}

export function corpSheet({ rows }: Analysed<ReliabilityRow>): Sheet {
  return makeSheet(
    { title: 'Steps of the CORP curve', notes: [] },
    rows.flatMap((row) => row.steps.map((step) => ({ row, ...step }))),
    ({ row, from, to }) => ({ row, part: { kind: 'range', from, to }, marks: smallMark(row.events) }),
    [
      { header: 'Said from', digits: 3, value: ({ from }) => from },
      { header: 'Said up to', digits: 3, value: ({ to }) => to },
      { header: 'Probabilities', digits: 0, value: ({ weight }) => weight },
      { header: 'Happened', digits: 3, value: ({ value }) => value },
    ],
  );
}
