import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import type { ImportOptions } from '../../shared/contract/imports.ts';
import { follow } from '../../shared/contract/progress.ts';
import { normalQuantile } from '../../shared/scoring/crps.ts';
import { modelBench } from '../support/forecasting.ts';
import { holding, near, refusal, sample } from '../support/imported-numbers.ts';
import { fixture, saved } from '../support/imports.ts';

describe('a table of numbers', () => {
  // Quartiles 1000, 2000 and 4000 on 5000: 2 × (1000 + 1500 + 750) / 3.
  const WIS = near(6500 / 3);

  test.each([
    'question,p25,p50,p75,actual\nq,1000,2000,4000,5000',
    'question,q0.75,q0.25,median,y\nq,4e3,1000,2000,5000',
    'question,25%,50%,75%,observed\nq,"1,000","2,000","4,000.0","$5,000"',
    'question;25th Percentile;Median;75th Percentile;outcome\nq;1.000;2.000,0;4 000;5.000',
    'question,lower_50,median,upper_50,value\nq,1000,2000,4000,5000',
    'question,q250,q500,q750,truth\nq,1000,2000,4000,5000',
    'question,quantile,value,actual\nq,0.75,4000,5000\nq,0.25,1000,5000\nq,0.5,2000,',
    'question,percentile,prediction,actual\nq,25,1000,5000\nq,50,2000,5000\nq,75,4000,5000',
  ])('gives the same score however it is laid out: %j', async (text) => {
    const { records } = await holding([saved(text)]);
    expect(await records()).toMatchObject([
      { wis: { mean: WIS }, crps: null, coverage: [{ level: 0.5, inside: 0, of: 1 }] },
    ]);
  });

  test('a mean and a deviation get the CRPS of their normal distribution', async () => {
    const { records } = await holding([saved('question,mean,sd,actual\nq,3.4,0.15,3.2\nr,1,1,void\ns,1,1,')]);
    expect(await records()).toMatchObject([
      { crps: { mean: near(0.12809) }, wis: null, settled: 1, cancelled: 1, open: 1 },
    ]);
  });

  test.each([
    [5000, 6500 / 3],
    [1, 5497 / 3],
    [0.5, 5498.5 / 3],
  ])('the outcome %d joins from a file of its own, in either order', async (value, wis) => {
    const forecasts = saved('question,p25,p50,p75\nq,1000,2000,4000');
    const outcomes = saved(`question,outcome\nq,${value}`);
    const apart = await holding([forecasts]);
    await apart.bring([outcomes]);
    for (const { records } of [apart, await holding([outcomes, forecasts])])
      expect(await records()).toMatchObject([{ wis: { mean: near(wis) } }]);
  });

  test('a forecast made after the close is late, though the outcome comes in another file', async () => {
    const forecasts = saved(
      'question,forecast_time,close_time,p25,p75\nq,2026-01-01,2026-01-10,1,9\nq,2026-01-12,2026-01-10,50,50',
    );
    const { records } = await holding([saved('question,actual\nq,50'), forecasts]);
    expect(await records()).toMatchObject([{ late: 1, wis: { mean: near(43) } }]);
  });

  test('no model is asked about an imported number that has resolved', async () => {
    const { client, server } = await modelBench(undefined, { events: 0 });
    const { sample: events } = await follow(client.imports.run({ path: sample('wide.csv') }));
    const started = await client.runs.start({ forecasters: ['model'], events: events.map(({ event }) => event) });
    expect([started.run, server.requests]).toEqual([null, []]);
    expect(JSON.stringify(started)).toContain('no longer open');
  });

  test('a quantile is never a probability, and rows of another type are counted', async () => {
    const mixed =
      'place,kind,level,value\nnorth,quantile,0.5,1\nnorth,quantile,0.9,340\nnorth,pmf,low,0.8\nnorth,pmf,high,0.2';
    const [{ options }] = (await refusal(mixed)).proposals as [{ options: ImportOptions }];
    const { reports, warnings, bodies } = await holding([saved(mixed)], options);
    expect(reports[0]!.counts).toMatchObject({ probabilities: 0, filteredRows: 2 });
    expect(warnings).toContain('Not imported: 2 rows of the type "pmf", as only quantiles were read.');
    expect(bodies('forecast')).toMatchObject([{ answer: { quantiles: [{ value: 1 }, { level: 0.9, value: 340 }] } }]);
  });

  test('the spread of a probability is no number', async () => {
    const { reports } = await holding([saved('question,forecast,sd,outcome\nq,0.8,0.1,1')]);
    expect(reports).toMatchObject([{ format: 'table', counts: { probabilities: 1 } }]);
  });

  test.each([
    ['question,p10,p90\nq,5,3', 'falls from 5 at the level 0.1 to 3 at 0.9'],
    ['question,p10,p90\nq,"1,234",2000', '"1,234" may hold a decimal mark or a separator of thousands'],
    ['question;p10;p90\nq;900;1.234', '"1.234" may hold a decimal mark or a separator of thousands'],
    ['question,model,p10,p90\nq,a,1,3\nTotal,,1,3', 'sums up the others'],
    ['question,p10,p90\nq,few,3', '"few" is not a number'],
    ['question,mean,sd\nq,5,0', 'A standard deviation must be above 0'],
    ['question,p10,p90\nq,1,3\nq,1,4', 'two different values at the level 0.9'],
    ['question,model,p10,p90,actual\nq,a,1,3,2\nq,b,1,4,3', 'two outcomes: 3 here and 2 in row 2'],
  ])('%j is refused by its cause', async (text, cause) => {
    expect((await refusal(text)).problems[0]!.message).toContain(cause);
  });

  test('importing again adds nothing, a change is a clash, and a withdrawn file can come back', async () => {
    const wide = fixture('numbers/wide.csv');
    const { run, records, client, size } = await holding([sample('wide.csv')]);
    const before = await records();

    const held = size();
    await run(wide);
    expect(size()).toBe(held);
    const problemOf = async (text: string) => (await run(text)).problems[0]!.message;
    expect(await problemOf(wide.replace('4500', '4400'))).toContain('holds another forecast from "beta"');
    expect(await problemOf(wide.replaceAll(',5000\n', ',5001\n'))).toContain(
      'is 5001 here, but 5000 in this workspace',
    );
    expect(await problemOf('question,probability\nLowest temperature,0.4')).toContain('asks for a number');
    await follow(client.pastImports.withdraw({ number: 1, reason: 'Wrong file' }));
    expect(await records()).toEqual([]);
    await run(wide);
    expect((await records()).map(({ wis }) => wis)).toEqual(before.map(({ wis }) => wis));
  });
});

