import { MIN_EVENTS, SAME_SCORE } from './verdict.ts';

/** A score where lower is better, how many events it rests on, and the field within which it can be compared. */
export interface Ranked {
  loss: number | null;
  events: number;
  field: unknown;
}

/** The one ranking. Equal scores share a rank, and one that rests on too few events has none and takes no place. */
export function ranksOf<Item>(items: Item[], rankedOn: (item: Item) => Ranked): (number | null)[] {
  const entries = items
    .map(rankedOn)
    .map(({ loss, events, field }) => ({ field, loss: events < MIN_EVENTS ? null : loss }));
  return entries.map(({ loss, field }) => {
    if (loss === null) return null;
    return 1 + entries.filter((one) => one.field === field && one.loss !== null && one.loss < loss - SAME_SCORE).length;
  });
}
