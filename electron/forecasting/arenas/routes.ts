import type { Routes } from '../../platform/routes.ts';
import { addArena, editArena, removeArena, setPaused } from './manage.ts';
import { listArenas, showArena } from './report.ts';

export const arenas: Routes<'arenas'> = {
  list: ({ deps }) => listArenas(deps),
  get: ({ deps, input }) => showArena(deps, input.name),
  add: async ({ deps, input }) => {
    await addArena(deps.ledger, input);
    return showArena(deps, input.name).arena;
  },
  edit: async ({ deps, input: { name, newName = name, settings } }) => {
    await editArena(deps.ledger, name, { name: newName, settings });
    return showArena(deps, newName).arena;
  },
  setPaused: async ({ deps, input }) => {
    await setPaused(deps.ledger, input.name, input.paused);
    return showArena(deps, input.name).arena;
  },
  remove: ({ deps, input }) => removeArena(deps.ledger, input.name),
};
