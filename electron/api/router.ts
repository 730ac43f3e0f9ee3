import { createRouterClient } from '@orpc/server';
import type { Client } from '../../shared/contract/index.ts';
import { arenas } from './handlers/arenas.ts';
import { imports } from './handlers/imports.ts';
import { datasets } from './handlers/datasets.ts';
import { events } from './handlers/events.ts';
import { scores } from './handlers/scores.ts';
import { markets } from './handlers/markets.ts';
import { services } from './handlers/services.ts';
import { forecasters } from './handlers/forecasters.ts';
import { prompts } from './handlers/prompts.ts';
import { research } from './handlers/research.ts';
import { runs } from './handlers/runs.ts';
import { workspace } from './handlers/workspace.ts';
import type { Host } from './procedure.ts';

export const router = {
  markets,
  services,
  workspace,
  forecasters,
  prompts,
  research,
  runs,
  arenas,
  events,
  datasets,
  scores,
  imports,
};

/** Calls the API in this process, with the same checks as over a port. */
export function localClient(host: Host): Client {
  return createRouterClient(router, { context: { host } });
}
