import { checkModel } from '../../forecasting/forecasters/check.ts';
import { listModels } from '../../forecasting/forecasters/configured.ts';
import { PRESETS } from '../../forecasting/forecasters/presets.ts';
import { retireModel, saveModel } from '../../forecasting/forecasters/save.ts';
import { procedure } from '../procedure.ts';

const api = procedure.forecasters;

export const forecasters = {
  list: api.list.handler(({ context }) => listModels(context.deps)),
  presets: api.presets.handler(() => PRESETS),
  save: api.save.handler(({ context, input }) => saveModel(context.deps, input)),
  retire: api.retire.handler(({ context, input }) => retireModel(context.deps, input.name)),
  test: api.test.handler(({ context, input, signal }) => checkModel(context.deps, input, signal)),
};
