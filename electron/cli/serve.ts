import { once } from 'node:events';
import { z } from 'zod';
import { baseUrl } from '../../shared/contract/services.ts';
import { type SiteRequest, siteRequest } from '../../shared/contract/site.ts';
import type { PageNotice } from '../../shared/contract/workspace.ts';
import { messageOf } from '../../shared/model/errors.ts';
import { HOUR } from '../../shared/model/time.ts';
import { WORKER_FILE } from '../api/assets.ts';
import { type HttpServer, serveHttp } from '../api/http.ts';
import { startLog } from '../api/log.ts';
import { startSession } from '../api/session.ts';
import { arenaId } from '../ledger/queries/arenas.ts';
import { readArenas } from '../forecasting/arenas/store.ts';
import { checkReach, type Reach } from '../platform/net/reach.ts';
import { isWithin, resolveTyped } from '../platform/paths.ts';
import { workerRunner } from '../platform/workers/pool.ts';
import { clockWarning } from '../platform/workspace/clock.ts';
import { homeDirectory } from '../platform/workspace/home.ts';
import { memoryKeyStore, workspaceDirectory } from '../platform/workspace/open.ts';
import { type BackupSchedule, backupService } from '../platform/workspace/scheduled-backups.ts';
import { logService, printNotice } from './activity-log.ts';
import { type Command, misuse, numeric, type OptionsOf, parsedBy, sharedOptions } from './command.ts';
import { print, warn } from './output.ts';
import { tokenFileFor, writeToken } from './owner-token.ts';
import { SITE_OPTIONS } from './publish.ts';
import { gracefulStop } from './stopping.ts';

const NOTICES_KEPT = 10;
const ipAddress = z.union([z.ipv4(), z.ipv6()], { error: 'Expected an IP address, such as 127.0.0.1' });

const unattended = sharedOptions()
  .option('--backups <folder>', 'make verified backups in this folder, on a schedule')
  .option('--backup-every <hours>', 'the time between two backups (default: 24)', numeric(z.number().min(0.1)))
  .option('--keep-backups <n>', 'how many of them to keep (default: 7)', numeric(z.int().min(1)))
  .option('--token-file <file>', "write the owner's token to this file, and do not print it");

const publishing = sharedOptions()
  .option('--publish <dir>', 'keep a static site in this folder up to date')
  .option('--arena <name>', "publish only this arena's questions and standings")
  .include(SITE_OPTIONS);

interface Options extends Reach, OptionsOf<typeof unattended>, OptionsOf<typeof publishing> {
  port?: number;
}

function scheduleOf({ backups, backupEvery, keepBackups }: Options): BackupSchedule | undefined {
  if (backups) return { folder: resolveTyped(backups), everyMs: (backupEvery ?? 24) * HOUR, keep: keepBackups ?? 7 };
  if ((backups ?? backupEvery ?? keepBackups) !== undefined) misuse('Name a folder for backups with --backups.');
  return undefined;
}

function siteOf({ publish, arena, title, url, include, publicUrl }: Options): SiteRequest | undefined {
  if (!publish) {
    if ((publish ?? arena ?? title ?? url ?? include) !== undefined) misuse("Name the site's folder with --publish.");
    return undefined;
  }
  const directory = resolveTyped(publish);
  const { data, error } = siteRequest.safeParse({ directory, arena, title, url: url ?? publicUrl, include });
  return data ?? misuse(messageOf(error));
}

/** A site's folder gets uploaded whole. A backup holds the signing key and all that is private. */
function keepOutOfSites(secrets: (string | undefined)[], sites: (string | undefined)[]): void {
  for (const secret of secrets) {
    const site = sites.find((one) => secret && one && isWithin(resolveTyped(secret), one));
    if (site) misuse(`${secret} is inside the published folder ${site}. Choose a private place.`);
  }
}

function greet({ url, token, agentUrl }: HttpServer, tokenFile: string | undefined, json: boolean): void {
  if (tokenFile) writeToken(tokenFile, token);
  const first = tokenFile ? { url: url.replace(/#.*/, ''), tokenFile, agentUrl } : { url, token, agentUrl };
  // On one line, so that a program can read it while the server runs.
  print(json ? JSON.stringify(first) : `Reckoner is at ${first.url}`);
  warn(`Agents connect to ${agentUrl}, each with its own token.`);
  warn(
    tokenFile
      ? `To sign in as the owner, add "#token=" and the text of ${tokenFile} to the first address.`
      : 'Anyone with the first address can use this workspace. Press Ctrl-C to stop.',
  );
}

async function serve(options: Options, { workspace, json }: OptionsOf<Command>): Promise<void> {
  const { port = 0 } = options;
  checkReach(options);
  const schedule = scheduleOf(options);
  const site = siteOf(options);
  const { signal, dropCalls } = gracefulStop();
  const stopped = once(signal, 'abort');
  const listening = Promise.withResolvers<void>();
  const runTask = workerRunner(WORKER_FILE);
  let notices: PageNotice[] = [];
  const session = startSession({
    directory: workspaceDirectory(workspace, process.env),
    keys: memoryKeyStore(),
    runTask,
    // The first line comes first, and a start that fails pays for nothing.
    backgroundAfter: listening.promise,
    services: (deps) => [
      logService(deps, json ?? false),
      ...(schedule ? [backupService(deps, runTask, schedule)] : []),
    ],
    site,
    dropCalls,
    log: startLog(homeDirectory(process.env), 'serve'),
    notify(notice, directory) {
      printNotice(notice, json ?? false);
      const { title, body, event, challenge } = notice;
      const subject = (event ?? challenge) ? { workspace: directory, event, challenge } : undefined;
      notices = [...notices, { at: Date.now(), title, body, subject }].slice(-NOTICES_KEPT);
    },
  });
  try {
    const warning = clockWarning(session.current());
    if (warning) warn(`warning: ${warning}`);
    if (site?.arena) arenaId(session.current().ledger.db, site.arena);
    const sites = readArenas(session.current().ledger.db).map(({ settings }) => settings.publish?.directory);
    keepOutOfSites([options.backups, options.tokenFile], [site?.directory, ...sites]);
    const server = await serveHttp({ ...session, notices: () => notices }, port, {
      ...options,
      site: site?.directory,
      isRelayed: true,
    });
    try {
      greet(server, tokenFileFor(options.tokenFile, session.current().ledger.directory), json ?? false);
      listening.resolve();
      await stopped;
    } finally {
      await server.close();
    }
  } finally {
    await session.close();
  }
}

export function addServe(program: Command): void {
  program
    .subcommand('serve', 'serve the workbench to a browser, and run the arenas')
    .option('--port <n>', 'the port (default: any free one)', numeric(z.int().min(0).max(65535)))
    .option('--host <address>', 'the IP address to listen on (default: 127.0.0.1)', parsedBy(ipAddress))
    .option('--public-url <url>', 'the address at which a proxy serves it to others', parsedBy(baseUrl))
    .option('--proxy <address>', "the proxy's IP address (default: this machine's loopback)", parsedBy(ipAddress))
    .option('--allow-http', 'let tokens cross the network in clear text')
    .include(publishing)
    .include(unattended)
    .action((options) => serve(options, program.opts()));
}
