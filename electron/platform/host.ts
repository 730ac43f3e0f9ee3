import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { PageNotice } from '../../shared/contract/workspace.ts';
import type { Teammate } from '../../shared/model/role.ts';
import type { Dependencies } from './dependencies.ts';

/** It takes no free text, so no key or content can reach it. What is named is named by the code. */
export interface Log {
  readonly file: string;
  started(host: 'window' | 'serve' | 'watch'): void;
  failed(what: `${'route' | 'task'} ${string}` | 'page' | 'process' | 'workspace' | 'service', error: unknown): void;
  /** One of Chromium's processes died, for one of its fixed reasons. */
  crashed(kind: string, reason: string): void;
  lastLines(count: number): string[];
}

interface TaskOptions {
  report?: ReportProgress;
  signal?: AbortSignal;
  isScoring?: boolean;
}

/** Runs a heavy route (`imports.preview`) or a heavy step of one (`runs.start.queue`), in a worker or in this thread. */
export type RunTask = (deps: Dependencies, name: string, input: unknown, options?: TaskOptions) => Promise<unknown>;

/** What the window, the HTTP server and the command line each give the API. */
export interface Host {
  /** Whose token a request came with. Absent for the workspace's owner. */
  teammate?: Teammate;
  /** The workspace that is open now. */
  current(): Dependencies;
  /** The user's own workspace, where the host can show another in front of it. */
  own?(): Dependencies;
  runTask: RunTask;
  /** Absent for a short command, whose faults are on its terminal. */
  log?: Log;
  /** The latest notices of background work, where the page has to show them. */
  notices?(): PageNotice[];
  /** Absent where the host serves one workspace only. A bundle's folder is the host's to remove. */
  open?(target: { directory: string } | { bundle: string } | { place: 'demo' | 'own' }): Promise<void>;
}

/** The user's own workspace, also while a bundle is shown. */
export function ownWorkspace(host: Host): Dependencies {
  const deps = host.current();
  return deps.ledger.isBundle ? (host.own?.() ?? deps) : deps;
}
