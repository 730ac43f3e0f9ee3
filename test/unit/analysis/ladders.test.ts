import { expect, test } from 'vitest';
import { chainByLabels, hasOverlap } from '../../../electron/scoring/analyses/ladders.ts';

const marketsOf = (labels: string[]) => labels.map((label) => ({ id: label, label }));

test.each([
  [['Above 0.2%', 'Above 0.0%', 'Above -0.1%']],
  [['More than 100 wins', 'More than 90 wins']],
  [['$1,250 or above', '$900 or above']],
  [['Above 1M', 'Above 900k']],
  [['10+ points', '5+ points']],
  [['Under 5 mm', 'Under 10 mm', 'Under 40 mm']],
  [['-3° or below', '2° or below']],
  [['9 seats or fewer', '12 seats or fewer']],
  [['Alderby by over 7.5', 'Alderby by over 3.5']],
  [['Before Sep 1, 2026', 'Before November 2026', 'Before 2027']],
])('%j are read as a chain, the hardest to meet first, whatever their order', (chain) => {
  for (const labels of [chain, chain.toReversed()]) {
    expect(chainByLabels(marketsOf(labels))?.map((slot) => labels[slot])).toEqual(chain);
  }
});

test.each([
  [['68° or below', '69° to 70°', '71° or above'], false],
  [['Over 2.5', 'Under 2.5'], false],
  [['Alderby by over 3.5', 'Corvale by over 1.5'], false],
  [['Exactly 1', 'Exactly 2'], false],
  [['49ers by over 3.5', '49ers by over 7.5'], true],
  [['By December 31', 'By March 31'], true],
])('%j are no chain', (labels, couldBothWin) => {
  expect(chainByLabels(marketsOf(labels))).toBeNull();
  expect(hasOverlap(marketsOf(labels))).toBe(couldBothWin);
});
