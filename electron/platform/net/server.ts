import { hash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { addressOf, checkReach, directUrl, isProxy, LOOPBACK, type Reach } from './reach.ts';
import { type Relay, startRelay } from './relay.ts';
import { STRANGER_LIMIT, strangerCounter } from './strangers.ts';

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
const LINGER_MS = 1000;
/** A whole request may be an upload of 2 GiB. */
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 3_600_000, connectionsCheckingInterval: 1000 };

export const HIDDEN_FAULT = 'The server has a fault, which is in its log. Send this again later.';

export interface Visit {
  /** The sender's, as the proxy gives it. */
  address: string;
  /** Since the latest of its bytes reached this process. */
  waitedMs(): number;
  /** Counts it as having no valid token, and refuses it if its address has sent too many such. */
  turnsAway(weight?: number): boolean;
}

type Exchange = [request: IncomingMessage, response: ServerResponse];
export type Answer = (request: IncomingMessage, response: ServerResponse, url: URL, visit: Visit) => Promise<void>;

export interface ListenOptions extends Reach {
  /** Another thread takes the connections, so that `waitedMs` holds however busy this one is. */
  isRelayed?: boolean;
  /** Takes what an answer throws, of which the sender is then told nothing. */
  onFault?: (error: unknown) => void;
}

export interface Listener {
  port: number;
  /** The address to give to others, without a closing slash. */
  url: string;
  close(): void;
  /** Takes no new connection, gives the requests that it has 5 s to be answered, and closes. */
  drain(): Promise<void>;
}

export function reply(response: ServerResponse, status: number, body: object): void {
  const [text, { req: request }] = [JSON.stringify(body), response];
  const length = Buffer.byteLength(text);
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': length, connection: 'close' });
  const hasBody = Number(request.headers['content-length']) > 0 || 'transfer-encoding' in request.headers;
  if (request.complete || !hasBody) return void response.end(text);
  // Closing on unread bytes resets the connection, and the sender would lose the reply.
  request.pause();
  response.write(text);
  setTimeout(() => response.end(), LINGER_MS).unref();
}

export function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  reply(response, status, { defined: false, code, status, message });
}

/** Empty if it has none. */
export function tokenOf({ headers }: IncomingMessage): string {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

export function carries(request: IncomingMessage, token: string): boolean {
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer');
  return timingSafeEqual(digest(tokenOf(request)), digest(token));
}

/** Takes a folder off the front of a request's path, if it is there. */
export function enter(folder: string, request: IncomingMessage): boolean {
  const isInside = request.url?.startsWith(`${folder}/`) ?? false;
  if (isInside) request.url = request.url?.slice(folder.length);
  return isInside;
}

/** The checks of every request. */
function guard(answer: Answer, reach: Reach, port: number, relay?: Relay): (...given: Exchange) => Promise<void> {
  const own = [directUrl(reach, port), `http://localhost:${port}`, addressOf(reach, port)].map((one) => new URL(one));
  const { pathname, protocol } = new URL(addressOf(reach, port));
  const folder = pathname.replace(/\/$/, '');
  // On this machine alone, everyone has the same address.
  const isOver = (reach.publicUrl ?? reach.host) ? strangerCounter() : () => false;
  return async (request, response) => {
    const { headers, socket } = request;
    response.setHeaders(new Map(Object.entries(PAGE_HEADERS)));
    // Stops DNS rebinding, and pages of other origins.
    if (!own.some(({ host, origin }) => host === headers.host?.toLowerCase() && (headers.origin ?? origin) === origin))
      return refuse(response, 403, 'FORBIDDEN', 'The Host or Origin is not this server.');
    const peer = relay?.arrivalOf(socket)?.peer ?? socket.remoteAddress ?? '';
    // The last is the proxy's own word. Any before it came from the sender.
    const forwarded = (name: string): string | undefined =>
      isProxy(reach, peer) ? headers[`x-forwarded-${name}`]?.toString().split(',').at(-1)?.trim() : undefined;
    if (protocol === 'https:' && forwarded('proto') === 'http' && !reach.allowHttp)
      return refuse(response, 403, 'FORBIDDEN', `Use ${addressOf(reach, port)}.`);
    if (request.url === folder) return void response.writeHead(308, { location: `${folder}/` }).end();
    enter(folder, request);
    const url = URL.parse(request.url ?? '/', `http://${LOOPBACK}`);
    if (!url) return refuse(response, 400, 'BAD_REQUEST', 'The address is malformed.');
    const address = forwarded('for') ?? peer;
    return answer(request, response, url, {
      address,
      waitedMs: () => relay?.arrivalOf(socket)?.waitedMs ?? 0,
      turnsAway(weight) {
        if (!isOver(address, weight)) return false;
        const { requests, seconds } = STRANGER_LIMIT;
        const message = `Over the limit of ${requests} requests in ${seconds} s without a valid token.`;
        refuse(response.setHeader('retry-after', seconds), 429, 'TOO_MANY_REQUESTS', message);
        return true;
      },
    });
  };
}

function fail(response: ServerResponse, error: unknown, { onFault }: ListenOptions): void {
  onFault?.(error);
  if (response.headersSent) response.destroy();
  else if (!onFault && error instanceof UserError) refuse(response, 422, 'UNPROCESSABLE_CONTENT', error.message);
  else refuse(response, 500, 'INTERNAL_SERVER_ERROR', onFault ? HIDDEN_FAULT : messageOf(error));
}

/** Gives the port that the server has taken, or the relay that has taken it in its place. */
async function bind(server: Server, port: number, options: ListenOptions): Promise<{ port: number; relay?: Relay }> {
  const { host = LOOPBACK, isRelayed } = options;
  try {
    await once(isRelayed ? server.listen(0, LOOPBACK, BACKLOG) : server.listen(port, host, BACKLOG), 'listening');
    const target = { host: LOOPBACK, port: (server.address() as AddressInfo).port };
    const relay = isRelayed ? await startRelay({ host, port, backlog: BACKLOG, target }) : undefined;
    return { port: (relay ?? target).port, relay };
  } catch (error) {
    server.close();
    const choice = options.host ? 'port, or an address of this machine' : 'port';
    throw new UserError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another ${choice}.`);
  }
}

/** Every HTTP server of Reckoner's is made here, so none lacks the checks. Port 0 takes any free one. */
export async function startHttpServer(wanted: number, answer: Answer, options: ListenOptions = {}): Promise<Listener> {
  checkReach(options);
  const server = createServer(TIMEOUTS);
  const open = new Set<ServerResponse>();
  const { port, relay } = await bind(server, wanted, options);
  const guarded = guard(answer, options, port, relay);
  server.on('request', (request, response) => {
    open.add(response.once('close', () => open.delete(response)));
    // Whoever is answered before they have finished may not hold the connection by going on slowly.
    response.once('finish', () => {
      if (!request.complete) setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS).unref();
    });
    guarded(request, response).catch((error: unknown) => fail(response, error, options));
  });
  function close(): void {
    relay?.end();
    server.close().closeAllConnections();
  }
  async function drain(): Promise<void> {
    // What the relay has already taken must still find the server.
    if (relay) await relay.close().then(() => sleep(50));
    else server.close();
    // A response that has begun and not ended is a stream, which would never end.
    const isAwaited = (response: ServerResponse): boolean => !response.headersSent || response.writableEnded;
    const until = performance.now() + DRAIN_MS;
    while (open.values().some(isAwaited) && performance.now() < until) await sleep(10);
    close();
  }
  return { port, url: addressOf(options, port), close, drain };
}
