import { decideGate } from '../../electron/forecasting/experiments/gate.ts';
import { type Random, seededRandom } from '../../electron/demo/world.ts';
import { brier, gapDeviation } from '../../shared/scoring/brier.ts';
import { ASSUMED, smallestGap } from '../../shared/scoring/smallest-gap.ts';
import { testGap } from '../../shared/scoring/verdict.ts';
import { believe, NOISE } from './placebo-world.ts';

/** One question's chance, and what the candidate and the baseline say of it. */
type World = (random: Random) => [chance: number, candidate: number, baseline: number];

const equals =
  (least: number, most: number): World =>
  (random) => {
    const chance = least + (most - least) * random.uniform();
    return [chance, believe(random, chance, NOISE.market), believe(random, chance, NOISE.market)];
  };

/** In each the candidate is exactly as good as the baseline. */
export const EQUALS: Record<string, { world: World; clusterSize?: number }> = {
  'Equally noisy': { world: equals(0.05, 0.95) },
  'Long shots': { world: equals(0.01, 0.05) },
  'Clusters of five': { world: equals(0.05, 0.95), clusterSize: 5 },
  'Too sure, against too unsure': {
    world(random) {
      const chance = 0.1 + 0.1 * random.uniform();
      return [chance, chance - 0.1, chance + 0.1];
    },
  },
};

/** The two lie a fixed distance apart, and err the same way by as much as makes the candidate worse by `loss`. */
function leaningBy(loss: number): World {
  return (random) => {
    const chance = 0.12 + 0.76 * random.uniform();
    const middle = loss / (2 * ASSUMED.distance);
    const off = (by: number) => chance + Math.sign(0.5 - chance) * (middle + by);
    return [chance, off(ASSUMED.distance / 2), off(-ASSUMED.distance / 2)];
  };
}

/** Both err alike, and the candidate loses `loss` by errors of its own besides. */
function worseBy(loss: number): World {
  return (random) => {
    const chance = 0.15 + 0.7 * random.uniform();
    const error = () => (random.uniform() < 0.5 ? 1 : -1) * (ASSUMED.distance / Math.SQRT2);
    // Away from the nearer end, so that it stays a probability.
    const extra = Math.sign(0.5 - chance) * Math.sqrt(loss);
    return [chance, chance + error() + extra, chance + error()];
  };
}

function drawGaps(random: Random, world: World, events: number, clusterSize = 1) {
  return Array.from({ length: events / clusterSize }, (_, cluster) => {
    const [chance, ...said] = world(random);
    const outcome = Number(random.uniform() < chance);
    const [own, theirs] = [brier(said[0], outcome), brier(said[1], outcome)];
    const gap = { cluster: String(cluster), value: own - theirs, deviation: gapDeviation(own, theirs), edge: 0 };
    return Array.from({ length: clusterSize }, () => gap);
  }).flat();
}

const GATE = { tries: 1, isSequential: false };
export const WHOLE = { unanswered: 0, sampled: 40, worst: 1, isFinished: true };

function shareOf(trials: number, holds: (random: Random) => boolean) {
  return Array.from({ length: trials }, (_, index) => seededRandom(index + 1)).filter(holds).length / trials;
}

export function falseAlarms(name: string, events: number, trials: number) {
  const { world, clusterSize } = EQUALS[name]!;
  return shareOf(
    trials,
    (random) => decideGate(drawGaps(random, world, events, clusterSize), GATE, WHOLE).status === 'failed',
  );
}

/** The gap that the plan states, and how often a candidate that is worse by just that is found so. One try is the gate. */
export function powerAtSmallest(events: number, trials: number, { tries = 1, clusterSize = 1, strays = false } = {}) {
  const test = { ...GATE, tries };
  const clusters = Array.from({ length: events }, (_, at) => String(Math.floor(at / clusterSize)));
  const gap = smallestGap(clusters, test)![strays ? 1 : 0];
  const found = shareOf(trials, (random) => {
    const gaps = drawGaps(random, (strays ? worseBy : leaningBy)(gap), events, clusterSize);
    return tries === 1 ? decideGate(gaps, test, WHOLE).status === 'failed' : testGap(gaps, test).finding === 'worse';
  });
  return { gap, found };
}

/** How often the gate passes a candidate whose true loss is more than it says that it could have missed. */
export function understated(loss: number, events: number, trials: number) {
  return shareOf(
    trials,
    (random) => (decideGate(drawGaps(random, worseBy(loss), events), GATE, WHOLE).couldMiss ?? Infinity) < loss,
  );
}
