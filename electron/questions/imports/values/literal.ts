import { LIMITS } from '../../../../shared/model/limits.ts';

const SPACE = /\s*/y;
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const NAME = /-?[a-z_][\w.]*/iy;
const ESCAPE = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|[^]/y;
const PLAIN_TEXT = { "'": /[^'\\]*/y, '"': /[^"\\]*/y };

const ESCAPED = new Map(
  Object.entries({
    n: '\n',
    t: '\t',
    r: '\r',
    b: '\b',
    f: '\f',
    v: '\v',
    a: '\x07',
    '\n': '',
    '\\': '\\',
    "'": "'",
    '"': '"',
    '/': '/',
  }),
);
const CONSTANTS = new Map(
  Object.entries({ True: true, true: true, False: false, false: false, None: null, null: null, nan: null, NaN: null }),
);
/** Calls that Python prints around a plain value. The value is kept, and nothing is ever called. */
const WRAPPERS = new Map<string, (inner: unknown) => unknown>([
  ['UUID', (inner) => inner],
  ['Decimal', Number],
  ['np.float64', (inner) => inner],
  ['np.int64', (inner) => inner],
]);

class LiteralParser {
  private readonly text: string;
  private at = 0;

  constructor(text: string) {
    this.text = text;
  }

  whole(): unknown {
    const value = this.value(0);
    if (this.peek() !== '') this.fail('expected the end');
    return value;
  }

  private fail(why: string): never {
    throw new SyntaxError(`${why} at character ${this.at + 1}`);
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private peek(): string {
    this.match(SPACE);
    return this.text.charAt(this.at);
  }

  private take(mark: string): boolean {
    if (this.peek() !== mark) return false;
    this.at += 1;
    return true;
  }

  private expect(mark: string): void {
    if (!this.take(mark)) this.fail(`expected ${mark}`);
  }

  private value(depth: number): unknown {
    const mark = this.peek();
    if (mark === "'" || mark === '"') return this.string(mark);
    if (this.take('[')) return this.items(']', depth, () => this.value(depth + 1));
    if (this.take('(')) return this.items(')', depth, () => this.value(depth + 1));
    if (this.take('{')) return this.dictionary(depth);
    const number = this.match(NUMBER);
    return number === undefined ? this.named(depth) : Number(number);
  }

  private named(depth: number): unknown {
    const name = this.match(NAME) ?? this.fail('expected a value');
    if (CONSTANTS.has(name)) return CONSTANTS.get(name);
    const unwrap = WRAPPERS.get(name) ?? this.fail(`${name.slice(0, 40)} is not a plain value`);
    this.expect('(');
    const inner = this.items(')', depth, () => this.value(depth + 1));
    if (inner.length !== 1 || typeof inner[0] === 'object') this.fail(`${name} must hold one plain value`);
    return unwrap(inner[0]);
  }

  private items<Item>(close: string, depth: number, read: () => Item): Item[] {
    if (depth >= LIMITS.nesting) this.fail(`it passes the limit of ${LIMITS.nesting} for nesting`);
    const items: Item[] = [];
    while (!this.take(close)) {
      items.push(read());
      if (this.peek() !== close) this.expect(',');
    }
    return items;
  }

  private dictionary(depth: number): Record<string, unknown> {
    const keys = new Set<string>();
    const pairs = this.items('}', depth, (): [string, unknown] => {
      const key = this.value(depth + 1);
      if (typeof key !== 'string' && typeof key !== 'number') this.fail('a key must be text or a number');
      if (keys.has(String(key))) this.fail('a key is repeated');
      keys.add(String(key));
      this.expect(':');
      return [String(key), this.value(depth + 1)];
    });
    return Object.fromEntries(pairs);
  }

  private string(quote: "'" | '"'): string {
    const parts: string[] = [];
    this.at += 1;
    for (;;) {
      parts.push(this.match(PLAIN_TEXT[quote]) ?? '');
      const mark = this.text.charAt(this.at);
      if (mark === '') this.fail('a text is never closed');
      this.at += 1;
      // Scraped text can hold half of a surrogate pair, which no entry may.
      if (mark === quote) return parts.join('').toWellFormed();
      parts.push(this.escape());
    }
  }

  private escape(): string {
    const code = this.match(ESCAPE) ?? this.fail('a text is never closed');
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code.length === 1) return ESCAPED.get(code) ?? `\\${code}`;
    const point = Number.parseInt(code.slice(1), 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : this.fail('an escape names no character');
  }
}

/** Reads JSON, or a value as Python prints it. Throws a `SyntaxError` that says where it went wrong. */
export function parseLiteral(text: string): unknown {
  return new LiteralParser(text).whole();
}
