import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import { BY_FEED, type Search } from '../../../shared/model/context.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { countOf } from '../../../shared/model/format.ts';
import { idAt, readVersion } from '../../ledger/entries.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { hasFreshContext } from '../runs/freshen.ts';
import { usesPrompt } from '../runs/plan.ts';
import { queueRun } from '../runs/start.ts';
import { currentContext } from '../tools/search/contexts.ts';
import { noteActivity } from './activity.ts';
import { type ArenaRow, budgetOf, ifStillOn, rosterOf, type Turn } from './store.ts';
import { waitAfter } from './timing.ts';
import { type OpenRound, openRounds } from './upkeep.ts';

/** After this many more tries, the round is asked about with the failed search on record, while its prices are fresh. */
const RETRIES = 2;

/** A challenge needs its feed's values even without news, and an earlier day's context would not do. */
function hasContext(db: Reader, { gatherNews }: ArenaSettings, open: OpenRound, now: number): boolean {
  const { search } = currentContext(db, open.round);
  if (open.frozen) return hasFreshContext(db, open.round, !gatherNews, now) && !feedFault(search);
  return !gatherNews || (search?.backEnds.some(({ error, results }) => !error || results > 0) ?? false);
}

function feedFault(search: Search | undefined): string | undefined {
  return search?.backEnds.find(({ name }) => name === BY_FEED)?.error;
}

/** Builds the context that all forecasters of the round share. Returns false if the round should wait for another try. */
async function gatherContext({ deps, arena, signal, isOnce }: Turn, open: OpenRound): Promise<boolean> {
  const { ledger } = deps;
  const { event, round, setbacks, staleAt } = open;
  if (hasContext(ledger.db, arena.settings, open, ledger.now())) return true;
  // The scheduler starts with the app, and most launches gather nothing.
  const { gatherSources } = await import('../research/gather.ts');
  try {
    await gatherSources(deps, { round, budget: budgetOf(arena), withoutNews: !arena.settings.gatherNews, signal });
    const fault = feedFault(currentContext(ledger.db, round).search);
    if (fault) throw new UserError(fault);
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

/** The arena as it is now, if the round may still be asked about. On an event that is over, that would be a backtest. */
function ifAskable({ deps: { ledger }, arena }: Turn, { event, staleAt }: OpenRound): ArenaRow | undefined {
  const now = ledger.now();
  return now < staleAt && isOpenAt(getEvent(ledger.db, event), now) ? ifStillOn(ledger.db, arena) : undefined;
}

/** The run and the round's step share one transaction, so a kill leaves both or neither. */
function queue(ledger: Ledger, tx: Transaction, arena: ArenaRow, { event, round, staleAt }: OpenRound): void {
  const { models } = rosterOf(ledger, arena.settings.forecasters);
  // An agent gives probabilities, and a number has no outcomes to give them to.
  const hasOutcomes = readVersion(tx, getEvent(tx, event).version).body.markets.length > 0;
  const forecasters = models.filter((model) => hasOutcomes || usesPrompt(model)).map(({ name }) => name);
  const run = queueRun(ledger, tx, {
    forecasters,
    rounds: [idAt(tx, getRound(tx, round).entry)],
    modes: [arena.settings.gatherNews ? 'both' : 'market'],
    budget: budgetOf(arena),
    staleAt,
  });
  const sql = 'UPDATE arena_rounds SET step = ?, run = ?, setbacks = 0 WHERE arena = ? AND event = ? AND round = ?';
  tx.run(sql, run === undefined ? 'done' : 'queued', run ?? null, arena.id, event, round);
  const whom =
    run === undefined ? 'which nobody was left to answer' : `for ${countOf(forecasters.length, 'forecaster')}`;
  noteActivity(tx, arena.id, ledger.now(), { kind: 'round', event, message: `Took a round, ${whom}.` });
}

/** Gives each round that has been taken its sources and its run. */
export async function advanceRounds(turn: Turn): Promise<void> {
  const { ledger } = turn.deps;
  for (const round of openRounds(ledger.db, turn.arena)) {
    if (round.run !== null || round.retryAt > ledger.now() || !ifAskable(turn, round)) continue;
    if (!(await gatherContext(turn, round))) continue;
    await ledger.write((tx) => {
      const arena = ifAskable(turn, round);
      if (arena) queue(ledger, tx, arena, round);
    });
  }
}
