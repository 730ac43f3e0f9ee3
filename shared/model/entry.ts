import type { z } from 'zod';
import { amendment } from './amendment.ts';
import { assessment } from './assessment.ts';
import { attempt } from './attempt.ts';
import { challenge } from './challenge.ts';
import { checkpoint } from './checkpoint.ts';
import { context } from './context.ts';
import { decision } from './decision.ts';
import { derivation } from './derivation.ts';
import { forecast } from './forecast.ts';
import { forecaster } from './forecaster.ts';
import { importRecord } from './import.ts';
import { position } from './position.ts';
import { prompt } from './prompt.ts';
import { question } from './question.ts';
import { receipt } from './receipt.ts';
import { resolution } from './resolution.ts';
import { round } from './round.ts';
import { settlement } from './settlement.ts';
import { submission } from './submission.ts';

const schemas = {
  question,
  amendment,
  round,
  context,
  forecaster,
  prompt,
  attempt,
  forecast,
  position,
  resolution,
  challenge,
  submission,
  settlement,
  assessment,
  checkpoint,
  import: importRecord,
  receipt,
  decision,
  derivation,
};

export type Kind = keyof typeof schemas;
export type Body<K extends Kind> = z.infer<(typeof schemas)[K]>;

/** No schema has a default or a transform: a body is hashed exactly as it was given. */
export const bodySchemas: { [K in Kind]: z.ZodType<Body<K>> } = schemas as { [K in Kind]: z.ZodType<Body<K>> };

export function isKind(kind: string): kind is Kind {
  return Object.hasOwn(schemas, kind);
}

export interface Entry<K extends Kind = Kind> {
  /** Its position in the ledger, from 1. */
  seq: number;
  /** The SHA-256 of its kind and body. */
  id: string;
  kind: K;
  recordedAt: number;
  body: Body<K>;
}
