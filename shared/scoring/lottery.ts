import { generatorOf } from './bootstrap.ts';

/** Probabilities, each with the random number that decides its made-up outcome. Those that share one move together. */
export interface Tickets {
  probabilities: Float64Array;
  /** From 0 up. Tickets of one lot and of like probability are drawn fastest when they stand together. */
  lots: Int32Array;
  /** One more than the greatest lot. */
  lotCount: number;
  /** 1 where it wins on high numbers, as the second of two rivals does. */
  mirrored: Uint8Array;
}

/** Gives the first numbers of a seed's stream, spread evenly over the signed 32-bit integers. */
export type Lottery = (count: number) => Int32Array;

/** Every row is drawn from the start of the same stream, so its numbers are made once. */
export function lotteryOf(seed: number): Lottery {
  const generator = generatorOf(seed);
  let numbers = new Int32Array(0);
  return (count) => {
    if (count <= numbers.length) return numbers;
    const longer = new Int32Array(count);
    longer.set(numbers);
    for (let at = numbers.length; at < count; at++) longer[at] = generator.next() ^ 0x8000_0000;
    return (numbers = longer);
  };
}

/** As many as a run has numbers in `calm`, so that one index finds it in both lists. */
const LONGEST_RUN = 3;
const [LEAST, GREATEST] = [-(2 ** 31), 2 ** 31 - 1];

/**
 * Most tickets have a likely outcome and keep it in most draws. So tickets go in runs of one lot, a draw looks only at
 * the runs whose number is far enough from the middle to upset one, and it counts the changes from the likely outcomes.
 */
export interface Runs {
  /** For each run: its lot, and the least and the greatest number that upset nothing. */
  calm: Int32Array;
  /** For each place in each run: the greatest number that is under its ticket's mark, and its ticket's counter. */
  places: Int32Array;
  /** Each cell has two counters of numbers under the mark: for plain tickets and mirrored ones. */
  likely: Int32Array;
  /** For each cell, how many mirrored tickets it has. */
  mirrored: Int32Array;
  /** Room for the runs that one draw upsets. */
  upset: Int32Array;
}

/** Sorts the tickets into runs. `cells` says in which of `count` cells each ticket's wins are counted. */
export function runsOf({ probabilities, lots, mirrored }: Tickets, cells: Int32Array, count: number): Runs {
  const calm = new Int32Array(3 * lots.length);
  const places = new Int32Array(2 * LONGEST_RUN * lots.length);
  const totals = { likely: new Int32Array(2 * count), mirrored: new Int32Array(count) };
  let run = -1;
  let place = LONGEST_RUN;
  for (let at = 0; at < lots.length; at++) {
    const cell = cells[at] ?? 0;
    const isMirrored = mirrored[at] ?? 0;
    const counter = 2 * cell + isMirrored;
    const probability = probabilities[at] ?? 0;
    const under = Math.ceil((isMirrored ? 1 - probability : probability) * 2 ** 32) - 1 + LEAST;
    totals.mirrored[cell] = (totals.mirrored[cell] ?? 0) + isMirrored;
    if (under >= 0) totals.likely[counter] = (totals.likely[counter] ?? 0) + 1;
    if (under < LEAST) continue;
    if (place === LONGEST_RUN || calm[3 * run] !== lots[at]) {
      run += 1;
      place = 0;
      calm[3 * run] = lots[at] ?? 0;
      calm[3 * run + 1] = LEAST;
      calm[3 * run + 2] = GREATEST;
      // An empty place holds a ticket that no number upsets.
      for (let empty = 0; empty < LONGEST_RUN; empty++) places[2 * (run * LONGEST_RUN + empty)] = GREATEST;
    }
    if (under < 0) calm[3 * run + 1] = Math.max(calm[3 * run + 1] ?? 0, under + 1);
    else calm[3 * run + 2] = Math.min(calm[3 * run + 2] ?? 0, under);
    places[2 * (run * LONGEST_RUN + place)] = under;
    places[2 * (run * LONGEST_RUN + place++) + 1] = counter;
  }
  return { ...totals, calm: calm.subarray(0, 3 * (run + 1)), places, upset: new Int32Array(run + 2) };
}

/** Neither this loop nor the next has a branch, since no processor can predict a random outcome. */
function findUpsets(calm: Int32Array, numbers: Int32Array, upset: Int32Array): number {
  let count = 0;
  for (let at = 0; at < calm.length; at += 3) {
    const number = numbers[calm[at] ?? 0] ?? 0;
    upset[count] = at;
    count += Number(number < (calm[at + 1] ?? 0)) | Number(number > (calm[at + 2] ?? 0));
  }
  return count;
}

function countUpsets({ calm, places, upset }: Runs, count: number, numbers: Int32Array, counters: Int32Array): void {
  for (let at = 0; at < count; at++) {
    const run = upset[at] ?? 0;
    const number = numbers[calm[run] ?? 0] ?? 0;
    for (let place = 2 * run, end = place + 2 * LONGEST_RUN; place < end; place += 2) {
      const under = places[place] ?? 0;
      const counter = places[place + 1] ?? 0;
      counters[counter] = (counters[counter] ?? 0) + Number(number <= under) - Number(under >= 0);
    }
  }
}

/** How many tickets win in each cell, given a number for each lot. */
export function winsByCell(runs: Runs, numbers: Int32Array): Int32Array {
  const counters = runs.likely.slice();
  countUpsets(runs, findUpsets(runs.calm, numbers, runs.upset), numbers, counters);
  const wins = runs.mirrored.slice();
  for (let cell = 0; cell < wins.length; cell++) {
    wins[cell] = (wins[cell] ?? 0) + (counters[2 * cell] ?? 0) - (counters[2 * cell + 1] ?? 0);
  }
  return wins;
}
