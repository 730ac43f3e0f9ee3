import type { Routes } from '../../platform/routes.ts';
import { scoring } from '../../scoring/table/task.ts';
import { reissueToken, revokeToken } from '../tokens.ts';
import { readAccess, setAccess } from './access.ts';
import { addAgent, listAgents } from './tokens.ts';

export const agents: Routes<'agents'> = {
  list: ({ deps }) => listAgents(deps.ledger.db),
  add: ({ deps, input }) => addAgent(deps.ledger, input.name),
  reissue: ({ deps, input }) => reissueToken(deps.ledger, 'agent', input.name),
  revoke: ({ deps, input }) => revokeToken(deps.ledger, 'agent', input.name),
  scorecards: scoring(async () => (await import('./scorecards.ts')).readScorecards),
  access: ({ deps }) => deps.ledger.read(readAccess),
  setAccess: ({ deps, input }) => setAccess(deps.ledger, input),
};
