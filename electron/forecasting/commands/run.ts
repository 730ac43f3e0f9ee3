import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import type { Launch } from '../../../shared/contract/forecasters.ts';
import { messageOf, required } from '../../../shared/model/errors.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { asLine } from '../../../shared/model/shorten.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { LOOPBACK } from '../../platform/net/reach.ts';
import type { CommandCall, Failure, ModelStep } from '../calls/call.ts';
import type { ModelSetup } from '../calls/model.ts';
import { checkCommand } from './check.ts';
import { type Exited, runProcess } from './process.ts';
import { confined } from './sandbox.ts';

/** What a command's job gives it. */
export interface JobAccess {
  isBacktest: boolean;
  /** Of its session. */
  port: number;
  variables: Record<string, string>;
  /** Whether it waits for a call of its own, which is not its time. */
  isWaiting(): boolean;
}

const KEPT_OF_STDERR = 64 * 1024;
const TICK_MS = 100;
/** Any other variable may hold a key. */
const INHERITED =
  /^(LANG|LC_\w+|TZ|USER|LOGNAME|PYENV_VERSION|SYSTEMROOT|SYSTEMDRIVE|COMSPEC|PATHEXT|TEMP|TMP|USERPROFILE|(LOCAL)?APPDATA)$/i;
const OF_THE_NETWORK = /^(HTTPS?_PROXY|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS)$/i;

function environmentOf({ env }: Dependencies, { path }: Launch, isSealed: boolean): Record<string, string> {
  // A proxy's address may hold a password.
  const inherited = Object.entries(env).flatMap(([name, value = '']) =>
    INHERITED.test(name) || (!isSealed && OF_THE_NETWORK.test(name) && !value.includes('@'))
      ? [[name, value] as const]
      : [],
  );
  const direct = [LOOPBACK, 'localhost', env.no_proxy ?? env.NO_PROXY].filter(Boolean).join();
  return { ...Object.fromEntries(inherited), PATH: path, HOME: homedir(), NO_PROXY: direct, no_proxy: direct };
}

/** A socket in a folder of its own, which leads to the session's port. */
async function openSocket(port: number): Promise<{ socket: string; close(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), 'reckoner-job-'));
  const socket = join(folder, 'session');
  const server = createServer((inner) => pipeline(inner, connect(port, LOOPBACK), inner, () => {}));
  await once(server.listen(socket), 'listening');
  return {
    socket,
    close() {
      server.close();
      return rm(folder, { recursive: true, force: true });
    },
  };
}

/** A traceback names the files of this machine, and may travel in a bundle. */
function withoutFolders(text: string, { folder }: Launch): string {
  const spelt = (path: string): RegExp => new RegExp(`(?<![\\w.-])${RegExp.escape(path)}(?![\\w.-])`, 'g');
  const places = [
    [folder, '.'],
    [homedir(), '~'],
  ] as const;
  return places.reduce((rest, [path, name]) => (path.length > 1 ? rest.replace(spelt(path), name) : rest), text);
}

function faultOf({ code, signal, flooded, stderr }: Exited): string | undefined {
  if (flooded)
    return `The command flooded ${flooded} with more than ${LIMITS.replyBytes / 2 ** 20} MiB, and was stopped.`;
  if (code === 0) return undefined;
  const lines = stderr.trim().split('\n').slice(-40);
  const last = asLine(lines.findLast((line) => /^[\w.]*(error|exception)\b/i.test(line)) ?? lines.at(-1) ?? '', 300);
  return `The command crashed, with ${signal ?? `exit code ${code}`}.${last && ` Its stderr ends: ${last}`}`;
}

/** Starts a command once. It never throws: a failure is a result, to be recorded like any other. */
export async function runCommand(
  deps: Dependencies,
  model: ModelSetup,
  call: CommandCall,
  access: JobAccess,
  signal: AbortSignal,
): Promise<ModelStep> {
  const { timeoutSeconds } = model.options;
  const request = JSON.stringify(call.stdin);
  const late = new AbortController();
  let opened: Awaited<ReturnType<typeof openSocket>> | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    const { problem, sandbox: { bwrap, socat } = {}, view } = await checkCommand(deps, model, access.isBacktest);
    if (problem) return { request: '', failure: { kind: 'denied', message: problem, mayBeBilled: false } };
    const launch = required(model.options.launch, 'launch');
    const { line, folder } = launch;
    const { port } = access;
    opened = access.isBacktest && socat ? await openSocket(port) : undefined;
    const bridge = opened && socat ? { socat, socket: opened.socket, port } : undefined;
    const prefix = bwrap ? confined(bwrap, required(view, 'view'), folder, bridge) : [];
    const sealed = bridge !== undefined;
    const env = { ...environmentOf(deps, launch, sealed), ...access.variables };
    let leftMs = timeoutSeconds * SECOND;
    timer = setInterval(() => access.isWaiting() || (leftMs -= TICK_MS) > 0 || late.abort(), TICK_MS);
    const stop = AbortSignal.any([signal, late.signal]);
    const exited = await runProcess({ line, prefix, folder, env, stdin: `${request}\n` }, stop);
    const stderr = withoutFolders(exited.stderr.slice(-KEPT_OF_STDERR), launch).toWellFormed();
    const reply = withoutFolders(exited.flooded ? exited.stdout.slice(0, KEPT_OF_STDERR) : exited.stdout, launch);
    const ran = { request, reply: reply.toWellFormed(), stderr, sealed };
    const failed = (kind: Failure['kind'], message: string): ModelStep => ({
      ...ran,
      failure: { kind, message, mayBeBilled: true },
    });
    const fault = faultOf({ ...exited, stderr });
    if (!fault) return ran;
    if (signal.aborted) return failed('stopped', 'The command was stopped before it answered.');
    if (late.signal.aborted)
      return failed('timeout', `The command did not end within ${timeoutSeconds} s, and was stopped.`);
    return failed('rejected', fault);
  } catch (error) {
    const message = `The command could not be started: ${messageOf(error)}`;
    return { request: '', failure: { kind: 'rejected', message, mayBeBilled: false } };
  } finally {
    clearInterval(timer);
    await opened?.close();
  }
}
