import type { Routes } from '../../platform/routes.ts';
import { scoring } from '../../scoring/table/task.ts';
import { reissueToken, revokeToken } from '../tokens.ts';
import { readAccess, setAccess, setPublic } from './access.ts';
import { invite, listInvitations, revokeInvitation } from './invitations.ts';
import { addAgent, listAgents } from './tokens.ts';

export const agents: Routes<'agents'> = {
  list: ({ deps }) => listAgents(deps.ledger.db),
  add: ({ deps, input }) => addAgent(deps.ledger, input.name),
  reissue: ({ deps, input }) => reissueToken(deps.ledger, 'agent', input.name),
  revoke: ({ deps, input }) => revokeToken(deps.ledger, 'agent', input.name),
  scorecards: scoring(async () => (await import('./scorecards.ts')).readScorecards),
  access: ({ deps }) => deps.ledger.read(readAccess),
  setAccess: ({ deps, input }) => setAccess(deps.ledger, input),
  setPublic: ({ deps, input }) => setPublic(deps.ledger, input),
  invitations: ({ deps }) => listInvitations(deps.ledger),
  invite: ({ deps, input }) => invite(deps.ledger, input),
  revokeInvitation: ({ deps, input }) => revokeInvitation(deps.ledger, input.id),
};
