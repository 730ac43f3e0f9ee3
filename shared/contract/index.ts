import type { ContractRouterClient } from '@orpc/contract';
import { forecasters } from './forecasters.ts';
import { imports } from './imports.ts';
import { prompts } from './prompts.ts';
import { runs } from './runs.ts';
import { services } from './services.ts';
import { workspace } from './workspace.ts';

/** The one API behind the window, the browser and the command line. */
export const contract = {
  services,
  workspace,
  imports,
  forecasters,
  prompts,
  runs,
};

export type Client = ContractRouterClient<typeof contract>;