describe('ranks and verdicts', () => {
  const FULL = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99];

  /** Each forecaster sees a lognormal value with its own noise, and states its levels truly, on the questions that it picks. */
  function season(
    forecasters: Record<string, { noise: number; levels?: number[]; picks?: (size: number) => boolean }>,
  ) {
    const random = seededRandom(3);
    const rows = Array.from({ length: 120 }, (_, question) => {
      const [size, luck] = [question % 4 === 0 ? 11 : 4, random.normal()];
      return Object.entries(forecasters).flatMap(([name, { noise, levels = FULL, picks }]) =>
        (picks?.(size) ?? true)
          ? levels.map((level) =>
              [question, name, level, Math.exp(size + noise * (luck + normalQuantile(level))), Math.exp(size)].join(),
            )
          : [],
      );
    });
    return ['question,model,quantile,value,actual', ...rows.flat()].join('\n');
  }

  test('fewer or outer levels earn nothing and cost nothing', async () => {
    const forecasters = {
      full: { noise: 0.3 },
      outer: { noise: 0.6, levels: [0.01, 0.99] },
      twin: { noise: 0.3, levels: [0.25, 0.5, 0.75] },
    };
    const { records, compare } = await holding([saved(season(forecasters))]);
    const [first, second, last] = await records();
    expect(last).toMatchObject({ forecaster: { name: 'outer' }, rank: 3 });
    expect(last!.scaledWis!.mean).toBeLessThan(first!.scaledWis!.mean);
    expect([first!.rank, second!.rank]).toEqual([1, 1]);
    expect(await compare('twin', 'full')).toMatchObject({ loss: 'WIS/scale', gap: near(0), verdict: 'unclear' });
    expect(await compare('outer', 'full')).toMatchObject({ verdict: 'worse', basis: "if the file's times are true" });
    expect(await compare('outer', 'twin')).toMatchObject({ events: 0 });
  });

  test('stating no spread earns no tie with those who state theirs', async () => {
    const forecasters = {
      full: { noise: 0.3 },
      point: { noise: 0.3, levels: [0.5] },
      narrow: { noise: 0.3, levels: [0.49, 0.5, 0.51] },
      twin: { noise: 0.3, levels: [0.1, 0.5, 0.9] },
    };
    const { records, compare } = await holding([saved(season(forecasters))]);
    const places = Object.fromEntries((await records()).map(({ forecaster, tiedAt }) => [forecaster.name, tiedAt]));
    expect(places).toEqual({ full: 1, twin: 1, point: 3, narrow: null });
    expect(await compare('point', 'full')).toMatchObject({ verdict: 'worse' });
    expect(await compare('narrow', 'full')).toMatchObject({ events: 0 });
  });

  test('a data set that is called "own" is judged like any other', async () => {
    const text = season({ good: { noise: 0.2 }, bad: { noise: 0.4 } });
    const [good] = await (await holding([saved(text)], { dataset: 'own' })).records();
    expect(good).toMatchObject({ forecaster: { name: 'good' }, rank: 1, verdict: 'better' });
  });

  test("answering only the small places earns nothing, and a nation's counts do not decide", async () => {
    const forecasters = { good: { noise: 0.2 }, small: { noise: 0.4, picks: (size: number) => size < 10 } };
    const [good, small] = await (await holding([saved(season(forecasters))])).records();
    expect(small!.wis!.mean).toBeLessThan(good!.wis!.mean);
    expect(good).toMatchObject({ forecaster: { name: 'good' }, rank: 1, verdict: 'better' });
  });

  test('importing only the outcomes that one side won gives no verdict', async () => {
    const rows = Array.from({ length: 80 }, (_, at) =>
      ['high', 'low'].map(
        (name) => `${at},${name},2026-01-05,${name === 'high' ? '90,110' : '9,11'},${at % 2 ? 100 + at : ''}`,
      ),
    );
    const { compare } = await holding([saved(['question,model,close_time,p25,p75,actual', ...rows.flat()].join('\n'))]);
    expect(await compare('high', 'low')).toMatchObject({ verdict: 'withheld', evidence: { obstacles: ['overdue'] } });
  });
});
