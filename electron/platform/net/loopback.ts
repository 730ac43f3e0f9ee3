import { hash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { addressOf, checkReach, directUrl, LOOPBACK, type Reach } from './reach.ts';

/** Inline styles are for React Aria and ECharts, which inject them. Nothing remote can load. */
export const PAGE_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** Room for a crowd of agents that all connect just before a deadline. */
const BACKLOG = 2048;
const DRAIN_MS = 5000;

export type Answer = (request: IncomingMessage, response: ServerResponse, url: URL) => Promise<void>;

export interface Listener {
  port: number;
  /** The address to give to others, without a closing slash. */
  url: string;
  close(): void;
  /** Takes no new connection, gives the requests that it has 5 s to be answered, and closes. */
  drain(): Promise<void>;
}

export function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(body));
}

export function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  reply(response, status, { defined: false, code, status, message });
}

export function carries({ headers }: IncomingMessage, token: string): boolean {
  const digest = (text = ''): Buffer => hash('sha256', text, 'buffer');
  return timingSafeEqual(digest(headers.authorization), digest(`Bearer ${token}`));
}

/** Stops DNS rebinding, and pages of other origins. */
function isFromHere({ headers, socket }: IncomingMessage, reach: Reach): boolean {
  const port = socket.localPort ?? 0;
  return [directUrl(reach, port), `http://localhost:${port}`, addressOf(reach, port)]
    .map((address) => new URL(address))
    .some(({ host, origin }) => host === headers.host?.toLowerCase() && (headers.origin ?? origin) === origin);
}

/** Takes a folder off the front of a request's path, if it is there. */
export function enter(folder: string, request: IncomingMessage): boolean {
  const isInside = request.url?.startsWith(`${folder}/`) ?? false;
  if (isInside) request.url = request.url?.slice(folder.length);
  return isInside;
}

async function guarded(
  answer: Answer,
  reach: Reach,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  response.setHeaders(new Map(Object.entries(PAGE_HEADERS)));
  if (!isFromHere(request, reach)) return refuse(response, 403, 'FORBIDDEN', 'The Host or Origin is not this server.');
  const folder = new URL(addressOf(reach, 0)).pathname.replace(/\/$/, '');
  if (request.url === folder) return void response.writeHead(308, { location: `${folder}/` }).end();
  enter(folder, request);
  const url = URL.parse(request.url ?? '/', `http://${LOOPBACK}`);
  return url ? answer(request, response, url) : refuse(response, 400, 'BAD_REQUEST', 'The address is malformed.');
}

/** Every HTTP server of Reckoner's is made here, so none lacks the checks. Port 0 takes any free one. */
export async function listenOnLoopback(port: number, answer: Answer, reach: Reach = {}): Promise<Listener> {
  checkReach(reach);
  const open = new Set<ServerResponse>();
  const server = createServer((request, response) => {
    open.add(response.once('close', () => open.delete(response)));
    guarded(answer, reach, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else if (error instanceof UserError) refuse(response, 422, 'UNPROCESSABLE_CONTENT', error.message);
      else refuse(response, 500, 'INTERNAL_SERVER_ERROR', messageOf(error));
    });
  });
  try {
    await once(server.listen(port, reach.host ?? LOOPBACK, BACKLOG), 'listening');
  } catch (error) {
    throw new UserError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another port.`);
  }
  async function drain(): Promise<void> {
    server.close();
    // A response that has begun and not ended is a stream, which would never end.
    const isAwaited = (response: ServerResponse): boolean => !response.headersSent || response.writableEnded;
    const until = performance.now() + DRAIN_MS;
    while (open.values().some(isAwaited) && performance.now() < until) await sleep(10);
    server.closeAllConnections();
  }
  const taken = (server.address() as AddressInfo).port;
  return { port: taken, url: addressOf(reach, taken), close: () => server.close().closeAllConnections(), drain };
}
