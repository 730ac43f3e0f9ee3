import type { Routes } from '../../platform/routes.ts';
import { previewPrompt } from './preview.ts';
import { PLACEHOLDERS } from './render.ts';
import { activatePrompt, listPrompts, savePrompt } from './versions.ts';

export const prompts: Routes<'prompts'> = {
  list: ({ deps }) => ({
    versions: deps.ledger.read(listPrompts),
    placeholders: PLACEHOLDERS,
  }),
  save: ({ deps, input }) => savePrompt(deps.ledger, input),
  activate: ({ deps, input }) => activatePrompt(deps.ledger, input),
  preview: ({ deps, input }) => previewPrompt(deps.ledger, input),
};
