import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { startServer } from './http.ts';

/** The address of a server that has stopped. */
export async function closedAddress() {
  const server = await startServer(() => ({}));
  await server.close();
  return server.url;
}

/** A private authority, and its certificate for these hosts. */
export function certify(folder: string, hosts: string[]) {
  mkdirSync(folder, { recursive: true });
  const issue = (name: string, more: string) => {
    const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} ${more}`;
    execFileSync('openssl', `${words} -keyout ${name}.key -out ${name}.pem`.split(/ +/), {
      cwd: folder,
      stdio: 'pipe',
    });
  };
  issue('authority', '');
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(',')}`;
  issue('server', `-CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE -addext ${names}`);
  return { key: readFileSync(join(folder, 'server.key')), cert: readFileSync(join(folder, 'server.pem')) };
}

/**
 * An office network: Debian's tinyproxy, which asks for a password, before a gateway that signs with a private authority.
 * `servers` gives the loopback server behind each made-up host. tinyproxy hands every request to the gateway, and the
 * gateway knows no other server, so nothing is looked up and nothing leaves this computer.
 */
export async function startProxy(folder: string, servers: Record<string, string>) {
  /** The address of each request that came through. */
  const passed: string[] = [];
  const relay =
    (scheme: string): RequestListener =>
    (request, response) => {
      const { hostname, pathname, search, href } = new URL(request.url!, `${scheme}://${request.headers.host}`);
      if (!Object.hasOwn(servers, hostname)) return void response.writeHead(502).end();
      passed.push(href);
      const { method, headers } = request;
      const onward = forward(servers[hostname] + pathname + search, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    };
  const secure = createSecureServer(certify(folder, Object.keys(servers)), relay('https'));
  const gateway = createServer(relay('http')).on('connect', ({ url }, socket) => {
    socket.on('error', () => {});
    if (!Object.hasOwn(servers, url!.split(':')[0]!)) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    secure.emit('connection', socket);
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');

  const { port, host } = new URL(await closedAddress());
  const settings = [
    `Port ${port}`,
    'Listen 127.0.0.1',
    'Timeout 600',
    'MaxClients 100',
    'LogLevel Info',
    'ConnectPort 443',
    'BasicAuth ann made-up-password',
    `Upstream http 127.0.0.1:${(gateway.address() as AddressInfo).port}`,
  ];
  writeFileSync(join(folder, 'tinyproxy.conf'), `${settings.join('\n')}\n`);
  const proxy = spawn('tinyproxy', ['-d', '-c', join(folder, 'tinyproxy.conf')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const stopped = once(proxy, 'exit');
  await Promise.race([
    new Promise((ready) => createInterface(proxy.stdout).on('line', (line) => /main loop/i.test(line) && ready(line))),
    stopped.then(() => Promise.reject(new Error('tinyproxy did not start'))),
  ]);
  const url = `http://ann:made-up-password@${host}`;
  return {
    host,
    passed,
    env: { HTTP_PROXY: url, HTTPS_PROXY: url },
    authorityFile: join(folder, 'authority.pem'),
    async [Symbol.asyncDispose]() {
      proxy.kill('SIGKILL');
      await stopped;
      gateway.close().closeAllConnections();
    },
  };
}
