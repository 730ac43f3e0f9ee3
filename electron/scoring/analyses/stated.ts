import { required } from '../../../shared/model/errors.ts';
import { type Clustered, type Estimate, estimateMean, type Resample } from '../../../shared/scoring/bootstrap.ts';
import { brier } from '../../../shared/scoring/brier.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { type EventScorer, scoresByEvent } from '../table/event-scores.ts';
import { countMissing, type ScoringEvent, type ScoringRound } from '../table/load.ts';
import type { Answer } from '../table/rows.ts';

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
function cursorOn({ round }: Answer): Stated {
  return { round, slot: 0, probability: Number.NaN, outcome: Number.NaN, price: Number.NaN };
}

function moveTo(stated: Stated, { round, probabilities, isComparable }: Answer, slot: number): Stated {
  stated.slot = slot;
  stated.probability = probabilities[slot] ?? Number.NaN;
  stated.outcome = round.event.outcomes[slot] ?? Number.NaN;
  stated.price = isComparable ? (round.prices[slot] ?? Number.NaN) : Number.NaN;
  return stated;
}

type Keep = (stated: Stated) => boolean;

/** Null where every slot is kept, as in most answers. */
function slotsOf(answer: Answer, keep: Keep | undefined): number[] | null {
  const { probabilities, isComparable, round } = answer;
  const keepsAll = !keep || (keep === isPriced && isComparable && round.unpriced === 0);
  if (keepsAll && countMissing(probabilities) === 0) return null;
  const stated = cursorOn(answer);
  let slots: number[] | null = null;
  for (let slot = 0; slot < probabilities.length; slot++) {
    if (!Number.isNaN(probabilities[slot]) && (!keep || keep(moveTo(stated, answer, slot)))) slots?.push(slot);
    else slots ??= [...Array(slot).keys()];
  }
  return slots;
}

/** An object for each probability, for a list that is shown. */
export function statedIn(answer: Answer): Stated[] {
  const slots = slotsOf(answer, undefined) ?? [...answer.probabilities.keys()];
  return slots.map((slot) => moveTo(cursorOn(answer), answer, slot));
}

export function isPriced({ price }: Stated): boolean {
  return !Number.isNaN(price);
}

interface KeptRound {
  answer: Answer;
  /** Null for all of them. */
  slots: number[] | null;
  count: number;
}

/** An event's probabilities, with weights that sum to 1: equal among its rounds, then among each round's markets. */
export interface WeighedEvent extends Clustered {
  event: ScoringEvent;
  rounds: KeptRound[];
}

export function weighEvents(answers: Answer[], keep?: Keep): WeighedEvent[] {
  const events = new Map<ScoringEvent, WeighedEvent>();
  for (const answer of answers) {
    const slots = slotsOf(answer, keep);
    const count = (slots ?? answer.probabilities).length;
    if (count === 0) continue;
    const { event } = answer.round;
    const earlier = events.get(event);
    if (earlier) earlier.rounds.push({ answer, slots, count });
    else events.set(event, { event, cluster: event.cluster, rounds: [{ answer, slots, count }] });
  }
  return [...events.values()];
}

export function countStated(events: WeighedEvent[]): number {
  let total = 0;
  for (const { rounds } of events) for (const { count } of rounds) total += count;
  return total;
}

export function eachStated({ rounds }: WeighedEvent, visit: (stated: Stated, weight: number) => void): void {
  for (const { answer, slots, count } of rounds) {
    const stated = cursorOn(answer);
    const weight = 1 / (count * rounds.length);
    for (let at = 0; at < count; at++) visit(moveTo(stated, answer, slots ? (slots[at] ?? 0) : at), weight);
  }
}

export type Score = (stated: Stated) => number;

export const ownBrier: Score = ({ probability, outcome }) => brier(probability, outcome);

function scoreOn({ rounds }: WeighedEvent, score: Score): number {
  let total = 0;
  for (const { answer, slots, count } of rounds) {
    const stated = cursorOn(answer);
    const weight = 1 / (count * rounds.length);
    for (let at = 0; at < count; at++) total += weight * score(moveTo(stated, answer, slots ? (slots[at] ?? 0) : at));
  }
  return total;
}

export function meanOver(events: WeighedEvent[], score: Score): number {
  return meanOf(events.map((event) => scoreOn(event, score)));
}

export function estimateOver(events: WeighedEvent[], score: Score, resample: Resample): Estimate | null {
  return estimateMean(
    events.map((event) => ({ cluster: event.cluster, value: scoreOn(event, score) })),
    resample,
  );
}

/** The leaderboard's Brier, over at least one answer. */
export function estimateBrier(answers: Answer[], score: EventScorer, resample: Resample): Estimate {
  const events = scoresByEvent(answers, score).map(({ cluster, brier: value }) => ({ cluster, value }));
  return required(estimateMean(events, resample), 'Brier');
}
