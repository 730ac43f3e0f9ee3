import { createRouterClient } from '@orpc/server';
import type { Client } from '../../shared/contract/index.ts';
import { imports } from './handlers/imports.ts';
import { services } from './handlers/services.ts';
import { workspace } from './handlers/workspace.ts';
import type { Host } from './procedure.ts';

export const router = {
  services,
  workspace,
  imports,
};

/** Calls the API in this process, with the same checks as over a port. */
export function localClient(host: Host): Client {
  return createRouterClient(router, { context: { host } });
}
