import { DateTime } from 'luxon';
import type { Bound, Ladder } from './ladder.ts';

/** A bound as a label writes it. */
export interface Written extends Bound {
  /** Its digits after the point. */
  places: number;
  /** The power of ten that a "k" or "million" after it stands for. It is not in `value`. */
  power: number;
}

/** What a market's label says, if all of it is understood. */
export interface Reading {
  low: Written | null;
  high: Written | null;
  /** Its other words, which must be those of every other rung. */
  subject: string;
  unit: string;
}

export const SCALES: Record<number, Ladder['scale']> = {
  3: 'thousands',
  6: 'millions',
  9: 'billions',
  12: 'trillions',
};
const POWERS: Record<string, number> = {
  k: 3,
  thousand: 3,
  m: 6,
  million: 6,
  b: 9,
  bn: 9,
  billion: 9,
  t: 12,
  trillion: 12,
};

const UNIT = String.raw`(?:%|¢|°[cf]?|"| ?[a-z][a-z/ ]*?)?`;
const amount = (name: string): string =>
  String.raw`(?<${name}>-?[$€£]?-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,8})?)` +
  String.raw`(?<${name}Power>(?:[kmbt]|bn| ?(?:thousand|million|billion|trillion))\b)?`;
const [LOW, HIGH] = [amount('low'), amount('high')];
const form = (pattern: string): RegExp => new RegExp(`^${pattern}$`);
const [SUBJECT, END] = [String.raw`(?<subject>\D*?)`, `(?<unit>${UNIT})`];

/** Each with whether its bounds are included. */
const FORMS: [RegExp, boolean][] = [
  [form(String.raw`${SUBJECT}(?:\bat least|>=|≥) ?${LOW}${END}`), true],
  [form(String.raw`${SUBJECT}(?:\bat most|<=|≤) ?${HIGH}${END}`), true],
  [form(String.raw`${SUBJECT}(?:\b(?:above|over|(?:more|greater|higher) than)|>) ?${LOW}${END}`), false],
  [form(String.raw`${SUBJECT}(?:\b(?:below|under|(?:less|fewer|lower) than)|<) ?${HIGH}${END}`), false],
  [form(`${SUBJECT}${LOW}(?<mark>${UNIT})(?:\\+| or (?:above|more|higher|greater|over))${END}`), true],
  [form(`${SUBJECT}${HIGH}(?<mark>${UNIT}) or (?:below|less|fewer|lower|under)${END}`), true],
  [form(`(?:between )?${LOW}${UNIT}(?: ?- ?| to | and )${HIGH}${END}`), true],
  [form(`(?:exactly )?${LOW}${END}`), true],
];
const POINT = FORMS.at(-1)?.[0];

/** Words that would turn a bound round, or make it another. */
const QUALIFIER = /\b(?:no|not|never|or|and|but|to|than|above|below|over|under|least|most)\b|[<>≤≥↑↓=±~]/;

function written(digits: string | undefined, power: string | undefined, isIncluded: boolean): Written | null {
  if (digits === undefined) return null;
  const value = Number(digits.replace(/[$€£,]/g, ''));
  return { value, isIncluded, places: digits.split('.')[1]?.length ?? 0, power: POWERS[power?.trim() ?? ''] ?? 0 };
}

const LONGEST_LABEL = 120;

/** "Above 2.6%", "93° or above", "5,675 to 5,699.9999", "<$100k", "3". Null for anything else. */
export function readAmounts(label: string): Reading | null {
  if (label.length > LONGEST_LABEL) return null;
  const text = label.toLowerCase().replace(/[−–—]/g, '-').replace(/\s+/g, ' ').trim();
  for (const [pattern, isIncluded] of FORMS) {
    const parts = pattern.exec(text)?.groups;
    if (!parts) continue;
    const { subject = '', mark = '', unit = '' } = parts;
    if (QUALIFIER.test(`${subject} ${mark} ${unit}`)) return null;
    // In "100-110k" the first number counts thousands too, unless that would put it above the second, as in "500-1k".
    const shares =
      parts.low !== undefined &&
      Number(parts.low.replace(/[$€£,]/g, '')) <= (written(parts.high, '', true)?.value ?? -Infinity);
    const low = written(parts.low, parts.lowPower ?? (shares ? parts.highPower : undefined), isIncluded);
    const high = pattern === POINT ? low : written(parts.high, parts.highPower, isIncluded);
    if (Number.isNaN((low?.value ?? 0) + (high?.value ?? 0))) return null;
    const currency = /[$€£]/.exec(text)?.[0] ?? '';
    return { low, high, subject: subject.trim(), unit: `${currency} ${mark} ${unit}`.replace(/\s+/g, ' ').trim() };
  }
  return null;
}

const DAYS = ['MMM d, yyyy', 'MMMM d, yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'yyyy-MM-dd'];
const PERIODS = ['MMM yyyy', 'MMMM yyyy', 'yyyy'];

/** "Before March 2027", "By March 31, 2027". "By March 2027" could mean either end of the month, and a day needs its year. */
export function readDeadline(label: string): Reading | null {
  const [, word = '', date = ''] = /^(before|by) (.{4,20})$/i.exec(label.trim()) ?? [];
  const isIncluded = word.toLowerCase() === 'by';
  const day = (isIncluded ? DAYS : word ? [...DAYS, ...PERIODS] : [])
    .map((format) => DateTime.fromFormat(date, format, { zone: 'utc', locale: 'en-US' }))
    .find(({ isValid }) => isValid);
  return day
    ? { low: null, high: { value: day.toMillis(), isIncluded, places: 0, power: 0 }, subject: '', unit: '' }
    : null;
}
