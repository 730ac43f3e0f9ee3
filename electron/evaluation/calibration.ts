import type { Calibration, CalibrationRow, RowIdentity, ScoreSettings } from '../../shared/contract/scores.ts';
import { type Resample, resampler } from '../../shared/scoring/bootstrap.ts';
import { reliability } from '../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../shared/scoring/ece.ts';
import type { Dependencies } from '../dependencies.ts';
import { scoresByEvent } from './event-scores.ts';
import type { Answer } from './rows.ts';
import { select } from './select.ts';

/** One row's binned reliability diagram. */
export function calibrationOf(answers: Answer[], resample: Resample): Omit<CalibrationRow, keyof RowIdentity> {
  const events = scoresByEvent(answers);
  return {
    events: events.length,
    probabilities: events.reduce((total, event) => total + event.probabilities, 0),
    ece: ece(poolBins(events.map(({ bins }) => bins))),
    points: reliability(events, resample),
  };
}

export function scoreCalibration({ ledger }: Dependencies, settings: ScoreSettings): Calibration {
  const { rows, excluded } = ledger.read((db) => select(db, settings));
  const resample = resampler(settings.seed);
  const diagrams = rows
    .filter(({ answers }) => answers.length > 0)
    .map(({ identity, answers }) => ({ ...identity, ...calibrationOf(answers, resample) }));
  return { excluded, rows: diagrams.sort((a, b) => a.ece - b.ece) };
}
