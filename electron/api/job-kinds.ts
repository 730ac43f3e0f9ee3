import type { JobKind } from '../forecasting/runs/kinds.ts';

/** What every process that works on the run queue can do beside forecasting. */
export const JOB_KINDS: readonly JobKind[] = [];
