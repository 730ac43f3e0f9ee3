import { readPositionBook } from '../../claims/positions.ts';
import { stateRule } from '../../claims/state-rule.ts';
import { takePosition } from '../../claims/take-position.ts';
import { procedure } from '../procedure.ts';

const api = procedure.claims;

export const claims = {
  list: api.list.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'listClaims', input)),
  count: api.count.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'countClaims', input)),
  exposure: api.exposure.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'measureExposure', input)),
  drift: api.drift.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'listDrift', input)),
  positions: api.positions.handler(({ context }) => context.deps.ledger.read(readPositionBook)),
  takePosition: api.takePosition.handler(({ context, input }) => takePosition(context.deps, input)),
  stateRule: api.stateRule.handler(({ context, input }) => stateRule(context.deps.ledger, input)),
};
