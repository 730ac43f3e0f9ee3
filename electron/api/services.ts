import { setImmediate } from 'node:timers/promises';
import { follow } from '../../shared/contract/progress.ts';
import type { SiteRequest } from '../../shared/contract/site.ts';
import type { Publish } from '../forecasting/arenas/publishing.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { RunTask } from '../platform/host.ts';
import type { Service } from '../platform/scheduler/scheduler.ts';
import { localClient } from './router.ts';

export function publisher(deps: Dependencies, runTask: RunTask): Publish {
  return (request, signal) => follow(localClient({ current: () => deps, runTask }).site.publish(request, { signal }));
}

/**
 * What runs in the background for as long as the window, `serve` or `watch` has a workspace open. Their code loads a
 * part at a time, since loading it all at once would stall the window.
 */
export async function servicesOf(deps: Dependencies, runTask: RunTask, served?: SiteRequest): Promise<Service[]> {
  const { challengeService } = await setImmediate().then(() => import('../questions/challenges/service.ts'));
  const { runService } = await setImmediate().then(() => import('../forecasting/runs/service.ts'));
  const { JOB_KINDS } = await setImmediate().then(() => import('./job-kinds.ts'));
  const { arenaService } = await setImmediate().then(() => import('../forecasting/arenas/service.ts'));
  const { agentService } = await setImmediate().then(() => import('./agents/service.ts'));
  const { alertService } = await setImmediate().then(() => import('../today/alerts/service.ts'));
  const { attentionService } = await setImmediate().then(() => import('../today/attention/service.ts'));
  const { publishingService } = await setImmediate().then(() => import('../forecasting/arenas/publishing.ts'));
  return [
    attentionService(deps),
    alertService(deps),
    arenaService(deps),
    challengeService(deps),
    agentService(deps, runTask),
    runService(deps, JOB_KINDS),
    publishingService(deps, publisher(deps, runTask), { served }),
  ];
}
