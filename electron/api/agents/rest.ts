import type { IncomingMessage, ServerResponse } from 'node:http';
import { OpenAPIHandler } from '@orpc/openapi/node';
import { type AnyRouter, ORPCError } from '@orpc/server';
import { experimental_ZodSmartCoercionPlugin as CoercionPlugin } from '@orpc/zod/zod4';
import { AGENT_PREFIX, agentApi } from '../../../shared/contract/agent-api.ts';
import { joiningApi, PUBLIC_READS } from '../../../shared/contract/joining.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { isJoiningOn, isReadingOn } from '../../ledger/queries/public-access.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Host } from '../../platform/host.ts';
import { type Answer, refuse, reply, tokenOf, type Visit } from '../../platform/net/server.ts';
import { parseBody, readBody } from './body.ts';
import { agentGate, strangerGate } from './gate.ts';
import { openApiDocument } from './openapi.ts';
import { joiningRouter, readingRouter } from './public.ts';
import { type AgentContext, agentRouter, arrivedNow } from './router.ts';
import { findCaller } from './tokens.ts';
import { fairTurns } from './turns.ts';

const DOCUMENT = `${AGENT_PREFIX}/openapi.json`;
const MCP = `${AGENT_PREFIX}/mcp`;
const REGISTER = `${AGENT_PREFIX}${joiningApi.register['~orpc'].route.path}`;
const PUBLIC_PATHS = PUBLIC_READS.map((name) => `${AGENT_PREFIX}${agentApi[name]['~orpc'].route.path}`);
const ADVICE: Record<number, [string, string]> = { 401: ['www-authenticate', 'Bearer'], 429: ['retry-after', '1'] };

function isOpenToAll(db: Reader, path: string, token: string): boolean {
  if (path === REGISTER) return true;
  // A wrong token is told so, and is not taken for none.
  if (token !== '') return false;
  return path === MCP ? isReadingOn(db) || isJoiningOn(db) : PUBLIC_PATHS.includes(path) && isReadingOn(db);
}

type Route = (
  request: IncomingMessage,
  response: ServerResponse,
  context: AgentContext,
  body: unknown,
) => Promise<void>;

function restOf(router: AnyRouter): Route {
  // Only a query is coerced from text. In a body, a probability must be a number.
  const [reads, writes] = [new OpenAPIHandler(router, { plugins: [new CoercionPlugin()] }), new OpenAPIHandler(router)];
  return async (request, response, context, body) => {
    const handler = request.method === 'GET' ? reads : writes;
    const { matched } = await handler.handle(Object.assign(request, { body }), response, {
      prefix: AGENT_PREFIX,
      context,
    });
    if (!matched) refuse(response, 404, 'NOT_FOUND', `No such route. They are listed at ${DOCUMENT}.`);
  };
}

/** Loaded by its first request, so that no other waits for the SDK. */
const overMcp: Route = async (...given) => (await import('./mcp.ts')).answerMcp(...given);

/** The agent API as REST and as MCP. It knows nothing of the owner's router, so no token can lead there from here. */
export function answerAgents(host: Pick<Host, 'current' | 'runTask' | 'log'>, address?: string): Answer {
  const [admit, admitStranger, turnOf] = [agentGate(), strangerGate(), fairTurns()];
  const [forAgents, forStrangers] = [restOf(agentRouter), restOf({ ...readingRouter, ...joiningRouter })];
  const onFault = (error: unknown): void => host.log?.failed('route agent', error);
  let document: Promise<object> | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse, path: string, visit: Visit): Promise<void> {
    const { method, headers, headersDistinct } = request;
    const [deps, token, stated] = [host.current(), tokenOf(request), Number(headers['content-length'] ?? 0)];
    const isStranger = isOpenToAll(deps.ledger.db, path, token);
    const isDocument = method === 'GET' && path === DOCUMENT;
    if ((isStranger || isDocument || !findCaller(deps.ledger.db, token)) && visit.turnsAway()) return;
    if (isDocument) return reply(response, 200, await (document ??= openApiDocument(address)));
    using pass = isStranger ? admitStranger(visit.address, stated) : admit(deps, token, stated);
    if (method === 'POST' && !headers['content-type']?.startsWith('application/json')) {
      return refuse(response, 415, 'UNSUPPORTED_MEDIA_TYPE', 'Send JSON, with "Content-Type: application/json".');
    }
    const body = await readBody(request, pass.largest);
    // All who read without a token count as one caller, and so do all who join.
    const nextTurn = (): Promise<void> => turnOf(isStranger ? (path === REGISTER ? 'joining' : 'reading') : token);
    const context: AgentContext = {
      ...arrivedNow(deps, body.length, visit.waitedMs()),
      token,
      isStranger,
      onFault,
      nextTurn,
      runTask: host.runTask,
      headerKey: headersDistinct['idempotency-key']?.join(),
    };
    await nextTurn();
    response.setTimeout(10 * MINUTE);
    const route = path === MCP ? overMcp : isStranger ? forStrangers : forAgents;
    await route(request, response, context, method === 'POST' ? parseBody(body) : null);
  }

  return (request, response, { pathname }, visit) =>
    answer(request, response, pathname, visit).catch((error: unknown) => {
      if (!(error instanceof ORPCError)) throw error;
      const advice = ADVICE[error.status];
      if (advice) response.setHeader(...advice);
      refuse(response, error.status, String(error.code), error.message);
    });
}
