import { describe, expect, test } from 'vitest';
import { readQuantiles } from '../../electron/cli/quantiles.ts';
import { seededRandom } from '../../electron/demo/world.ts';
import { readLadder } from '../../electron/questions/ladders/read.ts';
import type { EventTerms, Market } from '../../shared/model/question.ts';
import { sumOf } from '../../shared/scoring/mean.ts';
import { curveThrough } from '../../shared/shapes/curve.ts';
import { scoreAnswer } from '../../shared/shapes/index.ts';
import { fillLadder, impliedBy, type Rung } from '../../shared/shapes/ladder.ts';
import { LEVELS } from '../../shared/shapes/quantiles.ts';

type Spec = Partial<EventTerms> & { results?: Record<string, Rung['result']> };

function ladderOf(given: (string | Partial<Market>)[], { results = {}, ...terms }: Spec = {}) {
  const markets = given.map((one) => (typeof one === 'string' ? { label: one } : one));
  const all = markets.map((one) => ({ id: one.label!, label: one.label!, ...one }));
  return readLadder({ event: 'a:b', title: 'How many?', markets: all, ...terms }, (id) => results[id] ?? null);
}
const inWords = ({ low, high }: Rung) =>
  `${low ? (low.isIncluded ? '[' : '(') + low.value : '('},${high ? high.value + (high.isIncluded ? ']' : ')') : ')'}`;
const three = (...values: number[]) => values.map((value, at) => ({ level: LEVELS.fewest[at]!, value }));
/** The logistic distribution, which the curve through its quantiles is exactly. */
const logistic = (centre: number) => three(centre - Math.log(9), centre, centre + Math.log(9));
const cdf = (x: number) => 1 / (1 + Math.exp(-x));
const filled = (...given: Parameters<typeof fillLadder>) => [...fillLadder(...given).probabilities.values()];
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));
const RIVALS = { structure: 'exclusive' } as const;
const HIGHER = { ...RIVALS, criteria: 'If it falls exactly between two brackets, it resolves to the higher one.' };

