import { procedure } from '../procedure.ts';

const api = procedure.compare;

export const compare = {
  pair: api.pair.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'comparePair', input)),
  matrix: api.matrix.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'compareAll', input)),
};
