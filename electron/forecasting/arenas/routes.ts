import type { Arena } from '../../../shared/contract/arenas.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Writer } from '../../ledger/sql.ts';
import type { Routes } from '../../platform/routes.ts';
import { getTemplate } from '../../questions/challenges/templates.ts';
import { scoring } from '../../scoring/table/task.ts';
import { saveBudget } from '../calls/spend.ts';
import { noteActivity } from './activity.ts';
import { resumeCapped } from './budget.ts';
import { listArenas, showArena } from './report.ts';
import { reviewArena } from './review.ts';
import { listSites, withFullPath } from './sites.ts';
import { type ArenaRow, arenaNamed, budgetOf, readArenas, rosterOf } from './store.ts';
import { dropWaiting, openRounds } from './upkeep.ts';

type Draft = Pick<Arena, 'name' | 'settings'>;

function check(ledger: Ledger, { name, settings }: Draft, own?: ArenaRow): void {
  if (readArenas(ledger.db).some((other) => other.name === name && other.id !== own?.id)) {
    throw new UserError(`There is already an arena called "${name}".`);
  }
  if (settings.venues.length + settings.templates.length === 0 && !settings.challenges) {
    throw new UserError("Choose at least one venue or template, or this workspace's challenges.");
  }
  for (const id of settings.templates) getTemplate(id);
  const { problems } = rosterOf(ledger, settings.forecasters);
  if (problems.length > 0) throw new UserError(problems.join(' '));
}

function stopAsking(db: Writer, arena: ArenaRow, reason: string, now: number): void {
  for (const round of openRounds(db, arena)) dropWaiting(db, round, reason, now);
}

export const arenas: Routes<'arenas'> = {
  list: ({ deps }) => listArenas(deps),
  names: ({ deps }) => readArenas(deps.ledger.db).map(({ name }) => name),
  get: ({ deps, input }) => showArena(deps, input.name),
  standings: scoring(async () => (await import('./standings.ts')).readStandings),
  challengeStandings: scoring(async () => (await import('./standings.ts')).readChallengeStandings),
  review: ({ deps, input: { name, settings } }) =>
    reviewArena(deps, settings, name === undefined ? undefined : arenaNamed(deps.ledger.db, name)),
  async add({ deps, input: { name, settings, paused = false } }) {
    await deps.ledger.write((tx) => {
      check(deps.ledger, { name, settings });
      const sql = 'INSERT INTO arenas (name, settings, paused, created_at) VALUES (?, ?, ?, ?)';
      tx.run(sql, name, JSON.stringify(withFullPath(tx, settings)), Number(paused), deps.ledger.now());
    });
    return showArena(deps, name).arena;
  },
  async edit({ deps, input: { name, newName = name, settings } }) {
    await deps.ledger.write((tx) => {
      const arena = arenaNamed(tx, name);
      check(deps.ledger, { name: newName, settings }, arena);
      const isRaised = settings.dailyBudgetUsd > arena.settings.dailyBudgetUsd;
      const sql = 'UPDATE arenas SET name = ?, settings = ?, intake_at = 0, spent_until = ? WHERE id = ?';
      tx.run(
        sql,
        newName,
        JSON.stringify(withFullPath(tx, settings, arena)),
        isRaised ? 0 : arena.spentUntil,
        arena.id,
      );
      // A new budget holds at once, for the calls that already wait too.
      saveBudget(tx, budgetOf({ ...arena, settings }));
      resumeCapped(tx, arena);
    });
    return showArena(deps, newName).arena;
  },
  async setPublishing({ deps, input: { name, publish } }) {
    await deps.ledger.write((tx) => {
      const arena = arenaNamed(tx, name);
      const settings = withFullPath(tx, { ...arena.settings, publish }, arena);
      tx.run('UPDATE arenas SET settings = ? WHERE id = ?', JSON.stringify(settings), arena.id);
    });
    return showArena(deps, name).arena;
  },
  sites: ({ deps }) => listSites(deps.ledger.db),
  async setPaused({ deps, input: { name, paused } }) {
    await deps.ledger.write((tx) => {
      const arena = arenaNamed(tx, name);
      if (arena.paused === paused) return;
      tx.run('UPDATE arenas SET paused = ?, intake_at = 0 WHERE id = ?', Number(paused), arena.id);
      if (paused) stopAsking(tx, arena, 'Its arena was paused', deps.ledger.now());
      noteActivity(tx, arena.id, deps.ledger.now(), { kind: 'note', message: paused ? 'Paused.' : 'Resumed.' });
    });
    return showArena(deps, name).arena;
  },
  remove: ({ deps: { ledger }, input }) =>
    ledger.write((tx) => {
      const arena = arenaNamed(tx, input.name);
      stopAsking(tx, arena, 'Its arena was removed', ledger.now());
      for (const table of ['arena_events', 'arena_rounds', 'arena_activity']) {
        tx.run(`DELETE FROM ${table} WHERE arena = ?`, arena.id);
      }
      tx.run('DELETE FROM arenas WHERE id = ?', arena.id);
    }),
};
