import { correctStructure, readStructure } from '../../scoring/analyses/structure.ts';
import { procedure } from '../procedure.ts';

const api = procedure.analysis;

export const analysis = {
  breakdown: api.breakdown.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'breakdown', input, { signal }),
  ),
  reliability: api.reliability.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'reliability', input, { signal }),
  ),
  firstReliability: api.firstReliability.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'firstReliability', input, { signal }),
  ),
  conservatism: api.conservatism.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'conservatism', input, { signal }),
  ),
  consistency: api.consistency.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'consistency', input, { signal }),
  ),
  returns: api.returns.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'returns', input, { signal }),
  ),
  skill: api.skill.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'skill', input, { signal }),
  ),
  behind: api.behind.handler(({ context: { host, deps }, input, signal }) =>
    host.runTask(deps, 'behind', input, { signal }),
  ),
  structure: api.structure.handler(({ context, input }) =>
    context.deps.ledger.read((db) => readStructure(db, input.event)),
  ),
  correctStructure: api.correctStructure.handler(({ context, input }) => correctStructure(context.deps.ledger, input)),
};
