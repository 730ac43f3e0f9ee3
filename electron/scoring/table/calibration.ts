import type { CalibrationRow, RowIdentity } from '../../../shared/contract/scores.ts';
import type { Resample } from '../../../shared/scoring/bootstrap.ts';
import { reliability } from '../../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../../shared/scoring/ece.ts';
import { type EventScorer, scoresByEvent } from './event-scores.ts';
import type { Answer } from './rows.ts';

/** One row's binned reliability diagram. */
export function calibrationOf(
  answers: Answer[],
  resample: Resample,
  score?: EventScorer,
): Omit<CalibrationRow, keyof RowIdentity> {
  const events = scoresByEvent(answers, score);
  return {
    events: events.length,
    probabilities: events.reduce((total, event) => total + event.probabilities, 0),
    ece: ece(poolBins(events.map(({ bins }) => bins))),
    points: reliability(events, resample),
  };
}
