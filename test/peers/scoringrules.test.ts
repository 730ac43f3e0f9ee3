import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import { normalQuantile } from '../../shared/scoring/crps.ts';
import { DAY } from '../../shared/model/time.ts';
import { type Answer, type Rule, scoreAnswer } from '../../shared/shapes/index.ts';
import { LEVELS } from '../../shared/shapes/quantiles.ts';
import { pythonWith } from '../support/python.ts';

const python = pythonWith('scoringrules', ['scoringrules==0.10.0', 'numba']);
const HUB_LEVELS = [0.01, 0.025, ...Array.from({ length: 19 }, (_, step) => (step + 1) / 20), 0.975, 0.99];
const { uniform: random } = seededRandom(1);

function ours(answer: Answer, observed: number, rule: Rule = { shape: 'number' }) {
  return scoreAnswer(rule, answer, { value: String(observed) });
}

/** Draws 200 cases, each of our score and of what scoringrules is to score. */
function expectAgreement(tolerance: number, draw: () => [number | null, object]) {
  const cases = Array.from({ length: 200 }, draw);
  const input = JSON.stringify(cases.map(([, theirs]) => theirs));
  const script = join(import.meta.dirname, 'scoring_rules.py');
  const scores: number[] = JSON.parse(execFileSync(python, [script], { input, encoding: 'utf8' }));
  for (const [at, [own]] of cases.entries()) expect(Math.abs(own! / scores[at]! - 1)).toBeLessThan(tolerance);
}

function drawQuantiles(levels: number[]) {
  const size = 10 ** (6 * random());
  const values = levels.map(() => size * random()).sort((a, b) => a - b);
  const answer = { quantiles: levels.map((level, at) => ({ level, value: values[at]! })) };
  return { values, answer, observed: 1.3 * size * random() };
}

test("the weighted interval score is theirs, at a hub's 23 levels", () => {
  expectAgreement(1e-10, () => {
    const { values, answer, observed } = drawQuantiles(HUB_LEVELS);
    return [ours(answer, observed).wis, { kind: 'intervals', levels: HUB_LEVELS, values, observed }];
  });
});

test('at any levels it is their quantile score, and scaled it is that of the logarithms', () => {
  expectAgreement(1e-10, () => {
    const levels = HUB_LEVELS.filter((level) => level === 0.3 || random() < 0.3);
    const { values, answer, observed } = drawQuantiles(levels);
    const { wis, scaledWis } = ours(answer, observed);
    if (random() < 0.5) return [wis, { kind: 'quantiles', levels, values, observed }];
    return [scaledWis, { kind: 'quantiles', levels, values: values.map(Math.log1p), observed: Math.log1p(observed) }];
  });
});

test('the CRPS of a normal distribution and of samples is theirs', () => {
  expectAgreement(1e-10, () => {
    const observed = 100 * random() - 50;
    const answer =
      random() < 0.5
        ? { mean: 100 * random() - 50, deviation: 30 * random() }
        : { samples: Array.from({ length: 100 }, () => 80 * random() - 40) };
    return [ours(answer, observed).crps, { kind: 'mean' in answer ? 'normal' : 'samples', ...answer, observed }];
  });
});

test('the CRPS of a distribution function is theirs, with probability beyond its open bounds', () => {
  expectAgreement(1e-10, () => {
    const [low, below, above] = [100 * random(), 0.3 * random(), 0.3 * random()];
    const range = { low, high: low + 1 + 50 * random() };
    const cdf = Array.from({ length: 201 }, (_, step) => below + ((1 - below - above) * step) / 200);
    const observed = low + (range.high - low) * random();
    const { crps } = ours({ cdf, range }, observed, { shape: 'number', range });
    return [crps, { kind: 'uniform', ...range, below, above, observed }];
  });
});

test('on a logarithmic axis, 201 points give the CRPS of their lognormal within 0.2%', () => {
  const standard = Array.from({ length: 19_999 }, (_, step) => normalQuantile((step + 1) / 20_000));
  const range = { low: Math.exp(-6), high: Math.exp(6), growth: Math.exp(12) };
  const cdf = Array.from({ length: 201 }, (_, step) => standard.filter((z) => z < step * 0.06 - 6).length / 19_999);
  expectAgreement(2e-3, () => {
    const observed = Math.exp(4 * random() - 2);
    return [ours({ cdf, range }, observed).crps, { kind: 'lognormal', mean: 0, deviation: 1, observed }];
  });
});

test("a discrete question's CRPS is that of its binomial", () => {
  expectAgreement(1e-9, () => {
    const [trials, chance] = [10, 0.1 + 0.8 * random()];
    const cdf = [0];
    for (let wins = 0, mass = (1 - chance) ** trials; wins <= trials; wins++) {
      cdf.push(cdf[wins]! + mass);
      mass *= ((trials - wins) / (wins + 1)) * (chance / (1 - chance));
    }
    const observed = Math.floor(11 * random());
    const { crps } = ours({ cdf, range: { low: -0.5, high: 10.5 }, isDiscrete: true }, observed);
    return [crps, { kind: 'binomial', trials, chance, observed }];
  });
});

test("a person's or a model's quantiles of a date get their weighted interval score, in days", () => {
  expectAgreement(1e-9, () => {
    const levels = Object.values(LEVELS)[Math.floor(3 * random())]!;
    const values = levels.map(() => 21_000 + Math.floor(400 * random())).sort((a, b) => a - b);
    const observed = 21_000 + Math.floor(500 * random());
    const quantiles = levels.map((level, at) => ({ level, value: values[at]! * DAY }));
    const { wis } = ours({ quantiles }, observed * DAY, { shape: 'number', isDate: true });
    return [wis, { kind: 'intervals', levels, values, observed }];
  });
});

test("the points of a logistic distribution's quantiles come from its CRPS, within 0.1%", () => {
  expectAgreement(1e-3, () => {
    const [centre, width] = [100 * random(), 1 + 10 * random()];
    const observed = centre + width * (10 * random() - 5);
    const quantiles = LEVELS.people.map((level) => ({ level, value: centre + width * Math.log(level / (1 - level)) }));
    const { points } = ours({ quantiles }, observed, { shape: 'number', scale: 10 });
    return [-10 * Math.log2(points! / 100), { kind: 'logistic', centre, width, observed }];
  });
});
