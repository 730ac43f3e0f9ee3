import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SiteRequest } from '../../shared/contract/site.ts';
import { messageOf } from '../../shared/model/errors.ts';
import { SECOND } from '../../shared/model/time.ts';
import { readHead } from '../ledger/entries.ts';
import type { Dependencies, Fetch, KeyStore, StartProcess } from '../platform/dependencies.ts';
import type { Host, Log, RunTask } from '../platform/host.ts';
import { type Notice, runServices, type Service } from '../platform/scheduler/scheduler.ts';
import { oneAtATime } from '../platform/workers/turns.ts';
import { demoDirectory, openWorkspace } from '../platform/workspace/open.ts';
import { removeScratch } from '../sharing/bundles/scratch.ts';
import { callsEnded } from './in-flight.ts';
import { servicesOf } from './services.ts';

export interface SessionOptions {
  directory: string;
  keys: KeyStore;
  /** The environment's, if absent. */
  fetch?: Fetch;
  /** Node's own way, if absent. */
  startProcess?: StartProcess;
  runTask: RunTask;
  notify: (notice: Notice, workspace: string) => void;
  log?: Log;
  /** More background work, for each workspace of the user's own. */
  services?: (deps: Dependencies) => Service[];
  /** A site to keep up to date with the first workspace, and with no other that is opened. */
  site?: SiteRequest;
  /** On closing, paid calls in flight are waited for until this aborts. */
  dropCalls?: AbortSignal;
  /** Background work waits for this, so that loading its code does not hold up the first screen. */
  backgroundAfter?: Promise<unknown>;
  /** Called with each folder that the user moves to, the demo apart. */
  onOpen?: (directory: string) => void;
}

export interface Session extends Required<Omit<Host, 'log' | 'notices' | 'teammate'>>, Pick<Host, 'log'> {
  close(): Promise<void>;
}

type Target = Parameters<Session['open']>[0];

type Stops = Record<'signal' | 'dropCalls', AbortSignal>;

interface Running {
  deps: Dependencies;
  /** The ledger closes once its calls have ended. A move is itself such a call, so only quitting waits for that. */
  stop(isQuitting?: boolean): Promise<void>;
}

/** How long quitting waits for calls in flight. */
const WAIT_FOR_CALLS = 3 * SECOND;

async function closeAfterCalls(deps: Dependencies, isQuitting: boolean, tidy?: () => Promise<void>): Promise<void> {
  const closed = callsEnded(deps)
    .then(() => deps.ledger.close())
    .then(tidy);
  if (isQuitting) await Promise.race([closed, sleep(WAIT_FOR_CALLS, undefined, { ref: false })]);
}

async function runBackground(deps: Dependencies, stops: Stops, options: SessionOptions): Promise<void> {
  const { signal } = stops;
  const notify = (notice: Notice): void => options.notify(notice, deps.ledger.directory);
  try {
    const served = deps.ledger.directory === resolve(options.directory) ? options.site : undefined;
    const services = [...(options.services?.(deps) ?? []), ...(await servicesOf(deps, options.runTask, served))];
    const { scoreService } = await import('../scoring/table/service.ts');
    services.push(scoreService(deps, options.runTask));
    if (!signal.aborted) await runServices(deps, services, { ...stops, notify, log: options.log });
  } catch (error) {
    if (signal.aborted) return;
    options.log?.failed('service', error);
    notify({ title: 'Background work stopped', body: messageOf(error) });
  }
}

function start(directory: string, options: SessionOptions): Running {
  const { keys, fetch, startProcess } = options;
  const deps = openWorkspace(directory, { keys, fetch, startProcess });
  const [controller, dropping] = [new AbortController(), new AbortController()];
  const dropCalls = AbortSignal.any([dropping.signal, options.dropCalls ?? dropping.signal]);
  let services: Promise<void> | undefined;
  void Promise.resolve(options.backgroundAfter).then(() => {
    if (!deps.ledger.isReadOnly) services = runBackground(deps, { signal: controller.signal, dropCalls }, options);
  });
  return {
    deps,
    async stop(isQuitting = false) {
      controller.abort();
      if (!isQuitting || !options.dropCalls) dropping.abort();
      await services;
      await closeAfterCalls(deps, isQuitting);
    },
  };
}

/** Nothing runs in the background for a bundle, and its copy goes when it is left. */
function showBundle(directory: string, { fetch, startProcess }: SessionOptions): Running {
  const deps = openWorkspace(directory, { fetch, startProcess });
  // Windows keeps a file that a worker still reads, and a temporary folder may stay.
  const remove = (): Promise<void> => removeScratch(directory).catch(() => {});
  return { deps, stop: (isQuitting = false) => closeAfterCalls(deps, isQuitting, remove) };
}

/** The long-lived host behind the window and `serve`. The user's own workspace keeps running while the demo or a bundle is shown. */
export function startSession(options: SessionOptions): Session {
  const { log } = options;
  const runTask: RunTask = (deps, name, input, task) =>
    options.runTask(deps, name, input, task).catch((error: unknown) => {
      if (!task?.signal?.aborted) log?.failed(`task ${name}`, error);
      throw error;
    });
  let own = start(options.directory, options);
  let visited: Running | undefined;
  const inTurn = oneAtATime();

  async function visit(next: Running | undefined): Promise<void> {
    const left = visited;
    visited = next;
    await left?.stop();
  }

  async function enterDemo(directory: string): Promise<void> {
    if (visited?.deps.ledger.directory === directory) return;
    const entered = start(directory, { ...options, services: undefined });
    try {
      if (readHead(entered.deps.ledger.db).size === 0) await runTask(entered.deps, 'workspace.simulate', {});
    } catch (error) {
      await entered.stop();
      throw error;
    }
    await visit(entered);
  }

  async function move(target: Target): Promise<void> {
    if ('bundle' in target) return visit(showBundle(target.bundle, options));
    const places = { own: own.deps.ledger.directory, demo: demoDirectory(own.deps.env) };
    const directory = 'place' in target ? places[target.place] : resolve(target.directory);
    if (directory === places.own) return visit(undefined);
    if (directory === places.demo) return enterDemo(directory);
    const left = own;
    own = start(directory, options);
    await Promise.all([left.stop(), visit(undefined)]);
    options.onOpen?.(directory);
  }

  return {
    own: () => own.deps,
    current: () => (visited ?? own).deps,
    runTask,
    log,
    open(target) {
      // One at a time, or a second click on the demo would try to fill it twice.
      return inTurn(() => move(target));
    },
    async close() {
      await Promise.all([own.stop(true), visited?.stop(true)]);
    },
  };
}
