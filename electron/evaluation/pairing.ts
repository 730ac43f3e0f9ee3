import { brier } from '../../shared/scoring/brier.ts';
import type { ScoringRound } from './load.ts';
import type { Answer } from './rows.ts';

/** One side of a comparison: a row's answers, or null for the market. */
export type Side = Answer[] | null;

/** A round in which both sides answered at least one of the same markets. */
export interface PairedRound {
  round: ScoringRound;
  /** Null for the market. */
  answers: [Answer | null, Answer | null];
  probabilities: [Float64Array, Float64Array];
  /** The markets that both answered. */
  slots: number[];
}

/** Brier scores on one event, averaged over each round's shared markets, then over the shared rounds. */
export interface PairedEvent {
  cluster: string;
  first: number;
  second: number;
  /** The first side's minus the second's. */
  value: number;
}

function pair(round: ScoringRound, answers: PairedRound['answers']): PairedRound[] {
  const [first, second] = [answers[0]?.probabilities ?? round.prices, answers[1]?.probabilities ?? round.prices];
  const slots: number[] = [];
  for (let slot = 0; slot < first.length; slot++) {
    if (Number.isFinite(first[slot]) && Number.isFinite(second[slot])) slots.push(slot);
  }
  return slots.length === 0 ? [] : [{ round, answers, probabilities: [first, second], slots }];
}

/** The market answers wherever its price was fresh. */
export function pairRounds(first: Side, second: Side): PairedRound[] {
  if (first && second) {
    const others = new Map(second.map((answer) => [answer.round, answer]));
    return first.flatMap((answer) => {
      const other = others.get(answer.round);
      return other ? pair(answer.round, [answer, other]) : [];
    });
  }
  return (first ?? second ?? [])
    .filter(({ isComparable }) => isComparable)
    .flatMap((answer) => pair(answer.round, first ? [answer, null] : [null, answer]));
}

function pairEvent(cluster: string, rounds: PairedRound[]): PairedEvent {
  const totals = { first: 0, second: 0, gap: 0 };
  for (const { round, probabilities, slots } of rounds) {
    const sums = { first: 0, second: 0, gap: 0 };
    for (const slot of slots) {
      const outcome = round.event.outcomes[slot] ?? Number.NaN;
      const first = brier(probabilities[0][slot] ?? Number.NaN, outcome);
      const second = brier(probabilities[1][slot] ?? Number.NaN, outcome);
      sums.first += first;
      sums.second += second;
      sums.gap += first - second;
    }
    totals.first += sums.first / slots.length;
    totals.second += sums.second / slots.length;
    totals.gap += sums.gap / slots.length;
  }
  const { length } = rounds;
  return { cluster, first: totals.first / length, second: totals.second / length, value: totals.gap / length };
}

export function pairEvents(rounds: PairedRound[]): PairedEvent[] {
  return [...Map.groupBy(rounds, ({ round }) => round.event)].map(([{ cluster }, own]) => pairEvent(cluster, own));
}
