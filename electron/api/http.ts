import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BodyLimitPlugin, RPCHandler } from '@orpc/server/node';
import sirv from 'sirv';
import { messageOf, UserError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { PAGE_HEADERS, RENDERER_DIRECTORY } from './assets.ts';
import type { Host } from './procedure.ts';
import { router } from './router.ts';
import { receiveUpload } from './upload.ts';

const LOOPBACK = '127.0.0.1';

export interface HttpServer {
  /** Holds the token in its fragment, which a browser never sends anywhere. */
  url: string;
  token: string;
  close(): Promise<void>;
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(body));
}

/** Stops DNS rebinding, and pages of other origins. */
function isFromHere({ headers, socket }: IncomingMessage): boolean {
  const hosts = [LOOPBACK, 'localhost'].map((name) => `${name}:${socket.localPort}`);
  return (
    hosts.includes(headers.host ?? '') && (headers.origin === undefined || headers.origin === `http://${headers.host}`)
  );
}

function carries({ headers }: IncomingMessage, token: string): boolean {
  return timingSafeEqual(
    hash('sha256', headers.authorization ?? '', 'buffer'),
    hash('sha256', `Bearer ${token}`, 'buffer'),
  );
}

/** Serves the workbench and its API on loopback. Port 0 takes any free one. */
export async function serveHttp(host: Host, port: number): Promise<HttpServer> {
  const token = randomBytes(24).toString('base64url');
  const rpc = new RPCHandler(router, { plugins: [new BodyLimitPlugin({ maxBodySize: LIMITS.requestBytes })] });
  const pages = sirv(RENDERER_DIRECTORY, { dev: true });
  const uploads = await mkdtemp(join(tmpdir(), 'reckoner-'));
  const removeUploads = (): Promise<void> => rm(uploads, { recursive: true, force: true });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(new Map(Object.entries(PAGE_HEADERS)));
    if (!isFromHere(request)) return reply(response, 403, { message: 'The Host or Origin is not this server.' });
    const { pathname, searchParams } = new URL(request.url ?? '/', `http://${LOOPBACK}`);
    if (pathname !== '/upload' && !pathname.startsWith('/rpc/')) return pages(request, response);
    if (!carries(request, token))
      return reply(response, 401, { message: 'Open the address that `reckoner serve` printed.' });
    if (pathname === '/upload' && request.method === 'POST') {
      return reply(response, 200, { path: await receiveUpload(request, searchParams.get('name') ?? '', uploads) });
    }
    const { matched } = await rpc.handle(request, response, { prefix: '/rpc', context: { host } });
    if (!matched) reply(response, 404, { message: 'No such route.' });
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, error instanceof UserError ? 422 : 500, { message: messageOf(error) });
    });
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    await removeUploads();
    throw new UserError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
  return {
    token,
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      server.close().closeAllConnections();
      await removeUploads();
    },
  };
}
