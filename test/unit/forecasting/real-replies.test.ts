import { expect, test } from 'vitest';
import { readReply } from '../../../electron/forecasting/replies/read.ts';
import replies from '../../fixtures/smollm2-replies.json' with { type: 'json' };

// SmolLM2-135M-Instruct wrote these through llama-server, with no schema, about events of Prophet Arena's subset.
// Several set numbers beside the markets' names, as prices or base rates, and none states a forecast.
test.each(replies)('a small model’s malformed reply %# gives a reason and no probability', ({ markets, reply }) => {
  expect(readReply(reply, markets)).toEqual({ answer: null, problem: expect.stringContaining('JSON') });
});
