import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** A string goes as it is; anything else as JSON. */
  body?: unknown;
}

/** A loopback server that records its requests. A handler that returns nothing answers through `response` itself. */
export async function startServer(
  handle: (request: Received, response: ServerResponse) => Reply | undefined | Promise<Reply | undefined>,
) {
  const requests: Received[] = [];
  const server = createServer((incoming, response) => {
    const answer = async () => {
      const url = new URL(incoming.url ?? '/', `http://${incoming.headers.host}`);
      const request = { method: incoming.method ?? '', url, headers: incoming.headers, body: await text(incoming) };
      requests.push(request);
      const reply = await handle(request, response);
      if (!reply) return;
      response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
      response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
    };
    answer().catch((error: unknown) => response.destroy(error as Error));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((resolve) => server.close(() => resolve()));
  };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close,
    [Symbol.asyncDispose]: close,
  };
}
