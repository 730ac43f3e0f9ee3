import { DRAWS, percentileInterval } from './bootstrap.ts';
import { binOf, ece, emptyBins } from './ece.ts';
import { type Interval, quantile } from './estimate.ts';
import { poolViolators, predictIsotonic } from './isotonic.ts';
import { type Lottery, runsOf, type Tickets, winsByCell } from './lottery.ts';
import { meanOf } from './mean.ts';

export interface NoiseFloor {
  /** The mean ECE, from 0 to 0.5. */
  ece: number;
  /** The ECE that is passed one time in twenty. */
  eceLimit: number;
  /** Where the isotonic fit falls 95% of the time, point by point. */
  band: { probability: number; interval: Interval }[];
  draws: number;
}

/** The band is fitted to tenths of a point, which bounds the work however many probabilities differ. */
const LEVELS = 1000;
const FEWEST_DRAWS = 200;
const MOST_OUTCOMES = 5e6;

/** Every whole percent between the least and the greatest level, and those two. */
function gridOver(levels: number[]): number[] {
  const [first = 0, last = 0] = [levels[0], levels.at(-1)];
  const percents = Array.from({ length: 101 }, (_, percent) => (percent * LEVELS) / 100);
  return [...new Set([first, ...percents.filter((level) => level > first && level < last), last])];
}

/** A level at the edge of a bin has tickets on both sides of it. So each level has two cells, and bins take turns. */
const CELLS = 2 * (LEVELS + 1);

/**
 * What a perfectly calibrated forecaster would show with these same probabilities, found by drawing outcomes from them.
 * 100 evenly spread probabilities give an ECE of about 0.10, and 10,000 about 0.01.
 */
export function noiseFloor(tickets: Tickets, lottery: Lottery): NoiseFloor {
  const { probabilities, lots, lotCount } = tickets;
  const draws = Math.max(FEWEST_DRAWS, Math.min(DRAWS, Math.floor(MOST_OUTCOMES / lots.length)));
  const cells = new Int32Array(lots.length);
  const weights = new Int32Array(LEVELS + 1);
  const binOfCell = new Uint8Array(CELLS);
  const bins = emptyBins();
  for (let at = 0; at < lots.length; at++) {
    const probability = probabilities[at] ?? 0;
    const level = Math.round(probability * LEVELS);
    const bin = binOf(probability);
    const cell = 2 * level + (bin & 1);
    cells[at] = cell;
    binOfCell[cell] = bin;
    weights[level] = (weights[level] ?? 0) + 1;
    bins.counts[bin] = (bins.counts[bin] ?? 0) + 1;
    bins.stated[bin] = (bins.stated[bin] ?? 0) + probability;
  }
  const levels = Array.from(weights, (weight, level) => ({ level, weight })).filter(({ weight }) => weight > 0);

  const runs = runsOf(tickets, cells, CELLS);
  const numbers = lottery(draws * lotCount);
  const grid = gridOver(levels.map(({ level }) => level)).map((level) => ({ level, fits: new Float64Array(draws) }));
  const errors = new Float64Array(draws);
  for (let draw = 0; draw < draws; draw++) {
    const wins = winsByCell(runs, numbers.subarray(draw * lotCount, (draw + 1) * lotCount));
    const observed = bins.observed.fill(0);
    for (let cell = 0; cell < CELLS; cell++) {
      const bin = binOfCell[cell] ?? 0;
      observed[bin] = (observed[bin] ?? 0) + (wins[cell] ?? 0);
    }
    errors[draw] = ece(bins);
    const steps = poolViolators(
      levels.map(({ level, weight }) => {
        const hits = (wins[2 * level] ?? 0) + (wins[2 * level + 1] ?? 0);
        return { from: level, to: level, value: hits / weight, weight };
      }),
    );
    for (const { level, fits } of grid) fits[draw] = predictIsotonic(steps, level);
  }
  return {
    ece: meanOf(errors),
    eceLimit: quantile(errors, 0.95),
    band: grid.map(({ level, fits }) => ({ probability: level / LEVELS, interval: percentileInterval(fits) })),
    draws,
  };
}
