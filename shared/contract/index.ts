import type { ContractRouterClient } from '@orpc/contract';
import { workspace } from './workspace.ts';

/** The one API behind the window, the browser and the command line. */
export const contract = {
  workspace,
};

export type Client = ContractRouterClient<typeof contract>;
