import { countOf } from '../../shared/format.ts';
import type { RunOrder } from '../forecasting/runs/plan.ts';
import { startRun } from '../forecasting/runs/start.ts';
import { idAt } from '../ledger/entries.ts';
import { getRound } from '../ledger/queries/rounds.ts';
import { noteActivity } from './activity.ts';
import { gatherNews } from './news.ts';
import { rosterOf } from './roster.ts';
import { budgetOf, ifStillOn, type Turn } from './store.ts';
import { type OpenRound, openRounds } from './upkeep.ts';

async function queue({ deps, arena: stale }: Turn, { event, round }: OpenRound): Promise<void> {
  const { ledger } = deps;
  const arena = ifStillOn(ledger.db, stale);
  if (!arena) return;
  const forecasters = rosterOf(ledger, arena.settings.forecasters).models.map(({ name }) => name);
  const order: RunOrder = {
    forecasters,
    rounds: [idAt(ledger.db, getRound(ledger.db, round).entry)],
    modes: [arena.settings.gatherNews ? 'both' : 'market'],
    budget: budgetOf(arena),
  };
  const run = (await startRun(deps, order)).run?.id;
  await ledger.write((tx) => {
    const sql = 'UPDATE arena_rounds SET step = ?, run = ? WHERE arena = ? AND event = ? AND round = ?';
    tx.run(sql, run === undefined ? 'done' : 'queued', run ?? null, arena.id, event, round);
    const message = `Took a round, and asked ${countOf(forecasters.length, 'forecaster')}.`;
    noteActivity(tx, arena.id, ledger.now(), { kind: 'round', event, message });
  });
}

/** Gives each round that has been taken its sources and its run. */
export async function advanceRounds(turn: Turn): Promise<void> {
  const { ledger } = turn.deps;
  for (const round of openRounds(ledger.db, turn.arena)) {
    if (round.run !== null || round.retryAt > ledger.now() || round.staleAt <= ledger.now()) continue;
    if (await gatherNews(turn, round)) await queue(turn, round);
  }
}
