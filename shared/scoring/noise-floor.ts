import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { DRAWS, type Interval, quantile } from './bootstrap.ts';
import { addToBins, ece, emptyBins } from './ece.ts';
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
const MOST_OUTCOMES = 2e7;

/** Every whole percent between the least and the greatest level, and those two. */
function gridOver(levels: number[]): number[] {
  const [first = 0, last = 0] = [levels[0], levels.at(-1)];
  const percents = Array.from({ length: 101 }, (_, percent) => (percent * LEVELS) / 100);
  return [...new Set([first, ...percents.filter((level) => level > first && level < last), last])];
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

  for (let draw = 0; draw < draws; draw++) {
    for (let lot = 0; lot < lots.length; lot++) lots[lot] = uniformFloat64(generator);
    const bins = emptyBins();
    const shares = byLevel.map(([level, own]) => {
      let hits = 0;
      for (const { probability, lot, isMirrored } of own) {
        const drawn = lots[lot] ?? 0;
        const outcome = (isMirrored ? drawn >= 1 - probability : drawn < probability) ? 1 : 0;
        addToBins(bins, probability, outcome);
        hits += outcome;
      }
      return { from: level, to: level, value: hits / own.length, weight: own.length };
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
