import { expect, test } from 'vitest';
import { follow } from '../../../shared/contract/progress.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { answerFor, RATIONALE } from '../../support/model-server.ts';

const price = { inputPerMillion: 2, outputPerMillion: 10 };
const NOT_FOUND = { status: 404, body: { detail: 'Not Found' } };

test.each([
  ['openai', 'responses', 'json_schema'],
  ['anthropic', 'messages', 'input_schema|json_schema'],
  ['google', 'gemini', 'response(Json)?Schema'],
  ['openai-compatible', 'chat', 'json_schema'],
] as const)('%s is asked through its SDK, and the call is recorded whole', async (provider, format, schemaField) => {
  const { ask, client, server, forecasts } = await modelBench(
    (request) => answerFor(request, (market) => (market === 'Reds' ? 0.62 : 0.38)),
    { provider, price, key: 'a-made-up-key', settings: { temperature: 0.3, maxOutputTokens: 900 } },
  );
  const { run, jobs } = await ask();
  expect(run).toMatchObject({ state: 'finished', calls: 1, spentUsd: 0.002, assumedUsd: 0, reservedUsd: 0 });
  expect(server.calls).toMatchObject([{ format, key: 'a-made-up-key', model: 'test-model' }]);
  expect(server.calls[0]!.body).toMatch(/"temperature":0.3/);
  expect(server.calls[0]!.body).toMatch(/okens":900/);
  expect(server.calls[0]!.prompt).toBe((await client.prompts.preview({ event: 'league:1' })).text);
  expect(forecasts()).toMatchObject([{ probabilities: [0.62, 0.38], cites: [1], attempts: jobs[0]!.attempts }]);
  expect(await client.runs.attempt({ id: jobs[0]!.attempts[0]! })).toMatchObject({
    request: server.calls[0]!.body,
    text: expect.stringContaining(RATIONALE),
    servedModel: 'test-model',
    inputTokens: 500,
    outputTokens: 100,
    costUsd: 0.002,
  });
  expect((await follow(client.workspace.verify())).ok).toBe(true);

  const settings = server.settings(provider, { structuredOutput: true });
  expect(await client.forecasters.test({ name: 'model', settings })).toMatchObject({ ok: true, costUsd: 0.002 });
  expect(server.calls[1]!.body).toMatch(new RegExp(schemaField));
});

test("Anthropic's thinking stays within the reply limit that was reserved", async () => {
  const settings = { model: 'claude-sonnet-4-5', reasoning: 'high', maxOutputTokens: 4000 } as const;
  const { ask, server } = await modelBench(undefined, { provider: 'anthropic', settings });
  await ask();
  expect(server.calls[0]!.json).toMatchObject({ max_tokens: 4000, thinking: { budget_tokens: 3000 } });
});

test.each(['openai', 'prophet-agent'] as const)('%s falls back to /chat/completions', async (provider) => {
  const { ask, forecasts, server } = await modelBench(
    (request) => (request.format === 'chat' ? `\`\`\`json\n${answerFor(request)}\n\`\`\`` : NOT_FOUND),
    { provider, key: 'a-made-up-key' },
  );
  await ask();
  expect(server.calls.at(-1)).toMatchObject({ format: 'chat', key: 'a-made-up-key' });
  expect(forecasts()).toMatchObject([{ probabilities: [0.5, 0.5] }]);
});

test('an agent gets one request for an event, with every field of its contract', async () => {
  const { ask, forecasts, server } = await modelBench(undefined, { provider: 'prophet-agent' });
  await ask();
  expect(server.calls.map(({ json }) => json)).toMatchObject([
    {
      event_ticker: '1',
      market_ticker: '1',
      title: 'Who wins match 1?',
      category: 'Other',
      close_time: '2026-03-22T09:00:00.000Z',
      description: expect.stringContaining('won their last five'),
      outcomes: ['Reds', 'Blues'],
      resolved_outcome: null,
    },
  ]);
  expect(forecasts()).toMatchObject([{ probabilities: [0.5, 0.5] }]);
});

test('an agent that answers only p_yes is asked about each market', async () => {
  const answers: Record<string, number> = { 1: 0.5, m0: 0.8, m1: 0.1 };
  const { ask, forecasts, server } = await modelBench(
    ({ json }) => JSON.stringify({ p_yes: answers[json.market_ticker], rationale: 'Form' }),
    { provider: 'prophet-agent' },
  );
  await ask();
  expect(server.calls).toHaveLength(3);
  expect(forecasts()).toMatchObject([{ probabilities: [0.8, 0.1] }]);
});

test('an event with 156 markets is answered in one call, each by its own label', async () => {
  const { ask, forecasts, ledger, server } = await modelBench(
    (request) => answerFor(request, (market) => Number(market.slice(7)) / 1000),
    { events: 0 },
  );
  const markets = Array.from({ length: 156 }, (_, index) => {
    return { id: `m${index}`, label: `Player ${index}`, criteria: `Yes if Player ${index} lifts the cup.` };
  });
  await addEvent(ledger, 'golf', { markets });
  await ask();
  expect(server.calls).toHaveLength(1);
  expect(server.calls[0]!.prompt.match(/lifts the cup/g)).toHaveLength(1);
  expect(forecasts()[0]!.probabilities).toEqual(markets.map((_, index) => index / 1000));
});

test('a server that never answers times out, and the call counts at its worst case', async () => {
  const { ask, attempts } = await modelBench(() => undefined, { timeoutSeconds: 0.3, price });
  const { run, jobs } = await ask();
  expect(jobs).toMatchObject([{ state: 'failed', error: 'No reply came within 0.3 s.', costUsd: null }]);
  expect(run.assumedUsd).toBeGreaterThan(0.08);
  expect(attempts().map(({ costUsd }) => costUsd)).toEqual([undefined, undefined]);
});

test.each([
  [{ body: 'x'.repeat(17 * 2 ** 20) }, /limit of 16 MiB/],
  [{ body: '<html>Welcome</html>' }, /not in this provider's format/],
  [{ body: { error: { message: 'Upstream is down' } } }, /Upstream is down/],
  [{ status: 307, headers: { location: '/v2/chat/completions' }, body: '' }, /redirect, which is not followed/],
])('a reply that is no completion is a named failure (%#)', async (reply, error) => {
  const { ask, server, forecasts } = await modelBench(() => reply);
  expect((await ask()).jobs).toMatchObject([{ state: 'failed', error: expect.stringMatching(error) }]);
  expect(server.requests).toHaveLength(1);
  expect(forecasts()).toEqual([]);
});

test('a reply that reports no usage is not taken for free', async () => {
  const { ask, attempts } = await modelBench((request) => ({ text: answerFor(request), usage: null }), { price });
  const { run } = await ask();
  expect(attempts()[0]!.costUsd).toBeUndefined();
  expect(run.assumedUsd).toBeGreaterThan(0.08);
});

const [DRAFT, FINAL] = [0.9, 0.2].map((Reds) => ({ probabilities: { Reds, Blues: 0.1 } }));
const [draft, final] = [JSON.stringify(DRAFT), JSON.stringify(FINAL)];
const usage = { input_tokens: 5, output_tokens: 5 };

test.each([
  [
    'google',
    { candidates: [{ content: { role: 'model', parts: [{ text: draft, thought: true }, { text: final }] } }] },
  ],
  [
    'anthropic',
    {
      type: 'message',
      usage,
      content: [
        { type: 'thinking', thinking: draft, signature: 's' },
        { type: 'text', text: final },
      ],
    },
  ],
  ['anthropic', { type: 'message', usage, content: [{ type: 'tool_use', id: 't', name: 'json', input: FINAL }] }],
  ['openai-compatible', { choices: [{ message: { content: final, reasoning_content: draft } }] }],
  [
    'openai',
    {
      usage,
      output: [
        { type: 'reasoning', id: 'r', summary: [], content: [{ type: 'reasoning_text', text: draft }] },
        {
          type: 'message',
          role: 'assistant',
          id: 'm',
          content: [{ type: 'output_text', text: final, annotations: [] }],
        },
      ],
    },
  ],
] as const)('the answer is read from the raw reply of %s, and its thoughts are not (%#)', async (provider, body) => {
  const { ask, forecasts, server } = await modelBench(() => ({ body }), {
    provider,
    settings: { structuredOutput: true },
  });
  await ask();
  expect([server.calls.length, forecasts()[0]?.probabilities]).toEqual([1, [0.2, 0.1]]);
});
