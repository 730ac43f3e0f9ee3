import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, fetch as undiciFetch } from 'undici';
import { ROOT } from '../../build/shell.ts';
import { NGINX } from '../../build/system-packages.ts';
import { certify } from './proxy.ts';

/** Debian's nginx with examples/nginx.conf, in which only the ports and the certificate's place are changed. */
export async function startNginx(folder: string, port: number, upstream: string) {
  certify(folder, ['arena.example']);
  const site = readFileSync(join(ROOT, 'examples/nginx.conf'), 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('127.0.0.1:7325', upstream)
    .replace(/\S+fullchain.pem/, join(folder, 'server.pem'))
    .replace(/\S+privkey.pem/, join(folder, 'server.key'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const main = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary.join(' ')}`;
  writeFileSync(join(folder, 'nginx.conf'), `${main}\n${site}}`);
  const nginx = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(nginx, 'spawn');
  const stopped = once(nginx, 'exit');
  const isUp = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  };
  while (!(await isUp())) {
    if (nginx.exitCode !== null) throw new Error('nginx did not start');
    await sleep(20);
  }
  const ca = readFileSync(join(folder, 'authority.pem'));
  const agents: Agent[] = [];
  /** A client at this address of loopback. The made-up name is never looked up. */
  function fetchFrom(localAddress: string) {
    const dispatcher = new Agent({
      localAddress,
      connect: { ca, lookup: (_name, _options, found) => found(null, '127.0.0.1', 4) },
    });
    agents.push(dispatcher);
    return ((url: string, init?: object) => undiciFetch(url, { ...init, dispatcher })) as unknown as typeof fetch;
  }
  return {
    fetch: fetchFrom('127.0.0.1'),
    fetchFrom,
    async close() {
      await Promise.all(agents.map((agent) => agent.destroy()));
      nginx.kill('SIGKILL');
      await stopped;
    },
  };
}
