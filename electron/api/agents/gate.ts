import { ORPCError } from '@orpc/server';
import { REQUESTS_AT_ONCE, REQUESTS_PER_SECOND } from '../../../shared/contract/agent-api.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { networkOf } from '../../platform/net/reach.ts';
import { type Caller, findCaller } from './tokens.ts';

const STRANGERS = { bytes: 16 * 1024, atOnce: 20, inAll: 1000 };

export function tooLarge(largest: number): Error {
  const limit = largest === LIMITS.requestBytes ? '1 MiB' : `${largest / 1024} KiB without a token`;
  return new ORPCError('PAYLOAD_TOO_LARGE', { message: `The request is over the limit of ${limit}.` });
}

export function authenticate({ ledger }: Dependencies, token: string): Caller {
  const caller = findCaller(ledger.db, token);
  if (!caller) throw new ORPCError('UNAUTHORIZED', { message: 'The agent token is missing, wrong or revoked.' });
  return caller;
}

/** Held until the request has ended. */
interface Pass extends Disposable {
  /** The bytes that its body may have. */
  largest: number;
}

function tooMany(limit: string): Error {
  return new ORPCError('TOO_MANY_REQUESTS', {
    message: `Over the limit of ${limit}. Wait a second and send it again.`,
  });
}

/** What a request must pass before it is read, over HTTP and MCP alike. One agent's flood costs the others nothing. */
export function agentGate(): (deps: Dependencies, token: string, bytes: number) => Pass {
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
    if (bytes > LIMITS.requestBytes) throw tooLarge(LIMITS.requestBytes);
    agent.open++;
    return { largest: LIMITS.requestBytes, [Symbol.dispose]: () => agent.open-- };
  };
}

/** The same for a request that needs no token. It keeps only the addresses that have one open. */
export function strangerGate(): (address: string, bytes: number) => Pass {
  const open = new Map<string, number>();
  let inAll = 0;
  function count(network: string, change: number): void {
    inAll += change;
    open.set(network, (open.get(network) ?? 0) + change);
    if (open.get(network) === 0) open.delete(network);
  }
  return (address, bytes) => {
    const network = networkOf(address);
    if ((open.get(network) ?? 0) >= STRANGERS.atOnce || inAll >= STRANGERS.inAll)
      throw tooMany('requests at once without a token');
    if (bytes > STRANGERS.bytes) throw tooLarge(STRANGERS.bytes);
    count(network, 1);
    return { largest: STRANGERS.bytes, [Symbol.dispose]: () => count(network, -1) };
  };
}
