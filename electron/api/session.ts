import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { SECOND } from '../../shared/time.ts';
import { removeScratch } from '../bundles/scratch.ts';
import type { Dependencies, KeyStore } from '../dependencies.ts';
import { readHead } from '../ledger/entries.ts';
import type { RunTask } from '../tasks/runner.ts';
import { demoDirectory, openWorkspace } from '../workspace/open.ts';
import { callsEnded } from './in-flight.ts';
import type { Host } from './procedure.ts';
import { type Notice, SERVICES } from './services.ts';

export interface SessionOptions {
  directory: string;
  keys: KeyStore;
  runTask: RunTask;
  notify: (notice: Notice) => void;
  /** Called with each folder that the user moves to, the demo apart. */
  onOpen?: (directory: string) => void;
}

export interface Session extends Required<Host> {
  close(): Promise<void>;
}

interface Running {
  deps: Dependencies;
  /** The ledger closes once its calls have ended. A move is itself such a call, so only quitting waits for that. */
  stop(isQuitting?: boolean): Promise<void>;
}

/** How long quitting waits for calls in flight. */
const WAIT_FOR_CALLS = 3 * SECOND;

function start(directory: string, { keys, notify }: SessionOptions): Running {
  const deps = openWorkspace(directory, { keys });
  const controller = new AbortController();
  const services = SERVICES.map((service) =>
    service(deps, { signal: controller.signal, notify }).catch((error: unknown) => {
      if (!controller.signal.aborted) notify({ title: 'Background work stopped', body: messageOf(error) });
    }),
  );
  return {
    deps,
    async stop(isQuitting = false) {
      controller.abort();
      await Promise.all(services);
      const closed = callsEnded(deps).then(() => deps.ledger.close());
      if (isQuitting) await Promise.race([closed, sleep(WAIT_FOR_CALLS, undefined, { ref: false })]);
    },
  };
}

/** Nothing runs in the background for a bundle, and its copy goes when it is left. */
function showBundle(directory: string): Running {
  const deps = openWorkspace(directory);
  return {
    deps,
    async stop(isQuitting = false) {
      const removed = callsEnded(deps)
        .then(() => {
          deps.ledger.close();
          return removeScratch(directory);
        })
        // Windows keeps a file that a worker still reads, and a temporary folder may stay.
        .catch(() => {});
      if (isQuitting) await Promise.race([removed, sleep(WAIT_FOR_CALLS, undefined, { ref: false })]);
    },
  };
}

/** The long-lived host behind the window and `serve`. The user's own workspace keeps running while the demo or a bundle is shown. */
export function startSession(options: SessionOptions): Session {
  let own = start(options.directory, options);
  let visited: Running | undefined;

  async function leaveVisited(): Promise<void> {
    const left = visited;
    visited = undefined;
    await left?.stop();
  }

  async function enterDemo(): Promise<void> {
    const entered = start(demoDirectory(own.deps.env), options);
    try {
      if (readHead(entered.deps.ledger.db).size === 0) await options.runTask(entered.deps, 'simulate', {});
    } catch (error) {
      await entered.stop();
      throw error;
    }
    await leaveVisited();
    visited = entered;
  }

  async function enterBundle(directory: string): Promise<void> {
    const left = visited;
    visited = showBundle(directory);
    await left?.stop();
  }

  return {
    own: () => own.deps,
    current: () => (visited ?? own).deps,
    runTask: options.runTask,
    async open(target) {
      if ('bundle' in target) return enterBundle(target.bundle);
      if ('place' in target) return target.place === 'demo' ? enterDemo() : leaveVisited();
      const left = own;
      own = start(resolve(target.directory), options);
      options.onOpen?.(own.deps.ledger.directory);
      await Promise.all([left.stop(), leaveVisited()]);
    },
    async close() {
      await Promise.all([own.stop(true), visited?.stop(true)]);
    },
  };
}
