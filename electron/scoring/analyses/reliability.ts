import type { Analysed, BinnedRow, ReliabilityRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { decomposeBrier } from '../../../shared/scoring/decomposition.ts';
import type { Estimate } from '../../../shared/scoring/estimate.ts';
import { lotteryOf, type Tickets } from '../../../shared/scoring/lottery.ts';
import { noiseFloor } from '../../../shared/scoring/noise-floor.ts';
import { overconfidence } from '../../../shared/scoring/overconfidence.ts';
import { binsByRow, calibrationOf } from '../table/means.ts';
import { select } from '../table/select.ts';
import type { Source } from '../table/table.ts';
import { leaningOf, measureRows, selectRows } from './analyse.ts';
import { countStated, estimateOver, type Score, type WeighedEvent, weighEvents } from './stated.ts';
import { type StructureOf, structureReader } from './structure.ts';

/** A row's probabilities, market by market. */
interface Sample extends Tickets {
  outcomes: Float64Array;
  weights: Float64Array;
}

/**
 * A market has one outcome however many rounds asked about it, and so have a ladder and a pair of rivals.
 * Drawing each probability's outcome by itself would set the floor too low.
 */
function sampleOf(events: WeighedEvent[], structureOf: StructureOf): Sample {
  const count = countStated(events);
  const [probabilities, outcomes, weights] = [
    new Float64Array(count),
    new Float64Array(count),
    new Float64Array(count),
  ];
  const [lots, mirrored] = [new Int32Array(count), new Uint8Array(count)];
  let at = 0;
  let first = 0;
  for (const { event, rounds } of events) {
    const { structure, chain } = structureOf(event.row);
    const markets = event.outcomes.length;
    const isPair = structure === 'exclusive' && markets === 2;
    const lotOfSlot = Array<number>(markets).fill(isPair ? 0 : -1);
    for (const slot of chain) lotOfSlot[slot] = chain[0] ?? slot;
    for (let slot = 0; slot < markets; slot++) {
      const shared = lotOfSlot[slot] ?? -1;
      for (const round of rounds) {
        const probability = round.vector.probabilities[slot] ?? Number.NaN;
        if (Number.isNaN(probability)) continue;
        probabilities[at] = probability;
        outcomes[at] = event.outcomes[slot] ?? Number.NaN;
        weights[at] = 1 / (round.count * rounds.length);
        lots[at] = first + (shared === -1 ? slot : shared);
        mirrored[at++] = isPair ? slot : 0;
      }
    }
    first += markets;
  }
  let lotCount = 0;
  for (at = 0; at < count; at++) lotCount = Math.max(lotCount, (lots[at] ?? 0) + 1);
  return { probabilities, outcomes, weights, lots, lotCount, mirrored };
}

/** Of the summed overconfidence of a calibrated forecaster, taking a lot's tickets to move as one. */
function varianceOf({ probabilities, weights, lots, lotCount }: Sample): number {
  const deviations = new Float64Array(lotCount);
  for (let at = 0; at < lots.length; at++) {
    const lot = lots[at] ?? 0;
    const probability = probabilities[at] ?? 0;
    deviations[lot] = (deviations[lot] ?? 0) + (weights[at] ?? 0) * Math.sqrt(probability * (1 - probability));
  }
  let variance = 0;
  for (let lot = 0; lot < lotCount; lot++) variance += (deviations[lot] ?? 0) ** 2;
  return variance;
}

/**
 * No sample shows an upset that has not happened: thirty forecasts of 99% that all came true would look surely
 * underconfident. So the interval is never narrower than chance would make it for a calibrated forecaster.
 */
function overconfidenceOf(events: WeighedEvent[], sample: Sample): Estimate {
  const score: Score = ({ probability, outcome }) => overconfidence(probability, outcome);
  const estimate = required(estimateOver(events, score), 'overconfidence');
  const { mean, interval } = estimate;
  const margin = (1.96 * Math.sqrt(varianceOf(sample))) / events.length;
  return {
    ...estimate,
    interval: interval && [Math.min(interval[0], mean - margin), Math.max(interval[1], mean + margin)],
  };
}

/** The binned diagrams, which are a scan of the table. */
export function analyseCalibration(db: Source, { settings }: { settings: ScoreSettings }): Analysed<BinnedRow> {
  const selection = select(db, settings);
  const binned = binsByRow(selection);
  return measureRows(db, selectRows(db, settings, selection), (row) =>
    calibrationOf(row.forecasts, binned[row.number]),
  );
}

/** Both reliability diagrams, the Brier decomposition and the ECE noise floor. */
export function analyseReliability(db: Source, { settings }: { settings: ScoreSettings }): Analysed<ReliabilityRow> {
  const lottery = lotteryOf(settings.seed);
  const structureOf = structureReader(db);
  return measureRows(db, selectRows(db, settings), ({ forecasts }, readVectors) => {
    const events = weighEvents(readVectors());
    const sample = sampleOf(events, structureOf);
    const floor = noiseFloor(sample, lottery);
    const excess = overconfidenceOf(events, sample);
    return {
      ...required(calibrationOf(forecasts), 'calibration'),
      ...decomposeBrier(sample.probabilities, sample.outcomes),
      eceFloor: floor.ece,
      eceLimit: floor.eceLimit,
      band: floor.band,
      overconfidence: excess,
      leaning: leaningOf(excess.interval, excess.events, [0, 0]),
    };
  });
}
