import { brier } from '../../../shared/scoring/brier.ts';
import type { Clustered, Estimate, Interval } from '../../../shared/scoring/estimate.ts';
import { estimateMean } from '../../../shared/scoring/estimate.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { countMissing, type ScoringEvent, type ScoringRound } from '../table/load.ts';
import type { ForecastVector } from '../table/vectors.ts';

/** One probability that counts. */
export interface Stated {
  round: ScoringRound;
  slot: number;
  probability: number;
  outcome: number;
  /** NaN where there was none, or it was stale. */
  price: number;
}

/** Analyses visit millions of probabilities, so one object is moved along them. Whoever is handed it must not keep it. */
function cursorOn({ round }: ForecastVector): Stated {
  return { round, slot: 0, probability: Number.NaN, outcome: Number.NaN, price: Number.NaN };
}

function moveTo(stated: Stated, { round, probabilities, isComparable }: ForecastVector, slot: number): Stated {
  stated.slot = slot;
  stated.probability = probabilities[slot] ?? Number.NaN;
  stated.outcome = round.event.outcomes[slot] ?? Number.NaN;
  stated.price = isComparable ? (round.prices[slot] ?? Number.NaN) : Number.NaN;
  return stated;
}

type Keep = (stated: Stated) => boolean;

/** Null where every slot is kept, as in most answers. */
function slotsOf(vector: ForecastVector, keep: Keep | undefined): number[] | null {
  const { probabilities, isComparable, round } = vector;
  const keepsAll = !keep || (keep === isPriced && isComparable && round.unpriced === 0);
  if (keepsAll && countMissing(probabilities) === 0) return null;
  const stated = cursorOn(vector);
  let slots: number[] | null = null;
  for (let slot = 0; slot < probabilities.length; slot++) {
    if (!Number.isNaN(probabilities[slot]) && (!keep || keep(moveTo(stated, vector, slot)))) slots?.push(slot);
    else slots ??= [...Array(slot).keys()];
  }
  return slots;
}

/** An object for each probability, for a list that is shown. */
export function statedIn(vector: ForecastVector): Stated[] {
  const slots = slotsOf(vector, undefined) ?? [...vector.probabilities.keys()];
  return slots.map((slot) => moveTo(cursorOn(vector), vector, slot));
}

export function isPriced({ price }: Stated): boolean {
  return !Number.isNaN(price);
}

interface KeptRound {
  vector: ForecastVector;
  /** Null for all of them. */
  slots: number[] | null;
  count: number;
}

/** An event's probabilities, with weights that sum to 1: equal among its rounds, then among each round's markets. */
export interface WeighedEvent extends Clustered {
  event: ScoringEvent;
  rounds: KeptRound[];
}

export function weighEvents(vectors: ForecastVector[], keep?: Keep): WeighedEvent[] {
  const events = new Map<ScoringEvent, WeighedEvent>();
  for (const vector of vectors) {
    const slots = slotsOf(vector, keep);
    const count = (slots ?? vector.probabilities).length;
    if (count === 0) continue;
    const { event } = vector.round;
    const earlier = events.get(event);
    if (earlier) earlier.rounds.push({ vector, slots, count });
    else events.set(event, { event, cluster: event.cluster, rounds: [{ vector, slots, count }] });
  }
  return [...events.values()];
}

export function countStated(events: WeighedEvent[]): number {
  let total = 0;
  for (const { rounds } of events) for (const { count } of rounds) total += count;
  return total;
}

export function eachStated({ rounds }: WeighedEvent, visit: (stated: Stated, weight: number) => void): void {
  for (const { vector, slots, count } of rounds) {
    const stated = cursorOn(vector);
    const weight = 1 / (count * rounds.length);
    for (let at = 0; at < count; at++) visit(moveTo(stated, vector, slots ? (slots[at] ?? 0) : at), weight);
  }
}

export type Score = (stated: Stated) => number;

export const ownBrier: Score = ({ probability, outcome }) => brier(probability, outcome);

function scoreOn(event: WeighedEvent, score: Score): number {
  let total = 0;
  eachStated(event, (stated, weight) => (total += weight * score(stated)));
  return total;
}

export function meanOver(events: WeighedEvent[], score: Score): number {
  return meanOf(events.map((event) => scoreOn(event, score)));
}

export function estimateOver(events: WeighedEvent[], score: Score, range?: Interval): Estimate | null {
  return estimateMean(
    events.map((event) => ({ cluster: event.cluster, value: scoreOn(event, score) })),
    range,
  );
}
