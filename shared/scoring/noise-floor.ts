import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { DRAWS, type Interval, quantile } from './bootstrap.ts';
import { addToBins, binOf, ece, emptyBins } from './ece.ts';
import { poolViolators, predictIsotonic } from './isotonic.ts';

/** A probability, and the random number that decides its made-up outcome. Those that share a number move together. */
export interface Ticket {
  probability: number;
  /** From 0 up. */
  lot: number;
  /** It wins on high numbers, as the second of two rivals does. */
  isMirrored?: boolean;
}

export interface NoiseFloor {
  /** The mean ECE, from 0 to 0.5. */
  ece: number;
  /** The ECE that is passed one time in twenty. */
  eceLimit: number;
  /** Where the isotonic fit falls 95% of the time, point by point. */
  band: { probability: number; interval: Interval }[];
  draws: number;
}

const LEVELS = 1000;
const FEWEST_DRAWS = 200;
const MOST_OUTCOMES = 5e6;

/** Every whole percent between the least and the greatest level, and those two. */
function gridOver(levels: number[]): number[] {
  const [first = 0, last = 0] = [levels[0], levels.at(-1)];
  const percents = Array.from({ length: 101 }, (_, percent) => (percent * LEVELS) / 100);
  return [...new Set([first, ...percents.filter((level) => level > first && level < last), last])];
}

/** For each ticket its lot, then the numbers from which and up to which it wins. They are read millions of times. */
function flatten(tickets: Ticket[]): Float64Array {
  const flat = new Float64Array(3 * tickets.length);
  let at = 0;
  for (const { lot, probability, isMirrored } of tickets) {
    flat[at++] = lot;
    flat[at++] = isMirrored ? 1 - probability : 0;
    flat[at++] = isMirrored ? 1 : probability;
  }
  return flat;
}

function drawLots(lots: Float64Array, generator: ReturnType<typeof xoroshiro128plus>): void {
  for (let lot = 0; lot < lots.length; lot++) lots[lot] = (generator.next() >>> 0) / 2 ** 32;
}

/** Without a branch, since no processor can predict a random outcome. */
function countWins(tickets: Float64Array, lots: Float64Array): number {
  let wins = 0;
  for (let at = 0; at < tickets.length; at += 3) {
    const drawn = lots[(tickets[at] ?? 0) | 0] ?? 0;
    wins += Number(drawn >= (tickets[at + 1] ?? 0)) & Number(drawn < (tickets[at + 2] ?? 0));
  }
  return wins;
}

/**
 * What a perfectly calibrated forecaster would show with these same probabilities, found by drawing outcomes from them.
 * 100 evenly spread probabilities give an ECE of about 0.10, and 10,000 about 0.01.
 */
export function noiseFloor(tickets: Ticket[], seed: number): NoiseFloor {
  const generator = xoroshiro128plus(seed);
  // The first draws of a small seed are far from uniform.
  generator.jump();
  const draws = Math.max(FEWEST_DRAWS, Math.min(DRAWS, Math.floor(MOST_OUTCOMES / tickets.length)));
  const lots = new Float64Array(tickets.reduce((most, { lot }) => Math.max(most, lot + 1), 0));
  // The band is fitted to tenths of a point, which bounds the work however many probabilities differ.
  const byLevel = [...Map.groupBy(tickets, ({ probability }) => Math.round(probability * LEVELS))].sort(
    ([a], [b]) => a - b,
  );
  const grid = gridOver(byLevel.map(([level]) => level)).map((level) => ({ level, fits: new Float64Array(draws) }));
  const errors = new Float64Array(draws);

  const bins = emptyBins();
  for (const [, own] of byLevel) for (const { probability } of own) addToBins(bins, probability, 0);
  // A level at the edge of a bin has tickets on both sides of it.
  const levels = byLevel.map(([level, own]) => ({
    level,
    weight: own.length,
    parts: [...Map.groupBy(own, ({ probability }) => binOf(probability))].map(([bin, some]) => ({
      bin,
      tickets: flatten(some),
    })),
  }));

  for (let draw = 0; draw < draws; draw++) {
    drawLots(lots, generator);
    const observed = bins.observed.fill(0);
    const shares = levels.map(({ level, weight, parts }) => {
      let hits = 0;
      for (const part of parts) {
        const wins = countWins(part.tickets, lots);
        observed[part.bin] = (observed[part.bin] ?? 0) + wins;
        hits += wins;
      }
      return { from: level, to: level, value: hits / weight, weight };
    });
    errors[draw] = ece(bins);
    const steps = poolViolators(shares);
    for (const { level, fits } of grid) fits[draw] = predictIsotonic(steps, level);
  }
  return {
    ece: errors.reduce((total, error) => total + error) / draws,
    eceLimit: quantile(errors, 0.95),
    band: grid.map(({ level, fits }) => ({
      probability: level / LEVELS,
      interval: [quantile(fits, 0.025), quantile(fits, 0.975)],
    })),
    draws,
  };
}
