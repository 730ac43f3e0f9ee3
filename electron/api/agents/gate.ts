import { ORPCError } from '@orpc/server';
import { REQUESTS_PER_SECOND } from '../../../shared/contract/agent-api.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { SECOND } from '../../../shared/time.ts';
import type { Dependencies } from '../../dependencies.ts';
import { type Caller, findCaller } from './tokens.ts';

export const TOO_LARGE = 'The request is over the limit of 1 MiB.';

export function authenticate({ ledger }: Dependencies, token: string): Caller {
  const caller = findCaller(ledger.db, token);
  if (!caller) throw new ORPCError('UNAUTHORIZED', { message: 'The agent token is missing, wrong or revoked.' });
  return caller;
}

export type Admit = (deps: Dependencies, token: string, bytes: number) => void;

/** What a request must pass before it is read, over HTTP and MCP alike. One agent's flood costs the others nothing. */
export function agentGate(): Admit {
  const admitted = new Map<string, number[]>();
  return (deps, token, bytes) => {
    const { id } = authenticate(deps, token);
    const now = deps.clock.now();
    // The distance, so that a clock which is set back locks nobody out.
    const recent = (admitted.get(id) ?? []).filter((time) => Math.abs(now - time) < SECOND);
    if (recent.length >= REQUESTS_PER_SECOND) {
      const message = `Over the limit of ${REQUESTS_PER_SECOND} requests a second. Wait a second and send it again.`;
      throw new ORPCError('TOO_MANY_REQUESTS', { message });
    }
    admitted.set(id, [...recent, now]);
    if (bytes > LIMITS.requestBytes) throw new ORPCError('PAYLOAD_TOO_LARGE', { message: TOO_LARGE });
  };
}
