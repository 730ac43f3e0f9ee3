import { ORPCError } from '@orpc/server';
import { REQUESTS_AT_ONCE, REQUESTS_PER_SECOND } from '../../../shared/contract/agent-api.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Caller, findCaller } from './tokens.ts';

export const TOO_LARGE = 'The request is over the limit of 1 MiB.';

export function authenticate({ ledger }: Dependencies, token: string): Caller {
  const caller = findCaller(ledger.db, token);
  if (!caller) throw new ORPCError('UNAUTHORIZED', { message: 'The agent token is missing, wrong or revoked.' });
  return caller;
}

/** Returns what to call once the request has ended. */
type Admit = (deps: Dependencies, token: string, bytes: number) => () => void;

function tooMany(limit: string): Error {
  return new ORPCError('TOO_MANY_REQUESTS', {
    message: `Over the limit of ${limit}. Wait a second and send it again.`,
  });
}

/** What a request must pass before it is read, over HTTP and MCP alike. One agent's flood costs the others nothing. */
export function agentGate(): Admit {
  const agents = new Map<string, { admitted: number[]; open: number }>();
  return (deps, token, bytes) => {
    const { id } = authenticate(deps, token);
    const agent = agents.get(id) ?? { admitted: [], open: 0 };
    agents.set(id, agent);
    const now = deps.clock.now();
    // The distance, so that a clock which is set back locks nobody out.
    agent.admitted = agent.admitted.filter((time) => Math.abs(now - time) < SECOND);
    if (agent.admitted.length >= REQUESTS_PER_SECOND) throw tooMany(`${REQUESTS_PER_SECOND} requests a second`);
    if (agent.open >= REQUESTS_AT_ONCE) throw tooMany(`${REQUESTS_AT_ONCE} requests at once`);
    agent.admitted.push(now);
    if (bytes > LIMITS.requestBytes) throw new ORPCError('PAYLOAD_TOO_LARGE', { message: TOO_LARGE });
    agent.open++;
    return () => {
      agent.open--;
    };
  };
}
