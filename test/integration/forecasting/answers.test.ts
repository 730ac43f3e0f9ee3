import { expect, test } from 'vitest';
import { estimateTokens } from '../../../electron/forecasting/prompts/fit.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { answerFor, type ModelRequest } from '../../support/model-server.ts';

const saying = (probabilities: object) => JSON.stringify({ rationale: 'See [1] and [9].', probabilities });
const LONG_SOURCES = Array.from({ length: 10 }, (_, index) => `Story ${index + 1}. ${'word '.repeat(400)}`);

/** Counts a token for each character, and refuses as llama.cpp does. */
const withWindow = (size: number) => (request: ModelRequest) => {
  if (request.prompt.length <= size) return answerFor(request);
  const error = {
    type: 'exceed_context_size_error',
    message: 'Too long',
    n_prompt_tokens: request.prompt.length,
    n_ctx: size,
  };
  return { status: 400, body: { error } };
};

test('an unreadable reply gets one repair, which is told what was wrong', async () => {
  const { ask, attempts, forecasts, server } = await modelBench(({ isRepair }) =>
    saying(isRepair ? { reds: '0.9%', BLUES: '99.1%' } : { Reds: 62, Blues: 38 }),
  );
  await ask();
  expect(server.calls[1]!.prompt).toMatch(/"Reds":62[^]*The value for "Reds" is not clearly a probability/);
  expect(attempts().map(({ purpose }) => purpose)).toEqual(['forecast', 'repair']);
  expect(forecasts()).toMatchObject([{ probabilities: [0.009, 0.991], cites: [1] }]);
});

test('a server that refuses the schema is asked for its repair without', async () => {
  const { ask, forecasts } = await modelBench((request) => {
    if (request.json.response_format) return { status: 400, body: { error: { message: 'Unknown field' } } };
    return request.isRepair ? answerFor(request) : 'Hmm';
  });
  await ask();
  expect(forecasts()).toHaveLength(1);
});

test('a model that keeps inventing a label fails, with its raw reply on record', async () => {
  const { ask, client, forecasts, server } = await modelBench(() => saying({ Reds: 0.5, Greens: 0.5 }));
  const { jobs } = await ask();
  expect(jobs).toMatchObject([{ state: 'failed', error: 'The reply names markets that were not asked: "Greens".' }]);
  expect((await client.runs.attempt({ id: jobs[0]!.attempts[1]! })).reply).toContain('Greens');
  expect(server.calls).toHaveLength(2);
  expect(forecasts()).toEqual([]);
});

test.each([saying({ Reds: 0.4 }), 'Sorry'])(
  'a market still missing after the repair stays null (%#)',
  async (repair) => {
    const { ask, forecasts } = await modelBench(({ isRepair }) => (isRepair ? repair : saying({ Reds: 0.4 })));
    expect((await ask()).jobs).toMatchObject([{ state: 'done', error: expect.stringContaining('"Blues"') }]);
    expect(forecasts()).toMatchObject([{ probabilities: [0.4, null] }]);
  },
);

test('a closed market is not asked about, and repeated labels are told apart', async () => {
  const { ask, forecasts, ledger, server } = await modelBench(
    (request) => answerFor(request, (_, index) => (index + 1) / 10),
    { events: 0 },
  );
  await addEvent(ledger, '1', { labels: ['Gone', 'Kim', 'KIM', 'Lee'], closed: ['m0'] });
  await ask();
  expect(server.calls[0]!.markets).toEqual(['Kim #2', 'KIM #3', 'Lee']);
  expect(server.calls[0]!.prompt).not.toContain('Gone');
  expect(forecasts()[0]!.probabilities).toEqual([null, 0.1, 0.2, 0.3]);
});

test('samples are pooled into their mean and kept, and a failed one alone is asked again', async () => {
  const replies = [0.1, 0.2, null, 0.6];
  const { ask, client, drain, forecasts, server } = await modelBench(
    (request) => {
      const value = replies.shift();
      return value ? answerFor(request, () => value) : { status: 400, body: 'No' };
    },
    { settings: { samples: 3 } },
  );
  const { run } = await ask();
  expect(await client.runs.estimate({ forecasters: ['model'] })).toMatchObject({ calls: 1, alreadyAnswered: 0 });
  await client.runs.retryFailures({ id: run.id });
  await drain(run.id);
  expect(server.calls).toHaveLength(4);
  expect(forecasts().map(({ sample, members, probabilities }) => [sample, members?.length, probabilities[0]])).toEqual([
    [1, undefined, 0.1],
    [2, undefined, 0.2],
    [3, undefined, 0.6],
    [undefined, 3, 0.3],
  ]);
});

test('a context too long for the stated window loses its last sources, and the forecast says so', async () => {
  const { ask, forecasts, ledger, server } = await modelBench(undefined, {
    events: 0,
    settings: { contextTokens: 1400 },
  });
  await addEvent(ledger, '1', { sources: LONG_SOURCES });
  await ask();
  const sent = Array.from(server.calls[0]!.prompt.matchAll(/Story (\d+)\./g), ([, position]) => Number(position));
  expect(sent.join()).toMatch(/^1,2,3(,[4-8])*$/);
  expect(estimateTokens(server.calls[0]!.prompt) + server.calls[0]!.json.max_tokens).toBeLessThanOrEqual(1400);
  expect(forecasts()).toMatchObject([{ probabilities: [0.5, 0.5], shown: { sources: sent, shortened: true } }]);
});

test("a window that only the server knows is learnt from the server's refusal", async () => {
  const { ask, forecasts, ledger, server } = await modelBench(withWindow(12_000), { events: 0 });
  await addEvent(ledger, '1', { sources: LONG_SOURCES });
  await ask();
  expect(server.calls).toHaveLength(2);
  expect(server.calls[1]!.prompt).toContain(LONG_SOURCES[0]!.trim());
  expect(forecasts()[0]!.shown).toMatchObject({ shortened: true });
});

test.each([{ contextTokens: 600 }, {}])('a question that cannot fit fails and says why (%o)', async (settings) => {
  const { ask, forecasts } = await modelBench(withWindow(600), { settings });
  expect((await ask()).jobs).toMatchObject([{ state: 'failed', error: expect.stringMatching(/does not fit.*600/) }]);
  expect(forecasts()).toEqual([]);
});

test.each([
  [{}, [false, true, true]],
  [{ temperature: 1 }, [false, true, false]],
])('a retry goes on from a stored reply only under the version that gave it (%j)', async (changed, repairs) => {
  const replies = [saying({ Reds: 0.4 }), { status: 401, body: 'No' }];
  const { ask, client, drain, server } = await modelBench((request) => replies.shift() ?? answerFor(request));
  const { run } = await ask();
  await client.forecasters.save({ name: 'model', settings: server.settings(undefined, changed) });
  await client.runs.retryFailures({ id: run.id });
  expect((await drain(run.id)).run.counts.done).toBe(1);
  expect(server.calls.map(({ isRepair }) => isRepair)).toEqual(repairs);
});
