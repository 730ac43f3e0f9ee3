import type { Consistency } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { wilsonInterval } from '../../../shared/scoring/calibration.ts';
import { exclusiveConsistency, nestedConsistency } from '../../../shared/scoring/consistency.ts';
import { type Estimate, estimateMean, spanning, UNIT } from '../../../shared/scoring/estimate.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import { type ScoringEvent, wasFinal } from '../table/load.ts';
import type { Source } from '../table/table.ts';
import type { ForecastVector } from '../table/vectors.ts';
import { measureRows, selectRows } from './analyse.ts';
import { countWinners, type Found, structureReader } from './structure.ts';

interface Check {
  share: number;
  /** Of the probabilities; it means something only where they are exclusive. */
  sum: number;
}

/** Markets that went void or were already decided count too: their share belongs in the sum. */
function checkExclusive({ round, whole }: ForecastVector): Check | null {
  const { event, takenAt } = round;
  if (countWinners(event.outcomes) !== 1) return null;
  const wasOut = (slot: number): boolean => event.outcomes[slot] === 0 && wasFinal(event, slot, takenAt);
  const stated = event.outcomes.map((_, slot) => valueAt(whole, slot) ?? (wasOut(slot) ? 0 : Number.NaN));
  const sum = sumOf(stated);
  return Number.isNaN(sum) ? null : { share: exclusiveConsistency(stated), sum };
}

/** How well one round's answer keeps to its event's structure. Null where that cannot be told. */
export function checkForecast(vector: ForecastVector, { structure, chain }: Found): Check | null {
  if (structure === 'exclusive') return checkExclusive(vector);
  const share = nestedConsistency(
    chain.map((slot) => vector.probabilities[slot] ?? Number.NaN).filter((one) => !Number.isNaN(one)),
  );
  return share === null ? null : { share, sum: Number.NaN };
}

/** Events that all passed show no spread, so the interval also spans Wilson's. */
function shareOf(events: { event: ScoringEvent; checks: Check[] }[]): Estimate | null {
  const estimate = estimateMean(
    events.map(({ event, checks }) => ({ cluster: event.cluster, value: meanOf(checks.map(({ share }) => share)) })),
    UNIT,
  );
  return estimate && spanning(estimate, wilsonInterval(estimate.mean * events.length, events.length));
}

export function analyseConsistency(db: Source, { settings }: { settings: ScoreSettings }): Consistency {
  const selection = selectRows(db, settings);
  const structureOf = structureReader(db);
  const measured = measureRows(db, selection, (_, readVectors) => {
    const bound = readVectors().filter(
      ({ round }) => (structureOf(round.event.row).structure ?? 'independent') !== 'independent',
    );
    const events = [...Map.groupBy(bound, ({ round }) => round.event)].flatMap(([event, own]) => {
      const found = structureOf(event.row);
      const checks = own.flatMap((vector) => checkForecast(vector, found) ?? []);
      return checks.length === 0 ? [] : { ...found, event, checks };
    });
    const { exclusive = [], nested = [] } = Object.groupBy(events, ({ structure }) => structure ?? 'independent');
    const sums = exclusive.map(({ checks }) => meanOf(checks.map(({ sum }) => sum)));
    return {
      exclusive: shareOf(exclusive),
      meanSum: sums.length === 0 ? null : meanOf(sums),
      nested: shareOf(nested),
      proposed: events.filter(({ basis }) => basis === 'labels' || basis === 'outcomes').length,
      unchecked: bound.length - events.reduce((total, { checks }) => total + checks.length, 0),
    };
  });
  const events = new Set(selection.rows.flatMap(({ forecasts }) => forecasts.map(({ event }) => event.row)));
  const structures = [...events]
    .map((row) => {
      const { structure, basis } = structureOf(row);
      return { event: row.key, title: row.title, markets: unpackVector(row.outcomes).length, structure, basis };
    })
    .filter(({ markets }) => markets > 1)
    .sort((a, b) => b.markets - a.markets || (a.event < b.event ? -1 : 1));
  return { ...measured, structures };
}
