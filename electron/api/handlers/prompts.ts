import { previewPrompt } from '../../forecasting/prompts/preview.ts';
import { PLACEHOLDERS } from '../../forecasting/prompts/render.ts';
import { activatePrompt, listPrompts, savePrompt } from '../../forecasting/prompts/versions.ts';
import { procedure } from '../procedure.ts';

const api = procedure.prompts;

export const prompts = {
  list: api.list.handler(({ context }) => ({
    versions: context.deps.ledger.read(listPrompts),
    placeholders: PLACEHOLDERS,
  })),
  save: api.save.handler(({ context, input }) => savePrompt(context.deps.ledger, input)),
  activate: api.activate.handler(({ context, input }) => activatePrompt(context.deps.ledger, input)),
  preview: api.preview.handler(({ context, input }) => previewPrompt(context.deps.ledger, input)),
};
