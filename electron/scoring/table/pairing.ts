import { brier } from '../../../shared/scoring/brier.ts';
import { groupByEvent, type ScoringRound } from './load.ts';
import type { Answer } from './rows.ts';

/** One side of a comparison: a row's answers, or null for the market. */
export type Side = Answer[] | null;

/** A round in which both sides answered at least one of the same markets. */
export interface PairedRound {
  round: ScoringRound;
  /** Null for the market. */
  answers: [Answer | null, Answer | null];
  /** How many markets both answered. */
  shared: number;
  /** Each side's Brier on those markets, and the first's minus the second's. */
  first: number;
  second: number;
  gap: number;
}

/** Brier scores on one event, averaged over each round's shared markets, then over the shared rounds. */
export interface PairedEvent {
  cluster: string;
  first: number;
  second: number;
  /** The first side's minus the second's. */
  value: number;
}

function pair(round: ScoringRound, answers: PairedRound['answers']): PairedRound {
  const firsts = answers[0]?.probabilities ?? round.prices;
  const seconds = answers[1]?.probabilities ?? round.prices;
  const { outcomes } = round.event;
  let shared = 0;
  let first = 0;
  let second = 0;
  let gap = 0;
  for (let slot = 0; slot < firsts.length; slot++) {
    const outcome = outcomes[slot] ?? Number.NaN;
    const own = brier(firsts[slot] ?? Number.NaN, outcome);
    const other = brier(seconds[slot] ?? Number.NaN, outcome);
    if (Number.isNaN(own - other)) continue;
    shared += 1;
    first += own;
    second += other;
    gap += own - other;
  }
  return { round, answers, shared, first: first / shared, second: second / shared, gap: gap / shared };
}

/** What one side said of each market. */
export function saidBy({ round, answers }: PairedRound, side: 0 | 1): Float64Array {
  return answers[side]?.probabilities ?? round.prices;
}

/** The market answers wherever its price was fresh. */
export function pairRounds(first: Side, second: Side): PairedRound[] {
  const others = new Map<ScoringRound, Answer>();
  if (first && second) for (const answer of second) others.set(answer.round, answer);
  const rounds: PairedRound[] = [];
  for (const answer of first ?? second ?? []) {
    const other = others.get(answer.round) ?? null;
    if (first && second ? !other : !answer.isComparable) continue;
    const paired = pair(answer.round, first ? [answer, other] : [null, answer]);
    if (paired.shared > 0) rounds.push(paired);
  }
  return rounds;
}

function pairEvent(cluster: string, rounds: PairedRound[]): PairedEvent {
  const totals = { first: 0, second: 0, gap: 0 };
  for (const { first, second, gap } of rounds) {
    totals.first += first;
    totals.second += second;
    totals.gap += gap;
  }
  const { length } = rounds;
  return { cluster, first: totals.first / length, second: totals.second / length, value: totals.gap / length };
}

export function pairEvents(rounds: PairedRound[]): PairedEvent[] {
  return groupByEvent(rounds).map(([{ cluster }, own]) => pairEvent(cluster, own));
}
