/** Prices that add up to less than this belong to rivals, whether or not the venue says so. */
const MOST_FOR_RIVALS = 1.5;

/** Whether markets are rivals for one win, and not the rungs of a ladder or a mixed bag. */
export function areRivals(structure: string | null | undefined, beliefs: (number | null)[]): boolean {
  if (structure === 'exclusive' || structure === 'nested') return structure === 'exclusive';
  return beliefs.reduce((sum: number, belief) => sum + (belief ?? 0), 0) < MOST_FOR_RIVALS;
}

/** The index of the market that stands for an event: the favourite among rivals, and otherwise the one nearest even. */
export function leadMarket(structure: string | null | undefined, beliefs: (number | null)[]): number {
  const isRace = areRivals(structure, beliefs);
  const merits = beliefs.map((belief) => (belief === null ? -1 : isRace ? belief : -Math.abs(belief - 0.5)));
  return merits.indexOf(Math.max(...merits));
}
