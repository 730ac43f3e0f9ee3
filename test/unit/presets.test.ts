import { expect, test } from 'vitest';
import { draftFrom } from '../../electron/forecasting/forecasters/options.ts';

test("a model in Ollama is sent no more than Ollama's default window, unless another is given", () => {
  const windowOf = (contextTokens?: number) =>
    draftFrom('heron', { preset: 'ollama', model: 'heron', contextTokens }, {}, expect.unreachable).settings
      .contextTokens;
  expect([windowOf(), windowOf(32_768)]).toEqual([4096, 32_768]);
});
