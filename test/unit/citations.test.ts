import { expect, test } from 'vitest';
import { citedIn, rewriteCitations } from '../../shared/presentation/citations.ts';

test('a citation is read as a number, a list, a range or a named source', () => {
  expect(citedIn('See [7], [2, 3; 2], [4–6] and [Source 9], but not [0], [1-900] or [x].')).toEqual([
    2, 3, 4, 5, 6, 7, 9,
  ]);
});

test("rewriting citations leaves a Markdown link's own text alone", () => {
  const rewrite = (numbers: number[]) => (numbers.includes(9) ? null : `<${numbers.join(' ')}>`);
  expect(rewriteCitations('[1-3] [9] [1](https://example.com)', rewrite)).toBe('<1 2 3> [9] [1](https://example.com)');
});
