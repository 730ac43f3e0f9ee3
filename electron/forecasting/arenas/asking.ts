import { countOf } from '../../../shared/model/format.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { queueRun } from '../runs/start.ts';
import { noteActivity } from './activity.ts';
import { gatherNews } from './news.ts';
import { rosterOf } from './roster.ts';
import { type ArenaRow, budgetOf, ifStillOn, type Turn } from './store.ts';
import { type OpenRound, openRounds } from './upkeep.ts';

/** The arena as it is now, if the round may still be asked about. On an event that is over, that would be a backtest. */
function ifAskable({ deps: { ledger }, arena }: Turn, { event, staleAt }: OpenRound): ArenaRow | undefined {
  const now = ledger.now();
  return now < staleAt && isOpenAt(getEvent(ledger.db, event), now) ? ifStillOn(ledger.db, arena) : undefined;
}

/** The run and the round's step share one transaction, so a kill leaves both or neither. */
function queue(ledger: Ledger, tx: Transaction, arena: ArenaRow, { event, round, staleAt }: OpenRound): void {
  const forecasters = rosterOf(ledger, arena.settings.forecasters).models.map(({ name }) => name);
  const run = queueRun(ledger, tx, {
    forecasters,
    rounds: [idAt(tx, getRound(tx, round).entry)],
    modes: [arena.settings.gatherNews ? 'both' : 'market'],
    budget: budgetOf(arena),
    staleAt,
  });
  const sql = 'UPDATE arena_rounds SET step = ?, run = ? WHERE arena = ? AND event = ? AND round = ?';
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
    if (!(await gatherNews(turn, round))) continue;
    await ledger.write((tx) => {
      const arena = ifAskable(turn, round);
      if (arena) queue(ledger, tx, arena, round);
    });
  }
}
