import { createRouterClient } from '@orpc/server';
import type { Client } from '../../shared/contract/index.ts';
import { agents } from './handlers/agents.ts';
import { analysis } from './handlers/analysis.ts';
import { arenas } from './handlers/arenas.ts';
import { checkpoints, reports } from './handlers/checkpoints.ts';
import { bundles } from './handlers/bundles.ts';
import { claims } from './handlers/claims.ts';
import { challenges } from './handlers/challenges.ts';
import { imports } from './handlers/imports.ts';
import { compare } from './handlers/compare.ts';
import { derived } from './handlers/derived.ts';
import { backup } from './handlers/backup.ts';
import { forecastSets } from './handlers/forecast-sets.ts';
import { datasets } from './handlers/datasets.ts';
import { events } from './handlers/events.ts';
import { scores } from './handlers/scores.ts';
import { markets } from './handlers/markets.ts';
import { services } from './handlers/services.ts';
import { forecasters } from './handlers/forecasters.ts';
import { prompts } from './handlers/prompts.ts';
import { research } from './handlers/research.ts';
import { runs } from './handlers/runs.ts';
import { studies } from './handlers/studies.ts';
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
  studies,
  arenas,
  challenges,
  claims,
  bundles,
  agents,
  checkpoints,
  reports,
  events,
  datasets,
  backup,
  forecastSets,
  scores,
  analysis,
  compare,
  derived,
  imports,
};

/** Calls the API in this process, with the same checks as over a port. */
export function localClient(host: Host): Client {
  return createRouterClient(router, { context: { host } });
}
