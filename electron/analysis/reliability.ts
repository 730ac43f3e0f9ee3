import type { Analysed, ReliabilityRow } from '../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import type { Estimate, Resample } from '../../shared/scoring/bootstrap.ts';
import { decomposeBrier } from '../../shared/scoring/decomposition.ts';
import { noiseFloor, type Ticket } from '../../shared/scoring/noise-floor.ts';
import { overconfidence } from '../../shared/scoring/overconfidence.ts';
import type { Dependencies } from '../dependencies.ts';
import { calibrationOf } from '../evaluation/calibration.ts';
import { leaningOf, measureRows, selectRows } from './analyse.ts';
import { estimateOver, type Score, type WeighedEvent, weighEvents } from './stated.ts';
import { type StructureOf, structureReader } from './structure.ts';

type WeighedTicket = Ticket & { weight: number };

/**
 * A market has one outcome however many rounds asked about it, and so have a ladder and a pair of rivals.
 * Drawing each probability's outcome by itself would set the floor too low.
 */
function ticketsFor(events: WeighedEvent[], structureOf: StructureOf): WeighedTicket[] {
  let next = 0;
  return events.flatMap(({ event, stated }) => {
    const { structure, chain } = structureOf(event.row);
    const first = next;
    next += event.outcomes.length;
    const isPair = structure === 'exclusive' && event.outcomes.length === 2;
    const rungs = new Set(chain);
    return stated.map(({ probability, slot, weight }) =>
      isPair
        ? { probability, weight, lot: first, isMirrored: slot === 1 }
        : { probability, weight, lot: first + (rungs.has(slot) ? (chain[0] ?? slot) : slot), isMirrored: false },
    );
  });
}

/**
 * A bootstrap cannot draw an upset that has not happened: thirty forecasts of 99% that all came true would look surely
 * underconfident. So the interval is never narrower than chance would make it for a calibrated forecaster.
 */
function overconfidenceOf(events: WeighedEvent[], tickets: WeighedTicket[], resample: Resample): Estimate {
  const score: Score = ({ probability, outcome }) => overconfidence(probability, outcome);
  const estimate = required(estimateOver(events, score, resample), 'overconfidence');
  const { mean, interval } = estimate;
  const deviationOf = (lot: WeighedTicket[]): number =>
    lot.reduce((total, { weight, probability }) => total + weight * Math.sqrt(probability * (1 - probability)), 0);
  const lots = Map.groupBy(tickets, ({ lot }) => lot).values();
  const margin = (1.96 * Math.sqrt(lots.reduce((total, lot) => total + deviationOf(lot) ** 2, 0))) / events.length;
  return {
    ...estimate,
    interval: interval && [Math.min(interval[0], mean - margin), Math.max(interval[1], mean + margin)],
  };
}

/** Both reliability diagrams, the Brier decomposition and the ECE noise floor. */
export function analyseReliability(
  { ledger }: Dependencies,
  { settings }: { settings: ScoreSettings },
): Analysed<ReliabilityRow> {
  return ledger.read((db) => {
    const structureOf = structureReader(db);
    return measureRows(selectRows(db, settings), ({ answers }, resample) => {
      const events = weighEvents(answers);
      const tickets = ticketsFor(events, structureOf);
      const floor = noiseFloor(tickets, settings.seed);
      const excess = overconfidenceOf(events, tickets, resample);
      return {
        ...calibrationOf(answers, resample),
        ...decomposeBrier(events.flatMap(({ stated }) => stated)),
        eceFloor: floor.ece,
        eceLimit: floor.eceLimit,
        band: floor.band,
        overconfidence: excess,
        leaning: leaningOf(excess.interval, excess.events, [0, 0]),
      };
    });
  });
}
