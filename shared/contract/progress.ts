import { eventIterator } from '@orpc/contract';
import { z } from 'zod';

const progress = z.object({
  stage: z.string().describe('What is being done, in words'),
  done: z.number(),
  total: z.number(),
});
export type Progress = z.infer<typeof progress>;
export type ReportProgress = (progress: Progress) => void;

/** The output of long work: it yields progress and returns its result. Aborting the call cancels the work. */
export function withProgress<Result, Given>(
  result: z.ZodType<Result, Given>,
): ReturnType<typeof eventIterator<Progress, Progress, Given, Result>> {
  return eventIterator(progress, result);
}

/** Follows a call made with `withProgress` to its result. */
export async function follow<Result>(
  call: PromiseLike<{ next(): Promise<IteratorResult<Progress, Result>> }>,
  report: ReportProgress = () => {},
): Promise<Result> {
  const steps = await call;
  for (;;) {
    const step = await steps.next();
    if (step.done) return step.value;
    report(step.value);
  }
}
