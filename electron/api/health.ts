import type { ServerResponse } from 'node:http';
import type { Dependencies } from '../platform/dependencies.ts';
import { reply } from '../platform/net/server.ts';
import { healthOf } from '../today/attention/health.ts';

export const HEALTH_PATH = '/health';

/** Causes name arenas, forecasters and folders, so all but the owner get the state alone. */
export function answerHealth(deps: Dependencies, response: ServerResponse, isOwner: boolean): void {
  const { state, causes } = healthOf(deps);
  response.setHeader('cache-control', 'no-store');
  reply(response, state === 'ok' || state === 'attention' ? 200 : 503, isOwner ? { state, causes } : { state });
}
