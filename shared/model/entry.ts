import type { z } from 'zod';
import { assessment } from './assessment.ts';
import { attempt, step } from './attempt.ts';
import { checkpoint, receipt } from './checkpoint.ts';
import { context } from './context.ts';
import { decision } from './decision.ts';
import { derivation } from './derivation.ts';
import { experiment } from './experiment.ts';
import { forecast } from './forecast.ts';
import { cutoffCorrection, forecaster, prompt } from './forecaster.ts';
import { importRecord } from './import.ts';
import { page } from './page.ts';
import { exit, position } from './position.ts';
import { amendment, question } from './question.ts';
import { check, resolution } from './resolution.ts';
import { round } from './round.ts';
import { statement } from './statement.ts';

const schemas = {
  question,
  amendment,
  round,
  context,
  forecaster,
  cutoff: cutoffCorrection,
  prompt,
  attempt,
  step,
  page,
  forecast,
  position,
  exit,
  resolution,
  check,
  assessment,
  checkpoint,
  import: importRecord,
  receipt,
  statement,
  decision,
  derivation,
  experiment,
};

export type Kind = keyof typeof schemas;
export type Body<K extends Kind> = z.infer<(typeof schemas)[K]>;

/** No schema has a default or a transform: a body is hashed exactly as it was given. */
export const bodySchemas: { [K in Kind]: z.ZodType<Body<K>> } = schemas as { [K in Kind]: z.ZodType<Body<K>> };

export interface Entry<K extends Kind = Kind> {
  /** Its position in the ledger, from 1. */
  seq: number;
  /** The SHA-256 of its kind and body. */
  id: string;
  kind: K;
  recordedAt: number;
  body: Body<K>;
}
