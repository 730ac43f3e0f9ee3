import { readAccess, setAccess } from '../agents/access.ts';
import { addAgent, listAgents, reissueToken, revokeToken } from '../agents/tokens.ts';
import { procedure } from '../procedure.ts';

const api = procedure.agents;

export const agents = {
  list: api.list.handler(({ context }) => listAgents(context.deps.ledger.db)),
  add: api.add.handler(({ context, input }) => addAgent(context.deps.ledger, input.name)),
  reissue: api.reissue.handler(({ context, input }) => reissueToken(context.deps.ledger, input.name)),
  revoke: api.revoke.handler(({ context, input }) => revokeToken(context.deps.ledger, input.name)),
  access: api.access.handler(({ context }) => context.deps.ledger.read(readAccess)),
  setAccess: api.setAccess.handler(({ context, input }) => setAccess(context.deps.ledger, input)),
};
