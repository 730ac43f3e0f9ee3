import type { Routes } from '../../platform/routes.ts';
import { readFilterChoices } from './choices.ts';
import { addDerived, listDerived, removeDerived } from './derivations.ts';
import { scoring } from './task.ts';

const leaderboard = scoring(async () => (await import('./leaderboard.ts')).readLeaderboard);

export const scores: Routes<'scores'> = {
  choices: ({ deps }) => deps.ledger.read(readFilterChoices),
  refresh: scoring(async () => (await import('./table.ts')).refreshTable),
  leaderboard,
  first: leaderboard,
};

export const derived: Routes<'derived'> = {
  list: ({ deps }) => deps.ledger.read(listDerived),
  add: ({ deps, input }) => addDerived(deps, input),
  remove: ({ deps, input }) => removeDerived(deps, input.name),
};
