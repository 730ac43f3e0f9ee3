import { randomBytes } from 'node:crypto';
import { createWriteStream, mkdtempSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BodyLimitPlugin, RPCHandler } from '@orpc/server/node';
import { AGENT_PREFIX } from '../../shared/contract/agent-api.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { LIMITS } from '../../shared/model/limits.ts';
import { hasRole } from '../../shared/model/role.ts';
import { isReadingOn } from '../ledger/queries/public-access.ts';
import type { Host } from '../platform/host.ts';
import { serveFolder } from '../platform/net/files.ts';
import {
  type Answer,
  carries,
  enter,
  type ListenOptions,
  startHttpServer,
  refuse,
  reply,
} from '../platform/net/server.ts';
import { addressOf } from '../platform/net/reach.ts';
import { announce, withdraw } from './agents/access.ts';
import { noteServedSite } from './agents/outsiders.ts';
import { tooLarge } from './agents/gate.ts';
import { answerAgents } from './agents/rest.ts';
import { RENDERER_DIRECTORY } from './assets.ts';
import { answerHealth, HEALTH_PATH } from './health.ts';
import { answerReaders } from './published.ts';
import { router } from './router.ts';
import { admit, refuseCall } from './team/admit.ts';
import { noteWorkbench } from './team/members.ts';

/** The workbench is here too, so that it stays in reach while the root shows the published site. */
const WORKBENCH = '/workbench';
/** Opening the workbench fetches about 90 files with no token, and a whole office may share one address. */
const PAGE_FILE_WEIGHT = 0.1;

export interface ServeOptions extends ListenOptions {
  /** The folder of the published site, which anyone may read while public reading is on. */
  site?: string;
  /** The one arena that it shows. */
  arena?: string;
}

export interface HttpServer {
  /** Where the workbench is, for those who have a token of their own. */
  workbenchUrl: string;
  /** Holds the token in its fragment, which a browser never sends anywhere. */
  url: string;
  token: string;
  agentUrl: string;
  close: () => Promise<void>;
}

/** A browser has no path for a dropped file, so it sends the bytes. The name is kept: it may name the forecaster. */
async function receiveUpload(request: IncomingMessage, name: string, directory: string): Promise<string> {
  const size = Number(request.headers['content-length']);
  if (!Number.isSafeInteger(size)) throw new UserError('An upload must state its length.');
  if (size > LIMITS.fileBytes) throw new UserError(`${name} is over the limit of 2 GiB for a file.`);
  const safeName = name.replace(/[\p{Cc}<>:"/\\|?*]/gu, '_').replace(/^\.*$/, 'file');
  const path = join(await mkdtemp(join(directory, 'upload-')), safeName);
  await pipeline(request, createWriteStream(path));
  return path;
}

function isCall(path: string): boolean {
  return path === '/upload' || path.startsWith('/rpc/');
}

function answerOwner(host: Host, token: string, uploads: string): Answer {
  const rpc = new RPCHandler(router, { plugins: [new BodyLimitPlugin({ maxBodySize: LIMITS.requestBytes })] });
  const pages = serveFolder(RENDERER_DIRECTORY);
  return async (request, response, { pathname, searchParams }, visit) => {
    if (!isCall(pathname)) return pages(request, response);
    const theirs = admit(host, token, request, response, visit);
    if (!theirs) return;
    if (pathname === '/upload' && request.method === 'POST') {
      if (!hasRole(theirs.teammate)) return refuse(response, 403, 'FORBIDDEN', 'Only an owner can send files.');
      return receiveUpload(request, searchParams.get('name') ?? '', uploads).then(
        (path) => reply(response, 200, { path }),
        (error: unknown) => refuse(response, 422, 'UNPROCESSABLE_CONTENT', messageOf(error)),
      );
    }
    // The handler would reset the connection, and the sender could lose its reply.
    if (Number(request.headers['content-length']) > LIMITS.requestBytes)
      return refuseCall(response, 413, 'PAYLOAD_TOO_LARGE', tooLarge(LIMITS.requestBytes).message);
    const { matched } = await rpc.handle(request, response, { prefix: '/rpc', context: { host: theirs } });
    if (!matched) refuse(response, 404, 'NOT_FOUND', 'No such route.');
  };
}

/** Serves the workbench, its API and the agent API. Port 0 takes any free one. */
export async function serveHttp(host: Host, port: number, options: ServeOptions = {}): Promise<HttpServer> {
  const token = randomBytes(24).toString('base64url');
  const uploads = mkdtempSync(join(tmpdir(), 'reckoner-'));
  const removeUploads = (): Promise<void> => rm(uploads, { recursive: true, force: true });

  // Agents follow the owner to another workspace, but not into the demo: a look at it must not cost them a deadline.
  let own = host.current();
  const open: Host['open'] = async (target) => {
    if (!('directory' in target)) return host.open?.(target);
    await withdraw(own.ledger, listener.port);
    try {
      await host.open?.(target);
      own = host.current();
    } finally {
      await announce(own.ledger, listener);
    }
  };
  const owner = answerOwner('open' in host ? { ...host, open } : host, token, uploads);
  const address = options.publicUrl && addressOf(options, port);
  const agents = answerAgents({ current: () => own, runTask: host.runTask, log: host.log }, address);
  const readers = options.site ? answerReaders(options.site) : undefined;

  const answer: Answer = async (request, response, url, visit) => {
    if (`${url.pathname}/`.startsWith(`${AGENT_PREFIX}/`)) return agents(request, response, url, visit);
    const isWorkbench = enter(WORKBENCH, request);
    if (isWorkbench) url.pathname = url.pathname.slice(WORKBENCH.length);
    if (isCall(url.pathname)) return owner(request, response, url, visit);
    if (visit.turnsAway(isWorkbench ? PAGE_FILE_WEIGHT : 1)) return;
    if (url.pathname === HEALTH_PATH) return answerHealth(own, response, carries(request, token));
    if (url.pathname === WORKBENCH) return void response.writeHead(308, { location: `.${WORKBENCH}/` }).end();
    if (isWorkbench || !readers || !isReadingOn(own.ledger.db)) return owner(request, response, url, visit);
    if (!readers(request, response, url)) refuse(response, 404, 'NOT_FOUND', 'Nothing is published here.');
  };
  const onFault = (error: unknown): void => host.log?.failed('route http', error);
  const listener = await startHttpServer(port, answer, { onFault, ...options }).catch(async (error: unknown) => {
    await removeUploads();
    throw error;
  });
  await announce(own.ledger, listener);
  await noteServedSite(own.ledger, options.site ? { directory: options.site, arena: options.arena } : null);
  const workbenchUrl = `${listener.url}${(options.publicUrl ?? options.site) ? WORKBENCH : ''}/`;
  await noteWorkbench(own.ledger, workbenchUrl);
  return {
    token,
    workbenchUrl,
    url: `${workbenchUrl}#token=${token}`,
    agentUrl: listener.url + AGENT_PREFIX,
    async close() {
      await listener.drain();
      await Promise.all([withdraw(own.ledger, listener.port), removeUploads()]);
    },
  };
}
