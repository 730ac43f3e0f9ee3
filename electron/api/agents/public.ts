import { implement } from '@orpc/server';
import { joiningApi, PUBLIC_READS } from '../../../shared/contract/joining.ts';
import { register } from './invitations.ts';
import { type AgentContext, agentRouter, onWorkspace } from './router.ts';

const api = implement(joiningApi, { initialInputValidationIndex: 1, initialOutputValidationIndex: 1 })
  .$context<AgentContext>()
  .use(async ({ context, next }) => onWorkspace(context, () => next()));

export const joiningRouter = {
  register: api.register.handler(({ context, input }) => register(context.deps.ledger, input)),
};

export const readingRouter = Object.fromEntries(PUBLIC_READS.map((name) => [name, agentRouter[name]]));
