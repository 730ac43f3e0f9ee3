import type { Counts } from '../../../shared/scoring/wording.ts';

/** The seq of an entry, or a name for what has none. */
export type Thing = number | string;

/** Counts by reason. Each thing has a key of its own, so that one which several rows leave out is counted once. */
export class Tally<Reason extends string> {
  readonly #things = new Map<Reason, Map<Thing, number>>();

  add(reason: Reason, thing: Thing, count: number = 1): void {
    if (count === 0) return;
    const things = this.#things.get(reason) ?? new Map<Thing, number>();
    this.#things.set(reason, things.set(thing, count));
  }

  absorb(other: Tally<Reason>): void {
    for (const [reason, things] of other.#things) {
      for (const [thing, count] of things) this.add(reason, thing, count);
    }
  }

  counts(): Counts<Reason> {
    const counts: Counts<Reason> = {};
    for (const [reason, things] of this.#things)
      counts[reason] = things.values().reduce((total, count) => total + count, 0);
    return counts;
  }
}
