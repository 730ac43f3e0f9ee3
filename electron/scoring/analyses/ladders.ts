import { DateTime } from 'luxon';
import type { Market } from '../../../shared/model/question.ts';

/** A market read as a threshold. Of two with the same shape, the one of lower rank implies the other. */
interface Rung {
  shape: string;
  /** Looser than the shape: "Above 900k" and "Above 1M" share it. */
  family?: string;
  rank: number;
}

const NUMBER = /(?<![\w.])[-−]?\$?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/g;
const SIDES: [sign: number, before: RegExp, after: RegExp][] = [
  [
    -1,
    /(?:\b(?:above|over|at least|(?:more|greater|higher) than)|>=?|≥)\s*$/,
    /^(?:\S*(?: \w+)? or (?:above|more|higher|greater|over)\b|[%km]?\+)/,
  ],
  [
    1,
    /(?:\b(?:below|under|at most|(?:less|fewer|lower) than)|<=?|≤)\s*$/,
    /^\S*(?: \w+)? or (?:below|less|fewer|lower|under)\b/,
  ],
];
const DEADLINE = /^(before|by) (.+)$/;
const DATES = ['MMM d, yyyy', 'MMMM d, yyyy', 'MMM yyyy', 'MMMM yyyy', 'yyyy-MM-dd', 'yyyy'];

const shapeOf = (label: string): string => label.toLowerCase().replace(NUMBER, '#');

function rungByStrike({ label, strike }: Market): Rung | null {
  const shape = `${strike?.type} ${shapeOf(label)}`;
  if (strike?.type.startsWith('greater') && strike.floor !== undefined) return { shape, rank: -strike.floor };
  return strike?.type.startsWith('less') && strike.cap !== undefined ? { shape, rank: strike.cap } : null;
}

/** A deadline with no year cannot be put in order, but is still no rival of the others. */
function rungByDeadline(word: string, date: string): Rung {
  const start = DATES.map((format) => DateTime.fromFormat(date, format, { zone: 'utc', locale: 'en-US' })).find(
    ({ isValid }) => isValid,
  );
  // "By June 2026" may mean its last day, so only "before" lets spellings of different precision be mixed.
  const shape = word === 'before' ? word : `${word} ${date.split(/[ -]/).length}`;
  return { shape, family: 'deadline', rank: start?.toMillis() ?? Number.NaN };
}

function rungByLabel({ label }: Market): Rung | null {
  const text = label.trim().toLowerCase();
  const [, word, date] = DEADLINE.exec(text) ?? [];
  for (const { 0: number, index } of text.matchAll(NUMBER)) {
    const [before, after] = [text.slice(0, index), text.slice(index + number.length)];
    const side = SIDES.find(([, leading, trailing]) => leading.test(before) || trailing.test(after));
    if (!side) continue;
    if (/\b(?:no|not)\b/.test(before)) return null;
    return {
      shape: `${before}#${after}`,
      family: `${side[0]} ${before}`,
      rank: side[0] * Number(number.replace('−', '-').replace(/[$,]/g, '')),
    };
  }
  return word && date ? rungByDeadline(word, date) : null;
}

/** Labels must agree but for their threshold: "Denver by over 3.5" does not imply "Kansas City by over 1.5". */
function chainOf(rungs: (Rung | null)[]): number[] | null {
  const ranks = rungs.map((rung) => (rung && rung.shape === rungs[0]?.shape ? rung.rank : Number.NaN));
  if (ranks.length < 2 || ranks.some(Number.isNaN) || new Set(ranks).size < ranks.length) return null;
  return [...ranks.keys()].sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0));
}

/** The markets' positions, each implying the next, if the venue's strikes make them thresholds of one quantity. */
export function chainByStrikes(markets: Market[]): number[] | null {
  return chainOf(markets.map(rungByStrike));
}

/** The same, read from labels such as "Above 2.4%", "40 or fewer" or "Before March 2027". */
export function chainByLabels(markets: Market[]): number[] | null {
  return chainOf(markets.map(rungByLabel));
}

/** Whether any two of the markets are thresholds of one quantity, and so could both come true. */
export function hasOverlap(markets: Market[]): boolean {
  const families = markets.flatMap((market) => rungByLabel(market)?.family ?? rungByStrike(market)?.shape ?? []);
  return new Set(families).size < families.length;
}
