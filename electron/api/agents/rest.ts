import type { IncomingMessage, ServerResponse } from 'node:http';
import { OpenAPIHandler } from '@orpc/openapi/node';
import { onError, ORPCError } from '@orpc/server';
import { BodyLimitPlugin } from '@orpc/server/node';
import { experimental_ZodSmartCoercionPlugin as CoercionPlugin } from '@orpc/zod/zod4';
import { AGENT_PREFIX } from '../../../shared/contract/agent-api.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Host } from '../../platform/host.ts';
import { type Answer, refuse, reply } from '../../platform/net/loopback.ts';
import { agentGate, TOO_LARGE } from './gate.ts';
import { openApiDocument } from './openapi.ts';
import { agentRouter } from './router.ts';

const DOCUMENT = `${AGENT_PREFIX}/openapi.json`;
const ADVICE: Record<number, [string, string]> = { 401: ['www-authenticate', 'Bearer'], 429: ['retry-after', '1'] };

function tokenOf({ headers }: IncomingMessage): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

/** A body that states no length is only found too large as it is read. */
function nameTheLimit(error: unknown): void {
  if (error instanceof ORPCError && error.code === 'PAYLOAD_TOO_LARGE') error.message = TOO_LARGE;
}

/** The agent API as REST. It knows nothing of the owner's router, so no token can lead there from here. */
export function answerAgents(host: Pick<Host, 'current' | 'runTask'>): Answer {
  const admit = agentGate();
  // Only a query is coerced from text. In a body, a probability must be a number.
  const reads = new OpenAPIHandler(agentRouter, { plugins: [new CoercionPlugin()] });
  const writes = new OpenAPIHandler(agentRouter, {
    plugins: [new BodyLimitPlugin({ maxBodySize: LIMITS.requestBytes })],
    interceptors: [onError(nameTheLimit)],
  });
  let document: Promise<object> | undefined;

  async function route(request: IncomingMessage, response: ServerResponse, deps: Dependencies): Promise<void> {
    const { method, headers, headersDistinct } = request;
    if (method === 'POST' && !headers['content-type']?.startsWith('application/json')) {
      return refuse(response, 415, 'UNSUPPORTED_MEDIA_TYPE', 'Send JSON, with "Content-Type: application/json".');
    }
    const context = {
      deps,
      token: tokenOf(request),
      runTask: host.runTask,
      headerKey: headersDistinct['idempotency-key']?.join(),
    };
    const handler = method === 'GET' ? reads : writes;
    const { matched } = await handler.handle(request, response, { prefix: AGENT_PREFIX, context });
    if (!matched) refuse(response, 404, 'NOT_FOUND', `No such route. They are listed at ${DOCUMENT}.`);
  }

  return async (request, response, { pathname }) => {
    const { method, headers } = request;
    if (method === 'GET' && pathname === DOCUMENT) return reply(response, 200, await (document ??= openApiDocument()));
    const deps = host.current();
    try {
      const leave = admit(deps, tokenOf(request), Number(headers['content-length'] ?? 0));
      await route(request, response, deps).finally(leave);
    } catch (error) {
      if (!(error instanceof ORPCError)) throw error;
      const advice = ADVICE[error.status];
      if (advice) response.setHeader(...advice);
      refuse(response, error.status, String(error.code), error.message);
    }
  };
}
