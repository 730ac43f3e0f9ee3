import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import { meanWithError } from '../../shared/scoring/estimate.ts';
import { SIGNIFICANCE, sequentialPoint, TIGHTEST_AT } from '../../shared/scoring/significance.ts';
import { drawForecast, gapOf, PER_DAY } from '../bench/placebo-trials.ts';
import { NOISE, openRecord } from '../bench/placebo-world.ts';
import { pythonWith } from '../support/python.ts';

const NEEDED = ['numpy', 'scipy', 'pandas', 'seaborn', 'tqdm'];
const python = pythonWith('peers', ['--no-deps', 'comparecast==1.0.0'], ['--no-warn-conflicts', ...NEEDED]);

function drawRecord(seed: number, events: number, noise: number) {
  const random = seededRandom(seed);
  return Array.from({ length: events }, () => drawForecast(random, noise));
}

/** For each record, the interval after each event. */
function theirs(records: { forecasts: object[]; alpha: number; is_centred: boolean }[]): [number, number][][] {
  const input = JSON.stringify(records.map((record) => ({ ...record, t_star: TIGHTEST_AT })));
  const script = join(import.meta.dirname, 'sequences.py');
  return JSON.parse(execFileSync(python, [script], { input, encoding: 'utf8', maxBuffer: 2 ** 26 }));
}

test("given the same variance, the boundary is comparecast's, at any size and any number of tries", () => {
  const records = [30, 300, 1060, 7300].flatMap((events) =>
    [1, 23, 1000].map((tries) => ({
      forecasts: drawRecord(events, events, NOISE.market),
      alpha: SIGNIFICANCE / tries,
      is_centred: true,
    })),
  );
  for (const [index, sequence] of theirs(records).entries()) {
    const { forecasts, alpha } = records[index]!;
    const gaps = forecasts.map(gapOf).map((gap) => ({ ...gap, deviation: 0 }));
    const { mean, standardError, clusters } = meanWithError(gaps);
    const radius = sequentialPoint(alpha, clusters) * standardError * Math.sqrt((clusters - 1) / clusters);
    expect(sequence.at(-1)).toEqual([expect.closeTo(mean - radius, 12), expect.closeTo(mean + radius, 12)]);
  }
});

test.each([NOISE.skilled, NOISE.market])(
  "a live ledger's interval follows comparecast's, at noise %f",
  async (noise) => {
    const forecasts = drawRecord(1, 3000, noise);
    const [sequence] = theirs([{ forecasts, alpha: SIGNIFICANCE, is_centred: false }]);
    using record = openRecord('live');
    for (const [index, { price, said, happened }] of forecasts.entries()) {
      const event = await record.event(1 + Math.floor(index / PER_DAY));
      event.round(0, price, { me: said });
      event.resolve(happened);
    }
    for (const day of [15, 50, 100, 150]) {
      const { evidence, verdict } = (await record.look(day)).row('me');
      const [low, high] = sequence![day * PER_DAY - 1]!;
      // Ours reaches further into a long tail, and theirs centres each term on the mean before it.
      for (const [side, end] of [low, high].entries())
        expect(Math.abs(evidence!.interval![side]! - end) / (high - low)).toBeLessThan(0.05);
      expect(verdict === 'better').toBe(high < 0);
    }
  },
);
