import type { Routes } from '../platform/routes.ts';
import { listModels } from './forecasters/configured.ts';
import { PRESETS } from './forecasters/presets.ts';
import { retireModel, saveModel } from './forecasters/save.ts';
import { checkModel } from './jobs/check.ts';
import { PLACEHOLDERS } from './prompts/render.ts';
import { activatePrompt, listPrompts, savePrompt } from './prompts/versions.ts';
import { previewPrompt } from './runs/preview.ts';

export const forecasters: Routes<'forecasters'> = {
  list: ({ deps }) => listModels(deps),
  presets: () => PRESETS,
  save: ({ deps, input }) => saveModel(deps, input),
  retire: ({ deps, input }) => retireModel(deps, input.name),
  test: ({ deps, input, signal }) => checkModel(deps, input, signal),
};

export const prompts: Routes<'prompts'> = {
  list: ({ deps }) => ({
    versions: deps.ledger.read(listPrompts),
    placeholders: PLACEHOLDERS,
  }),
  save: ({ deps, input }) => savePrompt(deps.ledger, input),
  activate: ({ deps, input }) => activatePrompt(deps.ledger, input),
  preview: ({ deps, input }) => previewPrompt(deps.ledger, input),
};
