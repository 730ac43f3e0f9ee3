import { resolve } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import type { Dependencies, KeyStore } from '../dependencies.ts';
import { readHead } from '../ledger/entries.ts';
import type { RunTask } from '../tasks/runner.ts';
import { demoDirectory, openWorkspace } from '../workspace/open.ts';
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
  stop(): Promise<void>;
}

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
    async stop() {
      controller.abort();
      await Promise.all(services);
      deps.ledger.close();
    },
  };
}

/** The long-lived host behind the window and `serve`. The user's own workspace keeps running while the demo is shown. */
export function startSession(options: SessionOptions): Session {
  let own = start(options.directory, options);
  let demo: Running | undefined;

  async function leaveDemo(): Promise<void> {
    const left = demo;
    demo = undefined;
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
    await leaveDemo();
    demo = entered;
  }

  return {
    current: () => (demo ?? own).deps,
    runTask: options.runTask,
    async open(target) {
      if ('place' in target) return target.place === 'demo' ? enterDemo() : leaveDemo();
      const left = own;
      own = start(resolve(target.directory), options);
      options.onOpen?.(own.deps.ledger.directory);
      await Promise.all([left.stop(), leaveDemo()]);
    },
    async close() {
      await Promise.all([own.stop(), leaveDemo()]);
    },
  };
}
