import { z } from 'zod';
import { experiment as sealed } from '../model/experiment.ts';
import { safe } from './route.ts';
import { approvedPlan, runRequest, started } from './runs.ts';
import { sensitivity } from './sensitivity.ts';
import { study, studyEstimate } from './studies.ts';

const experiment = study.pick({ name: true, savedAt: true, maxCostUsd: true, spentUsd: true, run: true }).extend({
  study: sealed.shape.study.unwrap().nullable().describe('Its kind, if it is a study, whose results are in `studies`'),
  forecasters: z.array(z.string()),
  events: z.int().describe('In its sample'),
});
export type Experiment = z.infer<typeof experiment>;

export const fileText = z.object({
  path: z.string().min(1).nullable().describe('Where its relative paths start from. Null for a text that is not saved'),
  text: z.string().max(1e6),
});
export type FileText = z.infer<typeof fileText>;

const mistake = z.object({ line: z.int(), message: z.string() });
export type Mistake = z.infer<typeof mistake>;

const fileOutline = experiment.pick({ name: true, study: true }).extend({
  sampled: studyEstimate.shape.sampled,
  arms: z.array(z.string()),
  repeats: z.int(),
  comparisons: sealed.shape.comparisons,
  gate: sealed.shape.comparisons,
  sensitivity: sensitivity.nullable().describe('Null for a study that scores no forecast'),
});
export type FileOutline = z.infer<typeof fileOutline>;

const fileEstimate = studyEstimate.extend(fileOutline.shape);
export type FileEstimate = z.infer<typeof fileEstimate>;

const filePlan = z.object({
  mistakes: z.array(mistake),
  approvals: z.array(mistake.extend({ id: z.string() })).describe('What it may do only once the user has agreed'),
  estimate: fileEstimate.nullable().describe('Null where a mistake leaves nothing to estimate'),
});
export type FilePlan = z.infer<typeof filePlan>;

const fileRequest = fileText.extend({ batch: runRequest.shape.batch });
export type FileRequest = z.infer<typeof fileRequest>;

const fileStart = fileRequest.extend({
  plan: approvedPlan,
  approved: z.array(z.string()).optional().describe('The ids of the approvals that the user has given'),
});
export type FileStart = z.infer<typeof fileStart>;

const path = z.string().min(1);

export const experiments = {
  /** Studies too. Newest first. */
  list: safe.output(z.array(experiment)),
  open: safe.input(z.object({ path })).output(fileText),
  /** The file that goes on with a saved experiment or study. */
  file: safe.input(experiment.pick({ name: true })).output(fileText),
  /** With `was`, it is refused if the file no longer says that. */
  write: safe.input(fileText.extend({ path, was: z.string().optional() })).output(z.void()),
  /** Checks a file, and says what it would ask and cost. Writes nothing, starts nothing and calls nobody. */
  plan: safe.input(fileRequest).output(filePlan),
  /** Saves its forecasters, seals its design, queues whatever is unanswered and returns at once. */
  start: safe.input(fileStart).output(started.extend({ estimate: fileEstimate })),
};
