import { type Clustered, type Estimate, estimateMean, type Resample } from '../../shared/scoring/bootstrap.ts';
import { brier } from '../../shared/scoring/brier.ts';
import type { ScoringEvent, ScoringRound } from '../evaluation/load.ts';
import type { Answer } from '../evaluation/rows.ts';

/** One probability that counts. */
export interface Stated {
  round: ScoringRound;
  slot: number;
  probability: number;
  outcome: number;
  /** NaN where there was none, or it was stale. */
  price: number;
}

export function statedIn({ round, probabilities, isComparable }: Answer): Stated[] {
  const stated: Stated[] = [];
  for (const [slot, probability] of probabilities.entries()) {
    if (Number.isNaN(probability)) continue;
    const price = (isComparable ? round.prices[slot] : undefined) ?? Number.NaN;
    stated.push({ round, slot, probability, outcome: round.event.outcomes[slot] ?? Number.NaN, price });
  }
  return stated;
}

export function isPriced({ price }: Stated): boolean {
  return !Number.isNaN(price);
}

/** An event's probabilities, with weights that sum to 1: equal among its rounds, then among each round's markets. */
export interface WeighedEvent extends Clustered {
  event: ScoringEvent;
  stated: (Stated & { weight: number })[];
}

export function weighEvents(answers: Answer[], keep: (stated: Stated) => boolean = () => true): WeighedEvent[] {
  return [...Map.groupBy(answers, ({ round }) => round.event)].flatMap(([event, own]) => {
    const rounds = own.map((answer) => statedIn(answer).filter(keep)).filter((round) => round.length > 0);
    const stated = rounds.flatMap((round) =>
      round.map((one) => Object.assign(one, { weight: 1 / (round.length * rounds.length) })),
    );
    return stated.length === 0 ? [] : { event, cluster: event.cluster, stated };
  });
}

export type Score = (stated: Stated) => number;

export const ownBrier: Score = ({ probability, outcome }) => brier(probability, outcome);
export const marketBrier: Score = ({ price, outcome }) => brier(price, outcome);

export function scoreOn({ stated }: WeighedEvent, score: Score): number {
  return stated.reduce((total, one) => total + one.weight * score(one), 0);
}

export function meanOver(events: WeighedEvent[], score: Score): number {
  return events.reduce((total, event) => total + scoreOn(event, score), 0) / events.length;
}

export function estimateOver(events: WeighedEvent[], score: Score, resample: Resample): Estimate | null {
  return estimateMean(
    events.map((event) => ({ cluster: event.cluster, value: scoreOn(event, score) })),
    resample,
  );
}
