import { expect, test } from 'vitest';
import { crpsPoints, empiricalCrps, normalCrps } from '../../shared/scoring/crps.ts';
import { directionPoints } from '../../shared/scoring/direction.ts';
import { rankedProbability } from '../../shared/scoring/ranked-probability.ts';

test('the worked values hold', () => {
  expect(normalCrps(0, 1, 0)).toBeCloseTo(0.233695, 6);
  expect(normalCrps(3.4, 0.15, 3.2)).toBeCloseTo(0.12809, 6);
  expect([crpsPoints(0, 2), crpsPoints(2, 2), crpsPoints(4, 2)]).toEqual([100, 50, 25]);
  expect([directionPoints(0.8, true), directionPoints(0.8, false), directionPoints(0, true)]).toEqual([90, 10, 50]);
  expect(rankedProbability([0.2, 0.5, 0.3], 1)).toBeCloseTo(0.065, 12);
  expect([0, 1, 2].map((happened) => rankedProbability([1, 0, 0], happened))).toEqual([0, 0.5, 1]);
});

test.each([
  [0, 1, 0.7, 0.42156917007346395],
  [4.2, 0.1, 4.4, 0.1452791821685909],
  [150, 60, -20, 136.2302464741111],
  [64000, 1500, 63911.88, 352.607099083438],
  [0, 1, -5.5, 4.935810422962258],
  [2, 0.01, 3, 0.9943581041645223],
])("the CRPS of N(%s, %s) on %s is SciPy's integral of the squared gap", (mean, deviation, observed, expected) => {
  expect(normalCrps(mean, deviation, observed)).toBeCloseTo(expected, 9);
});

test("the CRPS of samples is half the square of SciPy's energy distance", () => {
  expect(empiricalCrps([3.1, 3.4, 3.4, 2.9, 4], 3.2)).toBeCloseTo(0.12, 12);
  expect(empiricalCrps([-20, 10, 55, 140, 90, 75], 180)).toBeCloseTo(92.22222222222224, 10);
});

test('a forecast with almost no spread scores its plain error', () => {
  expect([normalCrps(1, Number.MIN_VALUE, 4), empiricalCrps([1, 1], 4)]).toEqual([3, 3]);
});
