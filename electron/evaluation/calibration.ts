import type { Calibration, ScoreSettings } from '../../shared/contract/scores.ts';
import { resampler } from '../../shared/scoring/bootstrap.ts';
import { reliability } from '../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../shared/scoring/ece.ts';
import type { Dependencies } from '../dependencies.ts';
import { scoresByEvent } from './event-scores.ts';
import { select } from './select.ts';

export function scoreCalibration({ ledger }: Dependencies, settings: ScoreSettings): Calibration {
  const { rows, excluded } = ledger.read((db) => select(db, settings));
  const resample = resampler(settings.seed);
  const diagrams = rows
    .filter(({ answers }) => answers.length > 0)
    .map(({ identity, answers }) => {
      const events = scoresByEvent(answers);
      return {
        ...identity,
        events: events.length,
        probabilities: events.reduce((total, event) => total + event.probabilities, 0),
        ece: ece(poolBins(events.map(({ bins }) => bins))),
        points: reliability(events, resample),
      };
    });
  return { excluded, rows: diagrams.sort((a, b) => a.ece - b.ece) };
}
