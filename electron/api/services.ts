import { setImmediate } from 'node:timers/promises';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Service } from '../platform/scheduler/scheduler.ts';

/**
 * What runs in the background for as long as the window, `serve` or `watch` has a workspace open. Their code loads a
 * part at a time, since loading it all at once would stall the window.
 */
export async function servicesOf(deps: Dependencies): Promise<Service[]> {
  const { challengeService } = await setImmediate().then(() => import('../questions/challenges/service.ts'));
  const { runService } = await setImmediate().then(() => import('../forecasting/runs/service.ts'));
  const { JOB_KINDS } = await setImmediate().then(() => import('./job-kinds.ts'));
  const { arenaService } = await setImmediate().then(() => import('../forecasting/arenas/service.ts'));
  const { agentService } = await setImmediate().then(() => import('./agents/service.ts'));
  const { alertService } = await setImmediate().then(() => import('../today/alerts/service.ts'));
  const { attentionService } = await setImmediate().then(() => import('../today/attention/service.ts'));
  return [
    attentionService(deps),
    alertService(deps),
    arenaService(deps),
    challengeService(deps),
    agentService(deps),
    runService(deps, JOB_KINDS),
  ];
}
