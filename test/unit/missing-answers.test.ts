import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import { winsorized } from '../../electron/scoring/verdicts/assigned.ts';
import { brier } from '../../shared/scoring/brier.ts';
import { testGap } from '../../shared/scoring/verdict.ts';
import { believe } from '../bench/placebo-world.ts';

/** How often an arm is still found better on 400 events, 20 of which it left unanswered. */
function shareFound(noise: number, rivalNoise: number, dropsWorst: boolean) {
  const found = Array.from({ length: 200 }, (_, seed) => {
    const random = seededRandom(seed + 1);
    const gaps = Array.from({ length: 400 }, (__, at) => {
      const chance = 0.05 + 0.9 * random.uniform();
      const outcome = Number(random.uniform() < chance);
      const theirs = brier(believe(random, chance, rivalNoise), outcome);
      return { cluster: String(at), value: brier(believe(random, chance, noise), outcome) - theirs, theirs };
    });
    if (dropsWorst) gaps.sort((a, b) => b.value - a.value);
    const bounds = gaps.slice(0, 20).map(({ cluster, theirs }) => ({ cluster, value: 1 - theirs }));
    return testGap(winsorized(gaps.slice(20), bounds, 1), { tries: 1, isSequential: false }).finding === 'better';
  });
  return found.filter(Boolean).length / found.length;
}

test('an arm without skill gains nothing by dropping its worst events', () => {
  expect(shareFound(0.5, 0.5, true)).toBeLessThanOrEqual(0.05);
});

test('clear skill is found though one answer in twenty fails', () => {
  expect(shareFound(0.1, 3, false)).toBeGreaterThan(0.95);
});
