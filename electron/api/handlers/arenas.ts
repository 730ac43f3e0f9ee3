import { addArena, editArena, removeArena, setPaused } from '../../forecasting/arenas/manage.ts';
import { listArenas, showArena } from '../../forecasting/arenas/report.ts';
import { procedure } from '../procedure.ts';

const api = procedure.arenas;

export const arenas = {
  list: api.list.handler(({ context }) => listArenas(context.deps)),
  get: api.get.handler(({ context, input }) => showArena(context.deps, input.name)),
  add: api.add.handler(async ({ context: { deps }, input }) => {
    await addArena(deps.ledger, input);
    return showArena(deps, input.name).arena;
  }),
  edit: api.edit.handler(async ({ context: { deps }, input: { name, newName = name, settings } }) => {
    await editArena(deps.ledger, name, { name: newName, settings });
    return showArena(deps, newName).arena;
  }),
  setPaused: api.setPaused.handler(async ({ context: { deps }, input }) => {
    await setPaused(deps.ledger, input.name, input.paused);
    return showArena(deps, input.name).arena;
  }),
  remove: api.remove.handler(({ context, input }) => removeArena(context.deps.ledger, input.name)),
};
