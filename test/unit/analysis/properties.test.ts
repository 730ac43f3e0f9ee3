import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generatorOf, resampler } from '../../../shared/scoring/bootstrap.ts';
import { addToMoments, conservatism, emptyMoments } from '../../../shared/scoring/conservatism.ts';
import { exclusiveConsistency, nestedConsistency } from '../../../shared/scoring/consistency.ts';
import { decomposeBrier } from '../../../shared/scoring/decomposition.ts';
import { adjustForDifficulty } from '../../../shared/scoring/difficulty.ts';
import { fitIsotonic } from '../../../shared/scoring/isotonic.ts';
import { logScore } from '../../../shared/scoring/log-score.ts';
import { lotteryOf, runsOf, winsByCell } from '../../../shared/scoring/lottery.ts';
import { noiseFloor } from '../../../shared/scoring/noise-floor.ts';
import { overconfidence } from '../../../shared/scoring/overconfidence.ts';
import { payout } from '../../../shared/scoring/payout.ts';
import { hedgedPayout, stakeOnYes } from '../../../shared/scoring/risk-aversion.ts';
import { sharpe } from '../../../shared/scoring/sharpe.ts';
import { skill } from '../../../shared/scoring/skill.ts';

const percent = (min: number, max: number) => fc.integer({ min, max }).map((points) => points / 100);
const [probability, inner] = [percent(0, 100), percent(1, 99)];
const outcome = fc.constantFrom(0, 1);
const asks = fc.record({ yes: inner, no: inner });
const observations = fc.array(fc.record({ probability, outcome }), { minLength: 1, maxLength: 40 });
const inTwoOrders = <Item>(list: fc.Arbitrary<Item[]>) =>
  list.chain((items) => fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length })));
const expected = (truth: number, score: (outcome: number) => number) => truth * score(1) + (1 - truth) * score(0);
const near = (value: number) => expect.closeTo(value, 9);

describe('range', () => {
  test('the log score is never negative, and is infinite just when a 0 or 1 was wrong', () => {
    fc.assert(
      fc.property(probability, outcome, (p, o) => {
        expect(logScore(p, o)).toBeGreaterThanOrEqual(0);
        expect(logScore(p, o) === Infinity).toBe(p === 1 - o);
      }),
    );
  });

  test('a stake is a share of the dollar at any aversion, however small, and at 1 it is the probability', () => {
    fc.assert(
      fc.property(probability, asks, fc.constantFrom(1e-300, 1e-6, 0.3, 1), (p, prices, aversion) => {
        const stake = stakeOnYes(p, prices, aversion);
        expect(stake >= 0 && stake <= 1).toBe(true);
        expect(stakeOnYes(p, prices, 1)).toEqual(near(p));
      }),
    );
  });

  test('as aversion vanishes, the hedged bet becomes the leaderboard’s', () => {
    fc.assert(
      fc.property(probability, outcome, asks, (p, o, { yes, no }) => {
        fc.pre(Math.abs(p * no - (1 - p) * yes) > 1e-6);
        expect(hedgedPayout(p, o, { yes, no }, 1e-9)).toEqual(near(payout(p, o, yes, no)));
      }),
    );
  });

  test('the decomposition adds up, and its curve rises within 0 and 1', () => {
    fc.assert(
      fc.property(observations, (sample) => {
        const { brier, miscalibration, discrimination, uncertainty, steps } = decomposeBrier(
          Float64Array.from(sample, (one) => one.probability),
          Float64Array.from(sample, (one) => one.outcome),
        );
        expect(miscalibration - discrimination + uncertainty).toEqual(near(brier));
        expect(steps.every(({ value }, at) => value >= 0 && value <= 1 && value > (steps[at - 1]?.value ?? -1))).toBe(
          true,
        );
      }),
    );
  });

  test('what cannot be worked out is null', () => {
    expect([sharpe([2]), sharpe([0.1, 0.1, 0.1]), skill(0.1, 0), nestedConsistency([0.5])]).toEqual([
      null,
      null,
      null,
      null,
    ]);
    const samePrice = [0.2, 0.7].map((p) => {
      const moments = emptyMoments(String(p));
      addToMoments(moments, p, 0.3, 1);
      return moments;
    });
    expect(conservatism(samePrice, resampler(1))).toBeNull();
  });
});

describe('propriety', () => {
  test('no forecast expects a better log score than the truth', () => {
    fc.assert(
      fc.property(inner, probability, (truth, said) => {
        expect(expected(truth, (o) => logScore(said, o))).toBeGreaterThanOrEqual(
          expected(truth, (o) => logScore(truth, o)),
        );
      }),
    );
  });

  test('no forecast expects more utility from its bet than the truth', () => {
    fc.assert(
      fc.property(inner, probability, asks, percent(0, 99), (truth, said, prices, aversion) => {
        const utility = (p: number) => expected(truth, (o) => hedgedPayout(p, o, prices, aversion) ** (1 - aversion));
        expect(utility(said)).toBeLessThanOrEqual(utility(truth) + 1e-6);
      }),
    );
  });

  test('the truth expects no overconfidence', () => {
    fc.assert(fc.property(probability, (p) => Math.abs(expected(p, (o) => overconfidence(p, o))) < 1e-12));
  });
});

