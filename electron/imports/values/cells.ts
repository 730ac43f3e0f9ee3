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

/** A table repeats its names and times on row after row, so each is worked out once. */
export function remembering<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, { text: string; value: Value }>();
  let last: { text: string; value: Value } | undefined;
  return (cell) => {
    if (last?.text === cell) return last.value;
    last = known.get(cell);
    if (last) return last.value;
    const text = detached(cell);
    last = { text, value: read(text) };
    if (known.size === MOST_REMEMBERED) known.clear();
    if (text.length <= LONGEST_REMEMBERED) known.set(text, last);
    return last.value;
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
