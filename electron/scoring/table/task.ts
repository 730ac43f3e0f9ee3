import type { Heavy } from '../../platform/routes.ts';
import { Keeper, type Source } from './kept.ts';

/** Of the scoring worker. A command scores once, and keeps nothing. */
const keeper = new Keeper();

/** A heavy route that reads scores. */
export function scoring<Input, Result>(
  load: () => Promise<(db: Source, input: Input) => Result>,
): Heavy<Input, Result> {
  return {
    isScoring: true,
    async load() {
      const work = await load();
      return ({ ledger, revision }, input, report) =>
        ledger.read((db) => {
          const kept = revision === undefined ? undefined : keeper.at(db, revision);
          const answer = (): Result => work({ ...db, kept, report }, input);
          // The page asks again every minute, in case time has changed anything.
          return kept ? kept.latest(work, JSON.stringify(input), answer) : answer();
        });
    },
  };
}
