import type { Analysed, ReliabilityRow } from '../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import { decomposeBrier } from '../../shared/scoring/decomposition.ts';
import { noiseFloor, type Ticket } from '../../shared/scoring/noise-floor.ts';
import { overconfidence } from '../../shared/scoring/overconfidence.ts';
import type { Dependencies } from '../dependencies.ts';
import { calibrationOf } from '../evaluation/calibration.ts';
import { leaningOf, measureRows, selectRows } from './analyse.ts';
import { estimateOver, type WeighedEvent, weighEvents } from './stated.ts';
import { type StructureOf, structureReader } from './structure.ts';

/**
 * A market has one outcome however many rounds asked about it, and so have a ladder and a pair of rivals.
 * Drawing each probability's outcome by itself would set the floor too low.
 */
function ticketsFor(events: WeighedEvent[], structureOf: StructureOf): Ticket[] {
  let next = 0;
  return events.flatMap(({ event, stated }) => {
    const { structure, chain } = structureOf(event.row);
    const first = next;
    next += event.outcomes.length;
    const isPair = structure === 'exclusive' && event.outcomes.length === 2;
    const rungs = new Set(chain);
    return stated.map(({ probability, slot }) =>
      isPair
        ? { probability, lot: first, isMirrored: slot === 1 }
        : { probability, lot: first + (rungs.has(slot) ? (chain[0] ?? slot) : slot), isMirrored: false },
    );
  });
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
      const floor = noiseFloor(ticketsFor(events, structureOf), settings.seed);
      const excess = required(
        estimateOver(events, ({ probability, outcome }) => overconfidence(probability, outcome), resample),
        'overconfidence',
      );
      return {
        ...calibrationOf(answers, resample),
        ...decomposeBrier(events.flatMap(({ stated }) => stated)),
        eceFloor: floor.ece,
        eceLimit: floor.eceLimit,
        band: floor.band,
        overconfidence: excess,
        leaning: leaningOf(excess.interval, excess.events, 0),
      };
    });
  });
}
