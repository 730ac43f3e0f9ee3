import { serveArenas } from '../forecasting/arenas/service.ts';
import { serveRuns } from '../forecasting/jobs/service.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { serveChallenges } from '../questions/challenges/service.ts';
import { serveAgents } from './agents/service.ts';
import { JOB_KINDS } from './job-kinds.ts';

export interface Notice {
  title: string;
  body: string;
  /** The key of the event that a click opens. */
  event?: string;
  /** The challenge that a click opens. */
  challenge?: string;
}

export interface ServiceContext {
  signal: AbortSignal;
  /** Tells the user, with a desktop notification where there is a desktop. */
  notify(notice: Notice): void;
}

/** Runs until the signal aborts, and resolves once it no longer touches the ledger. */
export type Service = (deps: Dependencies, context: ServiceContext) => Promise<void>;

/** What runs in the background for as long as the window or `serve` has a workspace open. */
export const SERVICES: Service[] = [
  serveArenas,
  serveChallenges,
  serveAgents,
  (deps, context) => serveRuns(deps, { ...context, kinds: JOB_KINDS }),
];
