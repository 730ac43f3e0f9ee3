import type { InferContractRouterInputs, InferContractRouterOutputs } from '@orpc/contract';
import { z } from 'zod';
import { contextMode } from '../model/common.ts';
import { disclosing, safe } from './route.ts';

const template = z.string().min(1).max(100_000);
const choice = z.object({ name: z.string().trim().min(1).max(80), version: z.int().positive() });

export const promptText = z.object({ name: choice.shape.name, template });
export type PromptText = z.infer<typeof promptText>;

const promptVersion = choice.extend({
  id: z.string().nullable().describe('Its entry. Null for the built-in prompt until that is first used'),
  template: z.string(),
  builtIn: z.boolean(),
  active: z.boolean().describe('New runs use it'),
  savedAt: z.string().nullable(),
  forecasts: z.int(),
});
export type PromptVersion = z.infer<typeof promptVersion>;

const placeholder = z.object({
  name: z.string().describe('Written as {{name}}'),
  description: z.string(),
  required: z.boolean(),
});
export type Placeholder = z.infer<typeof placeholder>;

export const prompts = {
  /** Every version of every prompt, oldest first. */
  list: safe.output(z.object({ versions: z.array(promptVersion), placeholders: z.array(placeholder) })),
  /** Adds the next version under this name, unless its latest has the same text, and by default makes it active. */
  save: safe.input(promptText.extend({ activate: z.boolean().optional() })).output(promptVersion),
  activate: safe.input(choice),
  /** The exact text that a model would be sent. Prices in it count as seen. */
  preview: disclosing
    .input(
      z.object({
        event: z.string().describe("The event's key"),
        round: z.string().optional().describe("A round entry's id. The latest round if absent"),
        mode: contextMode.optional().describe('`both` if absent'),
        template: template.optional().describe('Unsaved text. The active prompt if absent'),
        forecaster: z.string().optional().describe("Cut the context to fit this forecaster's window"),
      }),
    )
    .output(
      z.object({
        text: z.string(),
        tokens: z.int().describe('An estimate'),
        sources: z.int().describe('In the context'),
        sourcesShown: z.int(),
        shortened: z.boolean(),
      }),
    ),
};

export type PromptDraft = InferContractRouterInputs<typeof prompts.save>;
export type PreviewRequest = InferContractRouterInputs<typeof prompts.preview>;
export type Preview = InferContractRouterOutputs<typeof prompts.preview>;
