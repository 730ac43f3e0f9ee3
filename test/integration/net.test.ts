import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { type RequestOptions, requestJson } from '../../electron/platform/net/request.ts';
import { startServer } from '../support/http.ts';
import { manualClock, testWorkspace } from '../support/workspace.ts';

// Every reply here is made up.
async function service(handle: Parameters<typeof startServer>[0]) {
  const clock = manualClock();
  const start = clock.now();
  const times: number[] = [];
  const server = await startServer((request, response) => {
    times.push(clock.now() - start);
    return handle(request, response);
  });
  onTestFinished(server.close);
  const { deps } = testWorkspace({ clock, env: { RECKONER_KALSHI_URL: `${server.url}/v2/` } });
  const get = (options?: RequestOptions) => requestJson(deps, 'kalshi', '/thing', z.object({ n: z.number() }), options);
  return { get, times, server, clock };
}

test('requests keep to the rate limit', async () => {
  const { get, times, server } = await service(() => ({ body: { n: 1 } }));
  for (let n = 0; n < 3; n++) expect(await get({ query: { a: 'b c', none: undefined } })).toEqual({ n: 1 });
  expect(times).toEqual([0, 100, 200]);
  expect(server.requests[0]!.url.href).toBe(`${server.url}/v2/thing?a=b+c`);
});

test('a clock that is set back holds no request up', async () => {
  const { get, clock } = await service(() => ({ body: { n: 1 } }));
  await get();
  clock.set('2026-01-01T00:00:00Z');
  expect(await get()).toEqual({ n: 1 });
});

test('a fault is tried again at growing intervals, and then reported as an outage', async () => {
  const { get, times } = await service(() => ({ status: 503, body: '<html>down</html>' }));
  await expect(get()).rejects.toMatchObject({ failure: 'outage', message: 'Kalshi is having trouble (HTTP 503).' });
  expect(times).toEqual([0, 500, 1500, 3500]);
});

test.each(['7', 'Sun, 01 Mar 2026 12:00:07 GMT'])('Retry-After: %s is waited out', async (after) => {
  let calls = 0;
  const { get, times } = await service(() =>
    calls++ ? { body: { n: 2 } } : { status: 429, headers: { 'retry-after': after }, body: {} },
  );
  expect(await get()).toEqual({ n: 2 });
  expect(times).toEqual([0, 7000]);
});

test('a long Retry-After is an outage at once, and is kept to by later calls', async () => {
  const { get, times } = await service(() => ({ status: 429, headers: { 'retry-after': '600' }, body: {} }));
  await expect(get()).rejects.toThrow('Kalshi is limiting requests for another 10 minutes.');
  await expect(get()).rejects.toMatchObject({ failure: 'outage' });
  expect(times).toHaveLength(1);
});

test.each([
  [{ status: 404, body: {} }, 'miss'],
  [{ status: 403, body: {} }, 'refusal'],
  [{ body: '<html>Log in to the Wi-Fi</html>' }, 'unreadable'],
  [{ body: { n: 'one' } }, 'unreadable'],
])('%j is a %s, and is not tried again', async (reply, failure) => {
  const { get, times } = await service(() => reply);
  await expect(get()).rejects.toMatchObject({ failure, message: expect.stringMatching(/^Kalshi /) });
  expect(times).toHaveLength(1);
});

test('an answer that stalls half way times out', async () => {
  const { get } = await service((_, response) => void response.write('{"n"'));
  await expect(get({ timeoutMs: 50, attempts: 2 })).rejects.toMatchObject({
    failure: 'outage',
    message: 'Kalshi did not answer within 0.05 s.',
  });
});

test('an oversized answer is refused by its limit', async () => {
  const { get } = await service(() => ({ body: 'x'.repeat(2000) }));
  await expect(get({ maxBytes: 1000 })).rejects.toThrow('Kalshi sent more than the limit of 1000 bytes.');
});

test('cancelling is no outage', async () => {
  const controller = new AbortController();
  const { get, times } = await service(() => {
    controller.abort();
    return undefined;
  });
  await expect(get({ signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
  expect(times).toHaveLength(1);
});

test('a message holds no key or query string, even if the service echoes them', async () => {
  const { get } = await service(({ url, headers }) => ({
    status: 401,
    body: {
      detail: { error: `bad ${headers.authorization} or ${url.searchParams.get('api_key')} at /thing${url.search}` },
    },
  }));
  await expect(
    get({ headers: { authorization: 'Bearer made-up-1' }, query: { api_key: 'made-up-2', q: 'mine' } }),
  ).rejects.toThrow('Kalshi refused the request (HTTP 401: bad Bearer … or … at /thing).');
});

test('a key does not follow a redirect', async () => {
  const { get, times } = await service(() => ({ status: 302, headers: { location: '/elsewhere' }, body: {} }));
  await expect(get({ headers: { 'x-api-key': 'made-up' } })).rejects.toMatchObject({ failure: 'refusal', status: 302 });
  expect(times).toHaveLength(1);
});

test('a base URL is a setting, which the environment beats', async () => {
  const { client } = testWorkspace({ env: { RECKONER_MANIFOLD_URL: 'http://127.0.0.1/a' } });
  const url = 'http://127.0.0.1/b';
  expect(await client.services.setUrl({ id: 'kalshi', url })).toMatchObject({ url, from: 'setting' });
  expect(await client.services.setUrl({ id: 'manifold', url })).toMatchObject({
    url: 'http://127.0.0.1/a',
    from: 'environment',
  });
  await client.services.setUrl({ id: 'kalshi', url: null });
  expect((await client.services.list())[0]).toMatchObject({ id: 'kalshi', from: 'default' });
  await expect(client.services.setUrl({ id: 'kalshi', url: `${url}?key=1` })).rejects.toThrow(
    'no password, query string',
  );
});

test('a mistyped variable is named, and the default is not used in its place', async () => {
  const { client } = testWorkspace({ env: { RECKONER_KALSHI_URL: 'nonsense' } });
  await expect(client.markets.browse({ venue: 'kalshi' })).rejects.toThrow('RECKONER_KALSHI_URL must be an http');
});