describe('reading', () => {
  test.each<[string[], Spec, string, object]>([
    [['Above 0.2%', 'Above -0.1%'], {}, '(-0.1,) (0.2,)', { unit: '%', step: null }],
    [['Above 2.5%', 'Above 2.6%'], { criteria: 'As reported to one decimal place.' }, '(2.5,) (2.6,)', { step: 0.1 }],
    [['Over $4', 'Over $5'], { criteria: 'YES if it reaches or exceeds that threshold.' }, '[4,) [5,)', {}],
    [['Over 3', 'Over 4'], { criteria: 'The first is YES at or above 4.' }, '(3,) (4,)', {}],
    [['1+ goal', '2+ goals'], {}, '[1,) [2,)', { unit: 'goals' }],
    [['Under 5 mm', 'At most 10 mm'], {}, '(,5) (,10]', { unit: 'mm' }],
    [['More than 3 million', 'More than 4.5 million'], {}, '(3,) (4.5,)', { scale: 'millions' }],
    [['Above $900k', 'Above $1.1M'], {}, '(900000,) (1100000,)', { scale: undefined, unit: '$' }],
    [['110,000', '112,000'], { title: 'Tin above ___ on Friday?' }, '(110000,) (112000,)', {}],
    [['-3° or below', '-2° to -1°', '0° or above'], RIVALS, '(,-3] [-2,-1] [0,)', { step: 1, unit: '°' }],
    [['68-69°F', '67°F or below', '70°F or higher'], RIVALS, '(,67] [68,69] [70,)', { step: 1, unit: '°F' }],
    [['5% or less', '5.01-10%', '10.01% or more'], RIVALS, '(,5] [5.01,10] [10.01,)', { step: 0.01 }],
    [['0', '1', '2', '3+'], RIVALS, '[0,0] [1,1] [2,2] [3,)', { step: 1 }],
    [['<20', '20-39', '40+'], RIVALS, '(,20) [20,39] [40,)', { step: 1 }],
    [['<100k', '100-110k', '>110k'], HIGHER, '(,100) [100,110) [110,)', { scale: 'thousands', step: null }],
    [['<-50k', '-50k – 0', '0 – 50k', '50k+'], HIGHER, '(,-50) [-50,0) [0,50) [50,)', {}],
    [['Before 2028', 'By March 31, 2027'], {}, `(,${Date.UTC(2027, 2, 31)}] (,${Date.UTC(2028, 0)})`, { isDate: true }],
  ])('%j are a ladder', (labels, spec, bounds, rest) => {
    const ladder = ladderOf(labels, spec);
    expect(ladder?.rungs.map(inWords).join(' ')).toBe(bounds);
    expect(ladder).toMatchObject(rest);
  });

  const ruled = (label: string, criteria: string) => ({ label, criteria });
  const struck = (label: string, type: string, floor: number) => ({ label, strike: { type, floor } });
  test.each<[string, (string | Partial<Market>)[], Spec?]>([
    ['a shared edge has no owner', ['<100', '100-110', '110-120', '>120'], RIVALS],
    ['a range is missing', ['<10', '10-19', '30-39', '40+'], RIVALS],
    ['an edge is in no range', ['<10', '10-19', '>20'], RIVALS],
    ['ranges overlap', ['<10', '10-25', '20-29', '30+'], RIVALS],
    ['rounding decides between them', ['<100k', '100-109k', '110k+'], RIVALS],
    ['one is no number', ['<10', '10-19', '20+', 'No launch'], RIVALS],
    ['they may be names', ['1', '2', '3'], RIVALS],
    ['the venue lets several ranges win', ['<10', '10-19', '20+'], { structure: 'independent' }],
    ['the venue lets only one threshold win', ['Above 10', 'Above 20'], RIVALS],
    ['they are highs and lows', ['↑ $720', '↓ $580']],
    ['they face both ways', ['Above 700', 'Above 720', 'Below 500']],
    ['they are of two teams', ['Alderby by over 3.5', 'Corvale by over 1.5']],
    ['they are in two units', ['Above 3 mm', 'Above 4 cm']],
    ['they are negated', ['Not above 3', 'Not above 4']],
    ['a comma is a decimal mark', ['Above 2,5', 'Above 3,5']],
    ['a day has no year', ['By March 31', 'By June 30']],
    ['a month has two ends', ['By March 2027', 'By June 2027']],
    ['their rules name two days', [ruled('Above 50', 'Over 50 on May 3'), ruled('Above 60', 'Over 60 on May 10')]],
    ['a strike is another number', [struck('Above 5', 'greater', 7), struck('Above 6', 'greater', 8)]],
    ['a strike owns the edge', [struck('Above 5', 'greater_or_equal', 5), struck('Above 6', 'greater_or_equal', 6)]],
  ])('there is no ladder where %s', (_, markets, spec) => expect(ladderOf(markets, spec)).toBeNull());

  test('a strike just short of its label shows the step', () => {
    const read = (gap: number) => ladderOf([93, 95].map((at) => struck(`${at} or above`, 'greater', at - gap)));
    expect([read(1)?.step, read(0.5)?.step, read(0.001)?.step, read(2)]).toEqual([1, 1, 0.001, null]);
  });
});

