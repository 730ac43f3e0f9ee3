import { once } from 'node:events';
import { z } from 'zod';
import { baseUrl } from '../../shared/contract/services.ts';
import type { PageNotice } from '../../shared/contract/workspace.ts';
import { WORKER_FILE } from '../api/assets.ts';
import { serveHttp } from '../api/http.ts';
import { startLog } from '../api/log.ts';
import { startSession } from '../api/session.ts';
import { checkReach, type Reach } from '../platform/net/reach.ts';
import { workerRunner } from '../platform/workers/pool.ts';
import { clockWarning } from '../platform/workspace/clock.ts';
import { homeDirectory } from '../platform/workspace/home.ts';
import { memoryKeyStore, workspaceDirectory } from '../platform/workspace/open.ts';
import { type Command, interruption, numeric, type OptionsOf, parsedBy } from './command.ts';
import { print, warn } from './output.ts';

const NOTICES_KEPT = 10;
const ipAddress = z.union([z.ipv4(), z.ipv6()], { error: 'Expected an IP address, such as 127.0.0.1' });

async function serve(port: number, reach: Reach, { workspace, json }: OptionsOf<Command>): Promise<void> {
  checkReach(reach);
  const stopped = once(interruption(), 'abort');
  let notices: PageNotice[] = [];
  const session = startSession({
    directory: workspaceDirectory(workspace, process.env),
    keys: memoryKeyStore(),
    runTask: workerRunner(WORKER_FILE),
    log: startLog(homeDirectory(process.env), 'serve'),
    notify({ title, body, event, challenge }, directory) {
      warn(`${title}: ${body}`);
      const subject = (event ?? challenge) ? { workspace: directory, event, challenge } : undefined;
      notices = [...notices, { at: Date.now(), title, body, subject }].slice(-NOTICES_KEPT);
    },
  });
  try {
    const warning = clockWarning(session.current());
    if (warning) warn(`warning: ${warning}`);
    const { url, token, agentUrl, close } = await serveHttp({ ...session, notices: () => notices }, port, reach);
    // On one line, so that a program can read it while the server runs.
    print(json ? JSON.stringify({ url, token, agentUrl }) : `Reckoner is at ${url}`);
    warn(`Agents connect to ${agentUrl}, each with its own token.`);
    warn('Anyone with the first address can use this workspace. Press Ctrl-C to stop.');
    await stopped;
    await close();
  } finally {
    await session.close();
  }
}

export function addServe(program: Command): void {
  program
    .subcommand('serve', 'serve the workbench to a browser on this machine')
    .option('--port <n>', 'the port (default: any free one)', numeric(z.int().min(0).max(65535)))
    .option('--host <address>', 'the IP address to listen on (default: 127.0.0.1)', parsedBy(ipAddress))
    .option('--public-url <url>', 'the address at which a proxy serves it to others', parsedBy(baseUrl))
    .option('--proxy <address>', "the proxy's IP address (default: this machine's loopback)", parsedBy(ipAddress))
    .option('--allow-http', 'let tokens cross the network in clear text')
    .action(({ port = 0, ...reach }) => serve(port, reach, program.opts()));
}
