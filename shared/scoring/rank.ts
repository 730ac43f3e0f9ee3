import { Z_95 } from './estimate.ts';
import { SAME_SCORE } from './significance.ts';
import { type Finding, MIN_EVENTS } from './verdict.ts';

/** A score where lower is better, and how many events it rests on. */
export interface Ranked {
  loss: number | null;
  events: number;
  /** Against the market, where the loss is the gap to it. The market's own is `unclear`. */
  finding?: Finding;
}

function isAhead(one: Ranked, other: Ranked): boolean {
  // A short record's lucky gap must not put it above one that has been shown to be real.
  if ((one.finding === 'better') !== (other.finding === 'better')) return one.finding === 'better';
  return (one.loss ?? 0) < (other.loss ?? 0) - SAME_SCORE;
}

/** The one ranking. Equal scores share a rank, and one that rests on too few events has none and takes no place. */
export function ranksOf(entries: Ranked[]): (number | null)[] {
  const ranked = entries.filter(({ loss, events }) => loss !== null && events >= MIN_EVENTS);
  return entries.map((entry) =>
    ranked.includes(entry) ? 1 + ranked.filter((one) => isAhead(one, entry)).length : null,
  );
}

type Measured = Ranked & { standardError: number };

function areApart(leader: Measured, one: Measured): boolean {
  if (leader.finding === 'unclear' && one.finding === 'unclear') return false;
  if (leader.finding !== one.finding && leader.finding !== 'worse') return true;
  return (one.loss ?? 0) - (leader.loss ?? 0) > Z_95 * Math.hypot(leader.standardError, one.standardError) + SAME_SCORE;
}

/**
 * Going down the ranks, those that cannot be told from the first of their group share its rank. All that cannot be told
 * from the market are one group with it.
 */
export function tiedRanksOf(entries: Measured[]): (number | null)[] {
  const ranks = ranksOf(entries);
  const tied = [...ranks];
  let leader: { entry: Measured; rank: number } | undefined;
  const inOrder = entries.flatMap((entry, at) => (ranks[at] ? { entry, at, rank: ranks[at] } : []));
  for (const one of inOrder.sort((a, b) => a.rank - b.rank)) {
    if (leader && !areApart(leader.entry, one.entry)) tied[one.at] = leader.rank;
    else leader = one;
  }
  return tied;
}
