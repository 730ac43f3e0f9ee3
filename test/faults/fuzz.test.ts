import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readProbability } from '../../electron/forecasting/replies/by-market.ts';
import { readShapedReply } from '../../electron/forecasting/replies/read.ts';
import { parseLiteral } from '../../electron/questions/imports/values/literal.ts';
import { parseNumeral } from '../../electron/questions/imports/values/numbers.ts';
import { follow } from '../../shared/contract/progress.ts';
import { nestsTooDeep } from '../../shared/model/nesting.ts';
import { readTypedPercent, spellPercent } from '../../shared/presentation/typed-numbers.ts';
import { faultInAnswer, type Rule } from '../../shared/shapes/index.ts';
import { marketsOf } from '../../shared/shapes/markets.ts';
import { fixture, fixturePath, importingWorkspace } from '../support/imports.ts';
import { IS_LONG, SEED } from './form.ts';
import fc from 'fast-check';

const runs = (quick: number) => ({ seed: SEED, numRuns: IS_LONG ? 25 * quick : quick });
const scraps = (pieces: string) => fc.array(fc.constantFrom(...pieces.split(' '), ' ')).map((all) => all.join(''));

const PIECES = [
  ...'"\',;{}[]():\\\n\r\t\0-.%e019'.split(''),
  'null',
  'None',
  'NaN',
  '1e999',
  '__proto__',
  '\\ud800',
  '\uFEFF',
  '是',
  '',
];

/** The text with a few stretches replaced. */
function damaged(text: string) {
  const edit = fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(12), fc.constantFrom(...PIECES));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((all, [at, length, piece]) => all.slice(0, at) + piece + all.slice(at + length), text),
    );
}

test('any text is a literal or a syntax error, and reaches no prototype', () => {
  const texts = scraps(`{ } [ ] ( ) , : ' " \\ \\x \\U00110000 '__proto__' 1 - . e None UUID( Decimal( constructor`);
  fc.assert(
    fc.property(fc.oneof(texts, damaged("{'__proto__': {'a': [1, (2.5, None)]}, 'b': UUID('c')}")), (text) => {
      let value: unknown;
      try {
        value = parseLiteral(text);
      } catch (error) {
        return error instanceof SyntaxError;
      }
      const isPlain = [Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value ?? {}));
      return typeof value !== 'object' || isPlain;
    }),
    runs(2000),
  );
});

test('a numeral is read with the very digits that it has, or not at all', () => {
  const digitsOf = (text: string) =>
    text
      .replace(/e.*/i, '')
      .replace(/\D/g, '')
      .replace(/^0+|0+$/g, '');
  fc.assert(
    fc.property(scraps('0 1 5 9 ６ . , - − + % ¢ $ ² ½ ①'), (text) => {
      const numeral = parseNumeral(text);
      const written = text.replaceAll('６', '6');
      for (const read of [numeral?.value ?? null, readTypedPercent(text), readProbability(text)])
        if (read !== null && !Number.isNaN(read)) expect(digitsOf(String(read)), text).toBe(digitsOf(written));
    }),
    runs(3000),
  );
});

test.each(['0.6²', '6²%', '0.6①', '1½'])('%s is no probability: a footnote is not a digit', (text) => {
  expect([parseNumeral(text), readProbability(text), readTypedPercent(text)]).toEqual([null, null, Number.NaN]);
});

test('nesting is counted to the limit exactly, and brackets within a text do not count', () => {
  fc.assert(
    fc.property(fc.integer({ min: 60, max: 68 }), scraps('[ { ] } " \\'), (depth, text) => {
      let value: unknown = text;
      for (let level = 0; level < depth; level++) value = level % 2 === 0 ? [text, value] : { [text]: value };
      return nestsTooDeep(JSON.stringify(value)) === depth > 64;
    }),
    runs(200),
  );
});

test('a percentage that a form shows is read back as the same probability', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 1e6 }),
      (points) => readTypedPercent(spellPercent(points / 1e6)) === points / 1e6,
    ),
    runs(1000),
  );
});

test.each<[Rule, string]>([
  [{ shape: 'binary' }, '{"rationale": "r", "probabilities": {"yes": 0.62}}'],
  [
    { shape: 'direction', reference: { period: '2026-03-01' }, bandPercent: '0.3', boundary: 'neutral' },
    '{"probabilities": {"bullish": 0.5, "neutral": 0.3, "bearish": 0.2}, "assumptions": ["a"]}',
  ],
  [
    { shape: 'number' } as Rule,
    '{"mean": 120.5, "deviation": 8, "base_rate": {"probability": 0.2, "reference_class": "c"}}',
  ],
])("a model's damaged answer to a challenge is valid or unreadable (%#)", (rule, reply) => {
  const read = (text: string) =>
    readShapedReply(
      text,
      marketsOf(rule).map(({ label }) => label),
      rule,
    );
  expect(read(reply).answer?.shaped).toBeDefined();
  fc.assert(
    fc.property(damaged(reply), (text) => {
      const { answer, problem } = read(text);
      return answer ? !faultInAnswer(rule, answer.shaped) : typeof problem === 'string';
    }),
    runs(500),
  );
});

const FILES = readdirSync(fixturePath('')).filter((name) => /\.(csv|jsonl?)$/.test(name));

test.each(FILES)(
  'a damaged %s is imported whole or refused in words, and the ledger verifies',
  { timeout: 600_000 },
  async (name) => {
    for (const text of fc.sample(damaged(fixture(name)), runs(8))) {
      const { run, size, client, ledger } = importingWorkspace();
      const report = await run(text).catch((error: Error) => error);
      if (report instanceof Error) expect.soft(report.message, text).not.toMatch(/Unexpected fault|Not a valid/);
      const added = report instanceof Error || !report.imported ? 0 : report.counts.newEntries;
      expect.soft(size(), text).toBe(added);
      if (added > 0) expect.soft((await follow(client.workspace.verify())).problems, text).toEqual([]);
      ledger.close();
    }
  },
);
