import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveHttp } from '../../../electron/api/http.ts';
import { localClient } from '../../../electron/api/router.ts';
import { startSession } from '../../../electron/api/session.ts';
import { runInline } from '../../../electron/api/features.ts';
import { memoryKeyStore } from '../../../electron/platform/workspace/open.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { runCli, startCli } from '../../support/cli.ts';
import { startServer } from '../../support/http.ts';
import { saved } from '../../support/imports.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { blocksIn, readPage } from '../manual/pages.ts';
import { agentBench, httpAgent, mcpAgent } from './setup.ts';

test('1,000 concurrent submissions, half of them retries, lose nothing and double nothing', async () => {
  const { agent, publish, client, deps, clock } = await agentBench();
  const agents = await Promise.all(Array.from({ length: 20 }, (_, index) => agent(`agent ${index}`)));
  const ids = await Promise.all(Array.from({ length: 25 }, (_, index) => publish({ title: `Question ${index}` })));
  const second = await serveHttp({ current: () => deps, runTask: runInline }, 0);
  onTestFinished(() => second.close());
  const intents = agents.flatMap((one) => ids.map((challenge) => ({ one, challenge })));

  const pairs = await Promise.all(
    intents.map(({ one, challenge }, index) => {
      const body = { challenge, answer: { probability: index / 1000 } };
      const retrier = index % 2 ? one : httpAgent(second.agentUrl, one.token);
      return Promise.all(
        [one, retrier].map(({ send }) => send('/submissions', body, { 'idempotency-key': challenge })),
      );
    }),
  );
  expect(pairs.flat().map(({ status }) => status)).toEqual(Array(1000).fill(201));
  for (const [first, retry] of pairs) expect(retry!.body).toEqual(first!.body);

  clock.set('2090-03-02T00:00:00Z');
  const { claims } = await client.claims.list({ limit: 1000 });
  expect(claims).toHaveLength(500);
  expect(new Map(claims.map((claim) => [claim.claim_id, claim.stated_distribution]))).toEqual(
    new Map(pairs.map(([first], index) => [first!.body.id, index / 1000])),
  );
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
}, 60_000);

test('the agent in the docs runs against `reckoner serve` as it is printed, and twice is the same as once', async () => {
  const { directory, publish, client } = await agentBench();
  const { code } = blocksIn(readPage('docs/agents.md')).find(({ mark }) => mark === 'agent.mjs')!;
  expect(code.trim().split('\n').length).toBeLessThanOrEqual(20);
  await publish();
  await publish({ rule: { shape: 'category', categories: ['Cut', 'Hold', 'Rise'], ordered: true } });
  await publish({ rule: { shape: 'direction', reference: { value: '1' }, bandPercent: '0.3', boundary: 'neutral' } });
  await publish({ rule: { shape: 'number', scale: 1 } });

  const token = (await runCli(directory, ['agents', 'add', 'my-agent'])).stdout.trim();
  const serve = startCli(directory, ['serve', '--json']);
  onTestFinished(async () => {
    if (serve.kill()) await once(serve, 'close');
  });
  const { agentUrl } = JSON.parse((await once(createInterface(serve.stdout), 'line'))[0]);
  const env = { RECKONER_AGENT_TOKEN: token, RECKONER_AGENT_URL: agentUrl };
  const run = async () => (await promisify(execFile)(process.execPath, [saved(code, 'agent.mjs')], { env })).stdout;

  const first = await run();
  expect(first.match(/^in time/gm)).toHaveLength(3);
  expect(await run()).toBe(first);
  expect(await client.agents.list()).toMatchObject([{ name: 'my-agent', submissions: 3 }]);
  expect((await httpAgent(agentUrl, token).get('/track-records')).records).toHaveLength(3);
}, 60_000);

// Outside programs are written against these two. A change may add to them, and never rename or remove.
test('the OpenAPI document, which needs no token, and the MCP tools are as they were released', async () => {
  const { server, agent, directory, publish, client } = await agentBench();
  const expectReleased = (value: unknown, name: string) =>
    expect(`${JSON.stringify(value, null, 1)}\n`).toMatchFileSnapshot(`../../snapshots/${name}.txt`);
  const document = await httpAgent(server.agentUrl, '').get('/openapi.json');
  await expectReleased(document, 'agent-openapi');

  const mcp = await mcpAgent(directory, (await agent('one')).token);
  const { tools } = await mcp.client.listTools();
  await expectReleased(tools, 'mcp-tools');
  const operations = Object.values(document.paths).flatMap((methods: any) => Object.values<any>(methods));
  expect([...tools.map(({ name }) => name), 'register']).toEqual(operations.map(({ operationId }) => operationId));
  const misfit = await mcp.call('submit_answer', { challenge: await publish(), answer: { mean: 1, deviation: 1 } });
  expect(misfit).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('{probability}') }] });
  await client.agents.revoke({ name: 'one' });
  expect(await mcp.call('whoami')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('revoked') }],
  });
}, 30_000);

test('`reckoner mcp` with a wrong token says so and writes nothing to stdout', async () => {
  const { directory } = await agentBench();
  const { code, stdout, stderr } = await runCli(directory, ['mcp'], { RECKONER_AGENT_TOKEN: 'wrong' });
  expect({ code, stdout, stderr }).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('wrong or revoked'),
  });
}, 30_000);

test('the switch opens a port with agent routes alone, says when it is taken, and closes it again', async () => {
  const options = { directory: tempDirectory(), keys: memoryKeyStore(), runTask: runInline, notify: () => {} };
  const session = startSession(options);
  onTestFinished(() => session.close());
  const { agents } = localClient(session);
  const { token } = await agents.add({ name: 'one' });
  const squatter = await startServer(() => ({}));
  const eventually = (access: object) =>
    vi.waitFor(async () => expect(await agents.access()).toMatchObject(access), 10_000);

  await agents.setAccess({ on: true, port: Number(new URL(squatter.url).port) });
  await eventually({ addresses: [], problem: expect.stringContaining('Cannot listen') });
  await squatter.close();
  await eventually({ addresses: [`${squatter.url}/v1`], problem: null });
  const one = httpAgent(squatter.url, token);
  expect((await one.get('/v1/me')).name).toBe('one');
  expect((await one.send('/rpc/workspace/info', {})).status).toBe(404);

  await agents.setAccess({ on: false });
  await eventually({ addresses: [] });
  await expect(one.get('/v1/me')).rejects.toThrow('fetch failed');
}, 30_000);

test('under `serve`, agents stay with their workspace while the owner looks at the demo, and follow to another', async () => {
  const [own, demo, other] = [testWorkspace(), testWorkspace(), testWorkspace()];
  let shown = own;
  const open = async (target: object) => void (shown = 'directory' in target ? other : demo);
  const server = await serveHttp({ current: () => shown.deps, runTask: runInline, open }, 0);
  onTestFinished(() => server.close());
  const owner = httpAgent(new URL(server.url).origin, server.token);
  const one = httpAgent(server.agentUrl, (await own.client.agents.add({ name: 'one' })).token);

  await owner.send('/rpc/workspace/open', { json: { place: 'demo' } });
  expect(shown).toBe(demo);
  expect((await one.send('/me')).status).toBe(200);
  await owner.send('/rpc/workspace/open', { json: { directory: other.directory } });
  expect((await one.send('/me')).status).toBe(401);
  expect((await own.client.agents.access()).addresses).toEqual([]);
  expect((await other.client.agents.access()).addresses).toEqual([server.agentUrl]);
});
