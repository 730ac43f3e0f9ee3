import type { Routes } from '../../platform/routes.ts';
import { checkModel } from './check.ts';
import { listModels } from './configured.ts';
import { PRESETS } from './presets.ts';
import { retireModel, saveModel } from './save.ts';

export const forecasters: Routes<'forecasters'> = {
  list: ({ deps }) => listModels(deps),
  presets: () => PRESETS,
  save: ({ deps, input }) => saveModel(deps, input),
  retire: ({ deps, input }) => retireModel(deps, input.name),
  test: ({ deps, input, signal }) => checkModel(deps, input, signal),
};
