import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { required } from '../../shared/model/errors.ts';

/** Draws from one seeded stream, so that a seed fixes a whole simulation. */
export interface Random {
  uniform(): number;
  normal(): number;
  pick<Item>(items: readonly Item[]): Item;
}

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // The first draws of a small seed are far from uniform.
  generator.jump();
  const uniform = (): number => uniformFloat64(generator);
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick: (items) => required(items[Math.floor(uniform() * items.length)], 'item'),
  };
}

export type Structure = 'exclusive' | 'nested' | 'independent';

interface SimulatedEvent {
  /** For each round, the true probability of each market given all that can be known by then. */
  truths: number[][];
  outcomes: boolean[];
}

/** How a forecaster departs from the truth, in log-odds. */
export interface Temperament {
  noise: number;
  /** Above 1 is overconfident, below 1 is timid. */
  boldness: number;
}

const logistic = (x: number): number => 1 / (1 + Math.exp(-x));

/**
 * Draws which of several states holds, then lets each round see one more noisy signal of it. The truths are the exact
 * posteriors, so they are calibrated by construction and sharpen toward the close.
 */
function revealState(random: Random, states: number, rounds: number): { state: number; posteriors: number[][] } {
  const SIGNAL = 0.45;
  const logWeights = Array.from({ length: states }, () => random.normal() * 0.9);
  const normalised = (): number[] => {
    const weights = logWeights.map(Math.exp);
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => weight / total);
  };
  let rest = random.uniform();
  const drawn = normalised().findIndex((share) => (rest -= share) < 0);
  const state = drawn === -1 ? states - 1 : drawn;
  const posteriors = Array.from({ length: rounds }, () => {
    logWeights.forEach((weight, index) => {
      logWeights[index] = weight + SIGNAL * (random.normal() + (index === state ? SIGNAL : 0));
    });
    return normalised();
  });
  return { state, posteriors };
}

export function simulateEvent(random: Random, structure: Structure, markets: number, rounds: number): SimulatedEvent {
  const indexes = Array.from({ length: markets }, (_, index) => index);
  if (structure === 'independent') {
    const parts = indexes.map(() => simulateEvent(random, 'nested', 1, rounds));
    return {
      truths: Array.from({ length: rounds }, (_, round) => parts.flatMap(({ truths }) => truths[round] ?? [])),
      outcomes: parts.flatMap(({ outcomes }) => outcomes),
    };
  }
  if (structure === 'exclusive') {
    const { state, posteriors } = revealState(random, markets, rounds);
    return { truths: posteriors, outcomes: indexes.map((index) => index === state) };
  }
  const { state, posteriors } = revealState(random, markets + 1, rounds);
  const upTo = (shares: number[], last: number): number =>
    shares.slice(0, last + 1).reduce((sum, share) => sum + share);
  return {
    truths: posteriors.map((shares) => indexes.map((index) => upTo(shares, index))),
    outcomes: indexes.map((index) => state <= index),
  };
}

/** What a forecaster of this temperament says, to a tenth of a point. Part of its error runs through the whole event. */
export function simulateBelief(
  random: Pick<Random, 'normal'>,
  structure: Structure,
  truth: number[],
  temperament: Temperament,
): number[] {
  const shared = random.normal();
  const beliefs = truth.map((probability) => {
    const error = structure === 'nested' ? shared : random.normal();
    return logistic(temperament.boldness * (Math.log(probability / (1 - probability)) + temperament.noise * error));
  });
  const total = structure === 'exclusive' ? beliefs.reduce((sum, belief) => sum + belief) : 1;
  return beliefs.map((belief) => Math.min(999, Math.max(1, Math.round((belief / total) * 1000))) / 1000);
}
