import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Writer } from '../../ledger/sql.ts';
import { saveBudget } from '../calls/spend.ts';
import { noteActivity } from './activity.ts';
import { rosterOf } from './roster.ts';
import { type ArenaRow, arenaNamed, budgetOf, readArenas } from './store.ts';
import { dropWaiting, openRounds, resumeCapped } from './upkeep.ts';

interface Draft {
  name: string;
  settings: ArenaSettings;
}

function check(ledger: Ledger, { name, settings }: Draft, own?: ArenaRow): void {
  if (readArenas(ledger.db).some((other) => other.name === name && other.id !== own?.id)) {
    throw new UserError(`There is already an arena called "${name}".`);
  }
  const { problems } = rosterOf(ledger, settings.forecasters);
  if (problems.length > 0) throw new UserError(problems.join(' '));
}

export async function addArena(ledger: Ledger, draft: Draft & { paused?: boolean }): Promise<void> {
  await ledger.write((tx) => {
    check(ledger, draft);
    tx.run(
      'INSERT INTO arenas (name, settings, paused, created_at) VALUES (?, ?, ?, ?)',
      draft.name,
      JSON.stringify(draft.settings),
      Number(draft.paused ?? false),
      ledger.now(),
    );
  });
}

/** A new budget holds at once, for the calls that already wait too. */
export async function editArena(ledger: Ledger, name: string, draft: Draft): Promise<void> {
  await ledger.write((tx) => {
    const arena = arenaNamed(tx, name);
    check(ledger, draft, arena);
    tx.run(
      'UPDATE arenas SET name = ?, settings = ?, intake_at = 0, spent_until = iif(?, 0, spent_until) WHERE id = ?',
      draft.name,
      JSON.stringify(draft.settings),
      Number(draft.settings.dailyBudgetUsd > arena.settings.dailyBudgetUsd),
      arena.id,
    );
    saveBudget(tx, budgetOf({ ...arena, settings: draft.settings }));
    for (const round of openRounds(tx, arena)) resumeCapped(tx, round);
  });
}

function stopAsking(db: Writer, arena: ArenaRow, reason: string, now: number): void {
  for (const round of openRounds(db, arena)) dropWaiting(db, round, reason, now);
}

export async function setPaused(ledger: Ledger, name: string, paused: boolean): Promise<void> {
  await ledger.write((tx) => {
    const arena = arenaNamed(tx, name);
    if (arena.paused === paused) return;
    tx.run('UPDATE arenas SET paused = ?, intake_at = 0 WHERE id = ?', Number(paused), arena.id);
    if (paused) stopAsking(tx, arena, 'Its arena was paused', ledger.now());
    noteActivity(tx, arena.id, ledger.now(), { kind: 'note', message: paused ? 'Paused.' : 'Resumed.' });
  });
}

export async function removeArena(ledger: Ledger, name: string): Promise<void> {
  await ledger.write((tx) => {
    const arena = arenaNamed(tx, name);
    stopAsking(tx, arena, 'Its arena was removed', ledger.now());
    for (const table of ['arena_events', 'arena_rounds', 'arena_activity']) {
      tx.run(`DELETE FROM ${table} WHERE arena = ?`, arena.id);
    }
    tx.run('DELETE FROM arenas WHERE id = ?', arena.id);
  });
}
