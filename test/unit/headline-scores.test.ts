import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import { DRAWS, resampler } from '../../shared/scoring/bootstrap.ts';
import { brier } from '../../shared/scoring/brier.ts';
import { eceInterval, reliability, wilsonInterval } from '../../shared/scoring/calibration.ts';
import { BINS, binOf, ece, emptyBins } from '../../shared/scoring/ece.ts';
import { estimateMean, quantile } from '../../shared/scoring/estimate.ts';
import { sumOf } from '../../shared/scoring/mean.ts';
import { payout } from '../../shared/scoring/payout.ts';
import { asksOf, marketProbability } from '../../shared/scoring/price.ts';

/** Each list is a cluster. */
function binned(...clusters: [number, number][][]) {
  const bins = emptyBins(clusters.length);
  for (const [cluster, pairs] of clusters.entries()) {
    for (const [probability, outcome] of pairs) {
      const cell = cluster * BINS + binOf(probability);
      bins.counts[cell]!++;
      bins.stated[cell]! += probability;
      bins.observed[cell]! += outcome;
    }
  }
  return bins;
}

test('Brier is the squared error, and is lowest in expectation for the true probability', () => {
  expect(brier(0.5, 1)).toBe(0.25);
  expect(brier(0.8, 1)).toBeCloseTo(0.04, 12);
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(unit, unit, (truth, said) => {
      const expected = (p: number) => truth * brier(p, 1) + (1 - truth) * brier(p, 0);
      expect(expected(truth)).toBeLessThanOrEqual(expected(said) + 1e-12);
    }),
  );
});

test('every tenth starts its own bin, and 1 falls in the last', () => {
  expect([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1].map(binOf)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9]);
  expect(binOf(1 - 0.9)).toBe(1);
  expect(binOf(0.2999)).toBe(2);
});

test("ECE weighs each bin's gap by its share", () => {
  expect(
    ece(
      binned([
        [0.7, 1],
        [0.7, 0],
        [0.7, 1],
        [0.1, 0],
      ]),
    ),
  ).toBeCloseTo(0.75 * (0.7 - 2 / 3) + 0.25 * 0.1, 12);
});

test('the dollar goes on the cheaper side, and on YES in a tie', () => {
  expect(payout(0.8, 1, 0.5, 0.52)).toBe(2);
  expect(payout(0.8, 0, 0.5, 0.52)).toBe(0);
  expect(payout(0.2, 0, 0.5, 0.8)).toBe(1.25);
  expect(payout(marketProbability(0.37, 0.66, 'normalized'), 1, 0.37, 0.66)).toBe(1 / 0.37);
});

test.each([
  [
    { yesAsk: 0.04, noAsk: 1 },
    { yes: 0.04, no: 1 },
  ],
  [{ yesAsk: 1, noAsk: 1 }, null],
  [{ yesAsk: 0, noAsk: 0.5 }, null],
  [{ yesAsk: 0.5 }, null],
  [{ probability: 0.25 }, { yes: 0.25, no: 0.75 }],
  [{ probability: 0 }, null],
  [{ probability: 1 }, null],
])('the quote %j has the asks %j', (quote, asks) => {
  expect(asksOf({ market: 'a', ...quote })).toEqual(asks);
});

const VALUES = Array.from({ length: 400 }, (_, index) => ({ cluster: `event ${index}`, value: index % 2 }));

test('an interval is near the textbook one, whatever the order of events', () => {
  const { mean, interval } = estimateMean(VALUES)!;
  expect(mean).toBe(0.5);
  expect(interval![0]).toBeCloseTo(0.5 - 1.96 * 0.025, 1.8);
  expect(interval![1]).toBeCloseTo(0.5 + 1.96 * 0.025, 1.8);
  expect(estimateMean(VALUES.toReversed())!.interval).toEqual(interval);
});

test('copies of an event in its own cluster do not narrow the interval', () => {
  expect(estimateMean([...VALUES, ...VALUES])!.interval).toEqual(estimateMean(VALUES)!.interval);
});

test("under five clusters give no interval, however many events they hold, and five give Student's", () => {
  expect(estimateMean(VALUES.map(({ value }, at) => ({ cluster: String(at % 4), value })))!.interval).toBeNull();
  const { interval } = estimateMean([0, 1, 2, 3, 4].map((value) => ({ cluster: String(value), value })))!;
  // SciPy's t.interval.
  expect(interval).toEqual([expect.closeTo(0.036757, 2.5), expect.closeTo(3.963243, 2.5)]);
  expect(estimateMean(VALUES.slice(0, 1))).toMatchObject({ mean: 0, interval: null });
});

test('the interval for ECE reaches 0 for a perfectly calibrated forecaster', () => {
  const [low, high] = eceInterval(binned(...VALUES.map(({ value }): [number, number][] => [[0.5, value]])))!;
  expect(low).toBe(0);
  expect(high).toBeCloseTo(0.049, 1.8);
});

test('a bin in which three forecasts all failed has a wide band, not a point', () => {
  const bins = binned([[0.35, 0]], [[0.35, 0]], [[0.35, 0]]);
  expect(wilsonInterval(0, 3)[1]).toBeCloseTo(0.5615, 4);
  expect(reliability(bins, [0, 0, 0, 3])).toMatchObject([
    { bin: 3, count: 3, frequency: 0, band: [0, wilsonInterval(0, 3)[1]] },
  ]);
});

test("ECE's margin is near the 95% point of the bins' summed error in a bootstrap", () => {
  const random = seededRandom(3);
  const pair = (said: number): [number, number] => [said, Number(random.uniform() < said ** 2)];
  const bins = binned(...Array.from({ length: 300 }, () => [pair(random.uniform()), pair(random.uniform())]));
  const resample = resampler(1);
  const errors = new Float64Array(DRAWS);
  for (let bin = 0; bin < BINS; bin++) {
    const gaps = new Float64Array(300).map((_, at) => bins.observed[at * BINS + bin]! - bins.stated[at * BINS + bin]!);
    resample(gaps).forEach((drawn, draw) => (errors[draw]! += Math.abs(drawn - sumOf(gaps)) / 600));
  }
  expect((eceInterval(bins)![1] - ece(bins)) / quantile(errors, 0.95)).toBeCloseTo(1, 1);
});