describe('filling', () => {
  test('whole numbers are parted halfway, whichever side owns the bound', () => {
    const ranges = ladderOf(['9 or below', '10 to 11', '12 or above'], RIVALS)!;
    expect(filled(ranges, logistic(10))).toEqual(near([cdf(-0.5), cdf(1.5) - cdf(-0.5), 1 - cdf(1.5)]));
    const thresholds = ladderOf(['10 or more', 'Over 10.5', 'Above 11'])!;
    expect(filled(thresholds, logistic(10), 1)).toEqual(near([cdf(0.5), cdf(-0.5), cdf(-1.5)]));
    expect(filled(thresholds, logistic(10))).toEqual(near([0.5, cdf(-0.5), cdf(-1)]));
  });

  test('equal quantiles put their probability on that value, and only a market that includes it gets that', () => {
    const [above] = filled(ladderOf(['Above 2', 'Above 3'])!, three(2, 2, 4), 0);
    const [atLeast] = filled(ladderOf(['At least 2', 'At least 3'])!, three(2, 2, 4), 0);
    expect([above, atLeast]).toEqual(near([0.5, 0.9]));
  });

  test('"before" a day leaves that day out, and "by" takes it in', () => {
    const days = three(...[5, 10, 15].map((day) => Date.UTC(2027, 2, day)));
    const [before] = filled(ladderOf(['Before Mar 10, 2027', 'Before 2028'])!, days);
    const [by] = filled(ladderOf(['By Mar 10, 2027', 'Before 2028'])!, days);
    expect([before, by]).toEqual(near([cdf(-Math.log(9) / 10), cdf(Math.log(9) / 10)]));
  });

  test('a count has nothing below 0, and any other missing tail stays unassigned', () => {
    expect(sumOf(filled(ladderOf(['0', '1', '2+'], RIVALS)!, three(0, 1, 3)))).toBeCloseTo(1, 9);
    expect(fillLadder(ladderOf(['10', '11', '12+'], RIVALS)!, logistic(11)).outside).toBeCloseTo(cdf(-1.5), 5);
  });

  test('decided markets rule values out, and a distribution that contradicts them is refused', () => {
    const passed = ladderOf(['Above 9', 'Above 11', 'Above 12'], {
      results: { 'Above 9': 'yes', 'Above 12': 'void' },
    })!;
    expect([...fillLadder(passed, logistic(10)).probabilities]).toEqual([['Above 11', near([cdf(-1) / cdf(1)])[0]]]);
    expect(() => fillLadder(passed, logistic(8))).toThrow('ruled the value out');
    const lost = ladderOf(['<10', '10-11', '12+'], { ...RIVALS, results: { '<10': 'no' } })!;
    expect(filled(lost, logistic(11.5))).toEqual(near([0, 1 - 0.5 / cdf(2), 0.5 / cdf(2)]));
  });

  test('quantiles in another unit are refused', () => {
    const millions = ladderOf(['Above 3 million', 'Above 4 million'])!;
    expect(() => fillLadder(millions, three(3e6, 4e6, 5e6))).toThrow('count millions');
    expect(() => fillLadder(ladderOf(['Above 2.4%', 'Above 2.6%'])!, three(0.02, 0.025, 0.03))).toThrow('far from');
  });

  test('any quantiles are kept, thresholds never rise, and ranges add up to 1', () => {
    const { uniform } = seededRandom(1);
    const tens = [10, 20, 30, 40, 50, 60, 70, 80, 90];
    const thresholds = ladderOf(tens.map((at) => `Above ${at}`))!;
    const ranges = ladderOf(['<10', ...tens.map((at) => `${at}-${at + 9}`), '100+'], RIVALS)!;
    for (let trial = 0; trial < 300; trial++) {
      const values = LEVELS.models.map((_, at) => (at === 0 ? 1 : 2 + Math.round(10 * uniform() ** 3) * 10));
      const quantiles = values.sort((a, b) => a - b).map((value, at) => ({ level: LEVELS.models[at]!, value }));
      const curve = curveThrough(quantiles);
      for (const { level, value } of quantiles) {
        expect([curve.below(value) <= level + 1e-6, curve.below(value, true) >= level - 1e-6]).toEqual([true, true]);
      }
      const [falling, shares] = [filled(thresholds, quantiles), filled(ranges, quantiles)];
      expect(falling).toEqual(falling.toSorted((a, b) => b - a));
      expect([sumOf(shares), Math.min(0, ...shares)]).toEqual([expect.closeTo(1, 9), 0]);
    }
  });
});