describe('independence of order', () => {
  test('of the isotonic fit', () => {
    fc.assert(
      fc.property(inTwoOrders(observations), (orders) => {
        const [one, other] = orders.map((sample) =>
          fitIsotonic(sample.map(({ probability: x, outcome: y }) => ({ x, y }))),
        );
        expect(other).toEqual(one);
      }),
    );
  });

  test('of the check that probabilities sum to 1', () => {
    const lists = inTwoOrders(fc.array(percent(20, 30), { minLength: 4, maxLength: 4 }));
    fc.assert(fc.property(lists, ([one, other]) => exclusiveConsistency(one) === exclusiveConsistency(other)));
  });

  test('of adjusted scores, their pools and their intervals', () => {
    const scores = fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), probability, { minKeys: 1 });
    const events = fc
      .array(scores, { minLength: 1, maxLength: 12 })
      .map((all) => all.map((own, index) => ({ cluster: String(index), scores: new Map(Object.entries(own)) })));
    fc.assert(
      fc.property(inTwoOrders(events), ([one, other]) => {
        expect(adjustForDifficulty(other, resampler(1))).toEqual(adjustForDifficulty(one, resampler(1)));
      }),
      { numRuns: 25 },
    );
  });
});

test('a sum of exactly 0.98 or 1.02 is consistent, and equal neighbours are in order', () => {
  expect(
    [
      [0.51, 0.51],
      [0.49, 0.49],
      [0.51, 0.511],
    ].map(exclusiveConsistency),
  ).toEqual([1, 1, 0]);
  expect(nestedConsistency([0.2, 0.2, 0.5, 0.4, 0.9])).toBe(0.75);
});

const ticketsOf = (list: { probability: number; lot: number; isMirrored?: boolean }[]) => ({
  probabilities: Float64Array.from(list, (one) => one.probability),
  lots: Int32Array.from(list, ({ lot }) => lot),
  lotCount: Math.max(...list.map(({ lot }) => lot)) + 1,
  mirrored: Uint8Array.from(list, ({ isMirrored }) => Number(isMirrored ?? false)),
});

test('the noise floor is about 0.10 at 100 forecasts, and asking each question again does not lower it', () => {
  const tickets = Array.from({ length: 100 }, (_, lot) => ({ probability: (lot + 0.5) / 100, lot }));
  const { ece } = noiseFloor(ticketsOf(tickets), lotteryOf(1));
  expect(Math.abs(ece - 0.1)).toBeLessThan(0.01);
  expect(noiseFloor(ticketsOf([...tickets, ...tickets, ...tickets]), lotteryOf(1)).ece).toEqual(near(ece));
});

test('counting only the upsets gives the wins that checking every ticket gives, at the very edges too', () => {
  const edges = fc.constantFrom(0, 2 ** -32, 0.25, 0.5 - 2 ** -32, 0.5, 0.5 + 2 ** -32, 1 - 2 ** -32);
  const chance = fc.oneof(edges, probability);
  const ticket = fc.record({ probability: chance, lot: fc.nat(2), isMirrored: fc.boolean(), cell: fc.nat(1) });
  const drawn = fc.oneof(
    edges,
    fc.nat(2 ** 32 - 1).map((number) => number / 2 ** 32),
  );
  fc.assert(
    fc.property(fc.array(ticket, { minLength: 1 }), fc.tuple(drawn, drawn, drawn), (tickets, lots) => {
      const winners = tickets.filter(({ probability: p, lot, isMirrored }) =>
        isMirrored ? lots[lot]! >= 1 - p : lots[lot]! < p,
      );
      const runs = runsOf(
        ticketsOf(tickets),
        Int32Array.from(tickets, ({ cell }) => cell),
        2,
      );
      const wins = winsByCell(
        runs,
        Int32Array.from(lots, (share) => share * 2 ** 32 - 2 ** 31),
      );
      expect([...wins]).toEqual([0, 1].map((cell) => winners.filter((one) => one.cell === cell).length));
    }),
    { numRuns: 1000 },
  );
});

test('a row’s random numbers do not depend on how many an earlier row took', () => {
  const [lottery, generator] = [lotteryOf(3), generatorOf(3)];
  lottery(4);
  expect([...lottery(9)]).toEqual(Array.from({ length: 9 }, () => (generator.next() >>> 0) - 2 ** 31));
});
