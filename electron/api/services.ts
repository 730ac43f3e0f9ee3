import { arenaService } from '../forecasting/arenas/service.ts';
import { runService } from '../forecasting/jobs/service.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Service } from '../platform/scheduler/scheduler.ts';
import { challengeService } from '../questions/challenges/service.ts';
import { agentService } from './agents/service.ts';
import { JOB_KINDS } from './job-kinds.ts';

/** What runs in the background for as long as the window, `serve` or `watch` has a workspace open. */
export function servicesOf(deps: Dependencies): Service[] {
  return [arenaService(deps), challengeService(deps), agentService(deps), runService(deps, JOB_KINDS)];
}
