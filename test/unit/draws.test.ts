import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { expect, test } from 'vitest';
import { DRAWS, resampler } from '../../shared/scoring/bootstrap.ts';

function pickByPick(column: Float64Array, seed: number) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return Float64Array.from({ length: DRAWS }, () =>
    column.reduce((total) => total + column[uniformInt(generator, 0, column.length - 1)]!, 0),
  );
}

test.for([1, 2, 3, 11, 12, 13, 100])(
  'a draw of %i clusters totals the same as adding its picks one by one',
  (length) => {
    const column = Float64Array.from({ length }, (_, cluster) => cluster ** 3 - 7);
    expect(resampler(5)(column)).toEqual(pickByPick(column, 5));
  },
);

test('an earlier column, or a change to its totals, alters no later draw', () => {
  const resample = resampler(5);
  const column = Float64Array.of(1, 2, 3, 4);
  resample(column).fill(0);
  resample(Float64Array.of(1, 2, 3));
  expect(resample(column)).toEqual(pickByPick(column, 5));
  column[3] = 9;
  expect(resample(column)).toEqual(pickByPick(column, 5));
});
