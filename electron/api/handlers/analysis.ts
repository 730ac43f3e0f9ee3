import { correctStructure, readStructure } from '../../analysis/structure.ts';
import { procedure } from '../procedure.ts';

const api = procedure.analysis;

export const analysis = {
  breakdown: api.breakdown.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'breakdown', input)),
  reliability: api.reliability.handler(({ context: { host, deps }, input }) =>
    host.runTask(deps, 'reliability', input),
  ),
  conservatism: api.conservatism.handler(({ context: { host, deps }, input }) =>
    host.runTask(deps, 'conservatism', input),
  ),
  consistency: api.consistency.handler(({ context: { host, deps }, input }) =>
    host.runTask(deps, 'consistency', input),
  ),
  returns: api.returns.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'returns', input)),
  skill: api.skill.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'skill', input)),
  behind: api.behind.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'behind', input)),
  structure: api.structure.handler(({ context, input }) =>
    context.deps.ledger.read((db) => readStructure(db, input.event)),
  ),
  correctStructure: api.correctStructure.handler(({ context, input }) => correctStructure(context.deps.ledger, input)),
};
