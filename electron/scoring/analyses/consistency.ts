import type { Consistency } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { type Estimate, estimateMean, type Resample } from '../../../shared/scoring/bootstrap.ts';
import { wilsonInterval } from '../../../shared/scoring/calibration.ts';
import { exclusiveConsistency, nestedConsistency } from '../../../shared/scoring/consistency.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import { wasFinal } from '../table/candidates.ts';
import type { Source } from '../table/kept.ts';
import { countMissing, type ScoringEvent } from '../table/load.ts';
import type { Answer } from '../table/rows.ts';
import { measureRows, selectRows } from './analyse.ts';
import { countWinners, type Found, structureReader } from './structure.ts';

interface Check {
  share: number;
  /** Of the probabilities; it means something only where they are exclusive. */
  sum: number;
}

/** What was said of every market, those that went void or were already decided too: their share belongs in the sum. */
function wholeAnswer(db: Reader, { round, forecast, probabilities }: Answer): Float64Array {
  if (countMissing(probabilities) === 0) return probabilities;
  const stored = db.get<{ probabilities: Buffer }>('SELECT probabilities FROM forecasts WHERE seq = ?', forecast);
  const whole = stored ? unpackVector(stored.probabilities) : round.prices;
  // A row that is worked out from other forecasts has no fuller record.
  const isSame = probabilities.every((probability, slot) => Number.isNaN(probability) || probability === whole[slot]);
  return isSame ? whole : probabilities;
}

function checkExclusive(db: Reader, answer: Answer): Check | null {
  const { event, takenAt } = answer.round;
  if (countWinners(event.outcomes) !== 1) return null;
  const whole = wholeAnswer(db, answer);
  const wasOut = (slot: number): boolean => event.outcomes[slot] === 0 && wasFinal(event, slot, takenAt);
  const isWhole = whole.length === event.outcomes.length && countMissing(whole) === 0;
  const stated = isWhole
    ? whole
    : event.outcomes.map((_, slot) => valueAt(whole, slot) ?? (wasOut(slot) ? 0 : Number.NaN));
  const sum = sumOf(stated);
  return Number.isNaN(sum) ? null : { share: exclusiveConsistency(stated), sum };
}

/** How well one round's answer keeps to its event's structure. Null where that cannot be told. */
export function checkAnswer(db: Reader, answer: Answer, { structure, chain }: Found): Check | null {
  if (structure === 'exclusive') return checkExclusive(db, answer);
  const share = nestedConsistency(
    chain.map((slot) => answer.probabilities[slot] ?? Number.NaN).filter((one) => !Number.isNaN(one)),
  );
  return share === null ? null : { share, sum: Number.NaN };
}

interface CheckedEvent extends Found {
  event: ScoringEvent;
  checks: Check[];
}

/** A bootstrap of events that all passed has no width, so the interval also spans Wilson's. */
function shareOf(events: CheckedEvent[], resample: Resample): Estimate | null {
  const estimate = estimateMean(
    events.map(({ event, checks }) => ({ cluster: event.cluster, value: meanOf(checks.map(({ share }) => share)) })),
    resample,
  );
  if (!estimate?.interval) return estimate;
  const { mean, interval } = estimate;
  const [low, high] = wilsonInterval(mean * events.length, events.length);
  return { ...estimate, interval: [Math.min(low, interval[0]), Math.max(high, interval[1])] };
}

export function analyseConsistency(db: Source, { settings }: { settings: ScoreSettings }): Consistency {
  const selection = selectRows(db, settings);
  const structureOf = structureReader(db);
  const measured = measureRows(db, selection, ({ answers }, resample) => {
    const bound = answers.filter(
      ({ round }) => (structureOf(round.event.row).structure ?? 'independent') !== 'independent',
    );
    const events = [...Map.groupBy(bound, ({ round }) => round.event)].flatMap(([event, own]) => {
      const found = structureOf(event.row);
      const checks = own.flatMap((answer) => checkAnswer(db, answer, found) ?? []);
      return checks.length === 0 ? [] : { ...found, event, checks };
    });
    const { exclusive = [], nested = [] } = Object.groupBy(events, ({ structure }) => structure ?? 'independent');
    const sums = exclusive.map(({ checks }) => meanOf(checks.map(({ sum }) => sum)));
    return {
      exclusive: shareOf(exclusive, resample),
      meanSum: sums.length === 0 ? null : meanOf(sums),
      nested: shareOf(nested, resample),
      proposed: events.filter(({ basis }) => basis === 'labels' || basis === 'outcomes').length,
      unchecked: bound.length - events.reduce((total, { checks }) => total + checks.length, 0),
    };
  });
  const events = new Set(selection.rows.flatMap(({ answers }) => answers.map(({ round }) => round.event)));
  const structures = [...events]
    .filter(({ outcomes }) => outcomes.length > 1)
    .map(({ row, outcomes }) => {
      const { structure, basis } = structureOf(row);
      return { event: row.key, title: row.title, markets: outcomes.length, structure, basis };
    });
  return {
    ...measured,
    structures: structures.sort((a, b) => b.markets - a.markets || (a.event < b.event ? -1 : 1)),
  };
}
