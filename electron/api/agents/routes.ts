import type { Routes } from '../../platform/routes.ts';
import { scoring } from '../../scoring/table/task.ts';
import { readAccess, setAccess } from './access.ts';
import { addAgent, listAgents, reissueToken, revokeToken } from './tokens.ts';

export const agents: Routes<'agents'> = {
  list: ({ deps }) => listAgents(deps.ledger.db),
  add: ({ deps, input }) => addAgent(deps.ledger, input.name),
  reissue: ({ deps, input }) => reissueToken(deps.ledger, input.name),
  revoke: ({ deps, input }) => revokeToken(deps.ledger, input.name),
  scorecards: scoring(async () => (await import('./scorecards.ts')).readScorecards),
  access: ({ deps }) => deps.ledger.read(readAccess),
  setAccess: ({ deps, input }) => setAccess(deps.ledger, input),
};
