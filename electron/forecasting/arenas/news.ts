import { UserError } from '../../../shared/model/errors.ts';
import type { Reader } from '../../ledger/sql.ts';
import { currentContext } from '../tools/search/contexts.ts';
import { noteActivity } from './activity.ts';
import { budgetOf, type Turn } from './store.ts';
import { waitAfter } from './timing.ts';
import type { OpenRound } from './upkeep.ts';

/** After this many more tries, the round is asked about with the failed search on record, while its prices are fresh. */
const RETRIES = 2;

function hasNews(db: Reader, round: number): boolean {
  return currentContext(db, round).search?.backEnds.some(({ error, results }) => !error || results > 0) ?? false;
}

/** Builds the context that all forecasters of the round share. Returns false if the round should wait for another try. */
export async function gatherNews({ deps, arena, signal, isOnce }: Turn, open: OpenRound): Promise<boolean> {
  const { ledger } = deps;
  const { event, round, setbacks, staleAt } = open;
  if (!arena.settings.gatherNews || hasNews(ledger.db, round)) return true;
  // The scheduler starts with the app, and most launches gather no news.
  const { gatherSources } = await import('../research/gather.ts');
  try {
    await gatherSources(deps, { round, budget: budgetOf(arena), signal });
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const retryAt = ledger.now() + waitAfter(setbacks);
    const waits = !isOnce && setbacks < RETRIES && retryAt < staleAt;
    const message = `${error.message} ${waits ? 'It will be tried again.' : 'The round goes on without new sources.'}`;
    await ledger.write((tx) => {
      noteActivity(tx, arena.id, ledger.now(), { kind: 'fault', event, message });
      const sql = 'UPDATE arena_rounds SET retry_at = ?, setbacks = ? WHERE arena = ? AND event = ? AND round = ?';
      if (waits) tx.run(sql, retryAt, setbacks + 1, arena.id, event, round);
    });
    return !waits;
  }
}
