const MISSING = /^(|na|n\/a|#n\/a|<na>|nan|nat|null|none|nil|-+|–|—|\\n)$/i;

/** Whether a trimmed cell is one of the ways in which people, R, pandas and databases write "no value". */
export function isMissing(text: string): boolean {
  return text.length <= 4 && MISSING.test(text);
}

/** A copy that stands alone. A slice would keep its whole chunk of the file in memory. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** Differences that nobody can see must not make two events, markets or forecasters of one. */
export function tidyName(text: string): string {
  return text
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();
}

const MOST_REMEMBERED = 50_000;
const LONGEST_REMEMBERED = 256;

interface Remembered<Value> {
  text: string;
  value: Value;
  /** What came after it last time. A column tends to run through the same names in the same order. */
  next: Remembered<Value> | undefined;
}

/** A table repeats its names and times on row after row, so each is worked out once. */
export function remembering<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Remembered<Value>>();
  let last: Remembered<Value> | undefined;
  /** The cell as it came: a row often hands on the very string of the row above, which compares at once. */
  let lastCell = '';
  const learn = (cell: string): Remembered<Value> => {
    const text = detached(cell);
    const learnt = { text, value: read(text), next: undefined };
    if (known.size === MOST_REMEMBERED) known.clear();
    if (text.length <= LONGEST_REMEMBERED) known.set(text, learnt);
    return learnt;
  };
  return (cell) => {
    if (last !== undefined && lastCell === cell) return last.value;
    const next = last?.next;
    const found = next !== undefined && next.text === cell ? next : (known.get(cell) ?? learn(cell));
    if (last && cell.length <= LONGEST_REMEMBERED) last.next = found;
    last = found;
    lastCell = cell;
    return found.value;
  };
}

/** Compares column names without regard to case, spaces, punctuation or a unit in brackets. */
export function headerKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[([][^()[\]]*[)\]]$/, (aside) => (/yes/.test(aside) ? 'yes' : /\bno\b/.test(aside) ? 'no' : ''))
    .replace(/[^\p{L}\p{N}]/gu, '');
}
