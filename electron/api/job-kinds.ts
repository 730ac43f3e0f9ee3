import { CHALLENGE_JOB } from '../challenges/ask.ts';
import type { JobKind } from '../forecasting/runs/kinds.ts';
import { judgeJob } from '../studies/judge-job.ts';
import { recallJob } from '../studies/recall-job.ts';

/** What every process that works on the run queue can do beside forecasting. */
export const JOB_KINDS: readonly JobKind[] = [recallJob, judgeJob, CHALLENGE_JOB];
