import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateMean, resampler } from '../../shared/scoring/bootstrap.ts';
import { brier } from '../../shared/scoring/brier.ts';
import { eceInterval, reliability, wilsonInterval } from '../../shared/scoring/calibration.ts';
import { addToBins, binOf, ece, emptyBins } from '../../shared/scoring/ece.ts';
import { payout } from '../../shared/scoring/payout.ts';
import { asksOf, marketProbability } from '../../shared/scoring/price.ts';

function binned(pairs: [number, number][]) {
  const bins = emptyBins();
  for (const [probability, outcome] of pairs) addToBins(bins, probability, outcome);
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
  const { mean, interval } = estimateMean(VALUES, resampler(1))!;
  expect(mean).toBe(0.5);
  expect(interval![0]).toBeCloseTo(0.5 - 1.96 * 0.025, 1.8);
  expect(interval![1]).toBeCloseTo(0.5 + 1.96 * 0.025, 1.8);
  expect(estimateMean(VALUES.toReversed(), resampler(1))!.interval).toEqual(interval);
});

test('copies of an event in its own cluster do not narrow the interval', () => {
  expect(estimateMean([...VALUES, ...VALUES], resampler(1))!.interval).toEqual(
    estimateMean(VALUES, resampler(1))!.interval,
  );
});

test('one event gives no interval', () => {
  expect(estimateMean(VALUES.slice(0, 1), resampler(1))).toMatchObject({ mean: 0, interval: null });
});

test('the interval for ECE reaches 0 for a perfectly calibrated forecaster', () => {
  const events = VALUES.map(({ cluster, value }) => ({ cluster, bins: binned([[0.5, value]]) }));
  const [low, high] = eceInterval(events, resampler(1))!;
  expect(low).toBe(0);
  expect(high).toBeCloseTo(0.049, 1.8);
});

test('a bin in which three forecasts all failed has a wide band, not a point', () => {
  const events = ['a', 'b', 'c'].map((cluster) => ({ cluster, bins: binned([[0.35, 0]]) }));
  expect(wilsonInterval(0, 3)[1]).toBeCloseTo(0.5615, 4);
  expect(reliability(events, resampler(1))).toMatchObject([
    { bin: 3, count: 3, frequency: 0, band: [0, wilsonInterval(0, 3)[1]] },
  ]);
});
