import { LIMITS } from '../../../../shared/model/limits.ts';

const SPACE = /\s*/y;
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const NAME = /-?[a-z_][\w.]*/iy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[^])/g;
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', a: '\x07', '\n': '' };
const CONSTANTS = { True: true, true: true, False: false, false: false, None: null, null: null, nan: null, NaN: null };
/** Calls that Python prints around a plain value. The value is kept, and nothing is ever called. */
const WRAPPERS = ['UUID', 'Decimal', 'np.float64', 'np.int64'];

/** Reads JSON, or a value as Python prints it. Throws a `SyntaxError` that says where it went wrong. */
export function parseLiteral(text: string): unknown {
  let at = 0;

  function fail(why: string): never {
    throw new SyntaxError(`${why} at character ${at + 1}`);
  }

  function match(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  }

  function take(mark: string): boolean {
    match(SPACE);
    if (text[at] !== mark) return false;
    at += 1;
    return true;
  }

  function items<Item>(close: string, depth: number, read: (depth: number) => Item): Item[] {
    if (depth >= LIMITS.nesting) fail(`it passes the limit of ${LIMITS.nesting} for nesting`);
    const all: Item[] = [];
    while (!take(close)) {
      all.push(read(depth + 1));
      if (!take(',') && text[at] !== close) fail('expected ,');
    }
    return all;
  }

  function dictionary(depth: number): object {
    const fields = new Map<string, unknown>();
    items('}', depth, (inner) => {
      const key = value(inner);
      if (typeof key !== 'string' && typeof key !== 'number') fail('a key must be text or a number');
      if (fields.has(String(key))) fail('a key is repeated');
      fields.set(String(key), take(':') ? value(inner) : fail('expected :'));
    });
    return Object.fromEntries(fields);
  }

  function unescaped(escape: string, code: string): string {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length === 1) return ESCAPED[code] ?? (`\\'"/`.includes(code) ? code : escape);
    const point = Number.parseInt(code.slice(1), 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : fail('an escape names no character');
  }

  function string(quote: string): string {
    const start = at;
    while (at < text.length && text[at] !== quote) at += text[at] === '\\' ? 2 : 1;
    if (at >= text.length) fail('a text is never closed');
    // Scraped text can hold half of a surrogate pair, which no entry may.
    return text.slice(start, at++).replace(ESCAPE, unescaped).toWellFormed();
  }

  function value(depth: number): unknown {
    for (const quote of `'"`) if (take(quote)) return string(quote);
    if (take('[')) return items(']', depth, value);
    if (take('(')) return items(')', depth, value);
    if (take('{')) return dictionary(depth);
    const number = match(NUMBER);
    if (number !== undefined) return Number(number);
    const name = match(NAME) ?? fail('expected a value');
    if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name as keyof typeof CONSTANTS];
    if (!WRAPPERS.includes(name)) fail(`${name.slice(0, 40)} is not a plain value`);
    const inner = take('(') ? items(')', depth, value) : fail('expected (');
    if (inner.length !== 1 || typeof inner[0] === 'object') fail(`${name} must hold one plain value`);
    return name === 'Decimal' ? Number(inner[0]) : inner[0];
  }

  const whole = value(0);
  match(SPACE);
  return at === text.length ? whole : fail('expected the end');
}
