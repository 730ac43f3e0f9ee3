import type { Routes } from '../../platform/routes.ts';
import { readAccess, setAccess } from './access.ts';
import { addAgent, listAgents, reissueToken, revokeToken } from './tokens.ts';

export const agents: Routes<'agents'> = {
  list: ({ deps }) => listAgents(deps.ledger.db),
  add: ({ deps, input }) => addAgent(deps.ledger, input.name),
  reissue: ({ deps, input }) => reissueToken(deps.ledger, input.name),
  revoke: ({ deps, input }) => revokeToken(deps.ledger, input.name),
  access: ({ deps }) => deps.ledger.read(readAccess),
  setAccess: ({ deps, input }) => setAccess(deps.ledger, input),
};