test('prices imply a distribution: crossed thresholds are pooled, ranges are scaled, and loose ones imply none', () => {
  const levels = (labels: string[], prices: (number | null)[], spec?: Spec) =>
    impliedBy(ladderOf(labels, spec)!, (id) => prices[labels.indexOf(id)]).flatMap(({ value, level }) => [
      value,
      level,
    ]);
  expect(levels(['>1', '>2', '>3', '>4'], [0.9, 0.4, 0.5, null])).toEqual(near([1, 0.1, 2, 0.55, 3, 0.55]));
  expect(levels(['<10', '10-19', '20+'], [0.22, 0.55, 0.33], RIVALS)).toEqual(near([9.5, 0.2, 19.5, 0.7]));
  expect(levels(['<10', '10-19', '20+'], [0.6, 0.6, 0.6], RIVALS)).toEqual([]);
  expect(levels(['<10', '10-19', '20+'], [0.5, 0.5, null], RIVALS)).toEqual([]);
});

test("a date's scaled score is in years, and outer levels alone earn no more points", () => {
  const quantiles = three(...[1, 11, 21].map((day) => Date.UTC(2027, 0, day)));
  const { wis, scaledWis } = scoreAnswer(
    { shape: 'number', isDate: true },
    { quantiles },
    { value: String(quantiles[1]!.value) },
  );
  expect([wis, scaledWis]).toEqual(near([4 / 3, 4 / 3 / 365]));
  const pointsAt = (levels: number[]) => {
    const answer = { quantiles: levels.map((level) => ({ level, value: Math.log(level / (1 - level)) })) };
    return scoreAnswer({ shape: 'number', scale: 1 }, answer, { value: '0' }).points;
  };
  const exact = expect.closeTo(100 * 2 ** (1 - 2 * Math.LN2), 2);
  expect([pointsAt([0.001, 0.999]), pointsAt(LEVELS.people)]).toEqual([exact, exact]);
});

describe('--quantiles', () => {
  test.each([
    [['-3', '5', '1,200']],
    [['-3,5,1200']],
    [['-3%', '5 %', '1200%']],
    [['-3,', '5,', '1200']],
    [['-3 5 1,200']],
    [['50%=5', '10%=-3', '90%=1,200']],
    [['0.1=-3,0.5=5,0.9=1,200']],
    [['p10:-3 p50:5 p90:1200']],
  ])('%j are the same three', (typed) => expect(readQuantiles(typed, { unit: '%' }, 0)).toEqual(three(-3, 5, 1200)));

  test.each([
    [['3', '5'], 'Name each level'],
    [['10%=3', '5', '9'], 'Name each level'],
    [['9', '5', '3'], 'must not fall'],
    [['10%=3', '10%=4'], 'given twice'],
    [['0%=3', '100%=4'], 'between 0% and 100%'],
    [['3k', '5k', '9k'], 'not a number'],
  ])('%j are refused', (typed, cause) => expect(() => readQuantiles(typed, {}, 0)).toThrow(cause));

  test('dates are typed as people write them', () => {
    const days = three(Date.UTC(2027, 2, 1), Date.UTC(2027, 2, 15), Date.UTC(2028, 0, 2));
    expect(readQuantiles(['2027-03-01', '15 March', '2 January'], { isDate: true }, Date.UTC(2027, 1, 1))).toEqual(
      days,
    );
  });
});

test('a step that nothing shows is asked for where it matters', () => {
  const goals = ladderOf(['1+ goal', '2+ goals'])!;
  expect(() => filled(goals, three(0, 1, 3))).toThrow('Give the step, such as 1,');
  expect(filled(goals, three(0, 1, 3), 0)[0]).toBe(0.5);
  expect(filled(goals, three(0, 1, 3), 1)[0]).toBeCloseTo(0.73, 2);
  expect(() => filled(ladderOf(['Above 4.2%', 'Above 4.3%'])!, three(4.1, 4.2, 4.4))).toThrow('such as 0.1,');
  expect(filled(ladderOf(['Above 100', 'Above 200'])!, three(50, 100, 200))).toEqual([0.5, 0.1]);
});
