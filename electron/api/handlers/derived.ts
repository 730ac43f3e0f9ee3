import { addDerived, listDerived, removeDerived } from '../../scoring/table/define.ts';
import { procedure } from '../procedure.ts';

const api = procedure.derived;

export const derived = {
  list: api.list.handler(({ context }) => context.deps.ledger.read(listDerived)),
  add: api.add.handler(({ context, input }) => addDerived(context.deps, input)),
  remove: api.remove.handler(({ context, input }) => removeDerived(context.deps, input.name)),
};
