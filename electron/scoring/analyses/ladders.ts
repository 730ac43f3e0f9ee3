import type { Market } from '../../../shared/model/question.ts';
import { readAmounts, readDeadline } from '../../../shared/shapes/ladder-labels.ts';

/** A market read as a threshold. Of two with the same shape, the one of lower rank implies the other. */
interface Rung {
  shape: string;
  rank: number;
}

const NUMBER = /(?<![\w.])[-−]?\$?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?/g;

const shapeOf = (label: string): string => label.toLowerCase().replace(NUMBER, '#');

function rungByStrike({ label, strike }: Market): Rung | null {
  const shape = `${strike?.type} ${shapeOf(label)}`;
  if (strike?.type.startsWith('greater') && strike.floor !== undefined) return { shape, rank: -strike.floor };
  return strike?.type.startsWith('less') && strike.cap !== undefined ? { shape, rank: strike.cap } : null;
}

function rungByLabel({ label }: Market): Rung | null {
  const deadline = readDeadline(label);
  const { low = null, high = null, subject = '', unit = '' } = deadline ?? readAmounts(label) ?? {};
  const bound = low ?? high;
  if (!bound || (low && high)) return null;
  const sign = low ? -1 : 1;
  const shape = deadline ? 'date' : `${sign} ${subject} ${unit.replace(/s\b/g, '')}`;
  return { shape, rank: sign * bound.value * 10 ** bound.power };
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

/** Two labels such as "By March 31" could both win, though they cannot be put in order. */
const OPEN_ENDED =
  /^(?:before|by) |\b(?:above|over|below|under|than|at least|at most|or more|or less)\b|[<>≤≥]|\d\S?\+/i;

/** Whether any two of the markets may be thresholds of one quantity, and so could both come true. */
export function hasOverlap(markets: Market[]): boolean {
  const unread = ({ label }: Market): string | undefined =>
    OPEN_ENDED.exec(label)?.[0].toLowerCase().replace(/\d\S?/, '');
  const shapes = markets.flatMap((one) => (rungByLabel(one) ?? rungByStrike(one))?.shape ?? unread(one) ?? []);
  return new Set(shapes).size < shapes.length;
}
