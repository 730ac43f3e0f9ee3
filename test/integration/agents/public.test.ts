import { once } from 'node:events';
import { rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withinDailyLimit } from '../../../electron/api/agents/allowance.ts';
import { readAgentChallenge } from '../../../electron/api/agents/events.ts';
import { writeInGroup } from '../../../electron/api/agents/group-commit.ts';
import { fairTurns } from '../../../electron/api/agents/turns.ts';
import { runInline } from '../../../electron/api/features.ts';
import { type ServeOptions, serveHttp } from '../../../electron/api/http.ts';
import { checkReach } from '../../../electron/platform/net/reach.ts';
import { strangerCounter } from '../../../electron/platform/net/strangers.ts';
import { syncFolder, writeFolder } from '../../../electron/platform/workspace/folder.ts';
import { publishChallenge } from '../../../electron/questions/challenges/publish.ts';
import { agentApi } from '../../../shared/contract/agent-api.ts';
import type { Client } from '../../../shared/contract/index.ts';
import { PUBLIC_READS } from '../../../shared/contract/joining.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { DAY, toInstant } from '../../../shared/model/time.ts';
import { startNginx } from '../../support/nginx.ts';
import { closedAddress } from '../../support/proxy.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { agentBench, httpAgent, remoteMcp } from './setup.ts';

async function served(options: ServeOptions, port = 0) {
  const bench = await agentBench();
  const server = await serveHttp({ current: () => bench.deps, runTask: runInline }, port, options);
  onTestFinished(() => server.close());
  return { ...bench, server };
}

test('tokens cross no network in clear text unless that is chosen', () => {
  const publicUrl = 'https://arena.example';
  for (const reach of [{ host: '192.0.2.1' }, { host: '::', publicUrl }, { publicUrl: 'http://arena.example' }]) {
    expect(() => checkReach(reach)).toThrow('clear text');
    checkReach({ ...reach, allowHttp: true });
  }
  expect(() => checkReach({ host: '0.0.0.0', allowHttp: true })).toThrow('--public-url');
});

test('behind nginx with TLS, under a path: REST, MCP, the workbench, its changes and uploads', async () => {
  const port = Number(new URL(await closedAddress()).port);
  const [origin, upstream] = [`https://arena.example:${port}`, Number(new URL(await closedAddress()).port)];
  const publicUrl = `${origin}/league`;
  const { deps, client, publish } = await agentBench();
  const options = { host: '127.0.0.2', publicUrl, isRelayed: true };
  const server = await serveHttp({ current: () => deps, runTask: runInline }, upstream, options);
  onTestFinished(() => server.close());
  const { fetch, fetchFrom, close } = await startNginx(tempDirectory(), port, `127.0.0.2:${upstream}`);
  onTestFinished(close);
  expect(server).toMatchObject({ agentUrl: `${publicUrl}/v1`, url: `${publicUrl}/workbench/#token=${server.token}` });
  expect((await client.agents.access()).remote).toBe(server.agentUrl);
  expect(await (await fetch(`${publicUrl}/v1/openapi.json`)).json()).toMatchObject({
    servers: [{ url: server.agentUrl }],
  });

  await client.agents.setPublic({ joining: true });
  const registration = {
    invitation: (await client.agents.invite({})).code,
    name: 'far',
    secret: 'made-up-secret-0001',
  };
  const { token } = (await httpAgent(server.agentUrl, '', fetch).send('/register', registration)).body;
  const agent = httpAgent(server.agentUrl, token, fetch);
  expect((await agent.submit(await publish(), { probability: 0.7 })).body).toMatchObject({ late: false });
  expect((await agent.get('/events/a%2Fb')).message).toContain('a/b');
  expect(await (await remoteMcp(server.agentUrl, token, fetch)).use('whoami')).toMatchObject({ name: 'far' });
  expect((await agent.send('/submissions', ' '.repeat(2 * LIMITS.requestBytes))).status).toBe(413);
  for (const [from, status] of [
    [origin, 200],
    ['https://elsewhere.example', 403],
    [`http://arena.example:${port}`, 403],
  ] as const)
    expect((await agent.send('/me', undefined, { origin: from })).status).toBe(status);

  const headers = { authorization: `Bearer ${server.token}` };
  const url = new URL('rpc', server.workbenchUrl);
  const link = new RPCLink({
    url,
    headers,
    fetch: async (sent) =>
      fetch(sent.url, { method: sent.method, headers: [...sent.headers], body: await sent.text() }),
  });
  const changes = await createORPCClient<Client>(link).workspace.changes();
  const before = (await changes.next()).value;
  await publish({ title: 'Another' });
  expect((await changes.next()).value).not.toEqual(before);
  const body = 'x'.repeat(3 * LIMITS.requestBytes);
  const upload = await fetch(`${server.workbenchUrl}upload?name=a.csv`, { method: 'POST', headers, body });
  expect(statSync(((await upload.json()) as any).path).size).toBe(body.length);

  // One address floods without a token, and cannot pass for others. Its neighbours and its entrants go on.
  const loud = fetchFrom('127.0.0.3');
  const statuses = [];
  for (let sent = 0; sent < 601 && statuses.at(-1) !== 429; sent++)
    statuses.push(
      (
        await httpAgent(server.agentUrl, 'wrong', loud).send('/me', undefined, {
          'x-forwarded-for': `192.0.2.${sent % 250}`,
        })
      ).status,
    );
  expect(new Set(statuses)).toEqual(new Set([401, 429]));
  expect((await httpAgent(server.agentUrl, token, loud).send('/me')).status).toBe(200);
  expect((await httpAgent(server.agentUrl, 'wrong', fetch).send('/me')).status).toBe(401);
});

test.each([
  { proxy: undefined, status: 403 },
  { proxy: '127.0.0.9', status: 401 },
])('forwarded headers are believed only from the proxy: %o', async ({ proxy, status }) => {
  const { port } = new URL(await closedAddress());
  await served({ publicUrl: 'https://arena.example', proxy }, Number(port));
  const headers = { 'x-forwarded-proto': 'http' };
  expect((await httpAgent(`http://127.0.0.1:${port}/v1`, '').send('/me', undefined, headers)).status).toBe(status);
});

test('an office that opens the workbench together is not taken for a flood', async () => {
  const { server } = await served({ host: '127.0.0.1', site: tempDirectory() });
  const statuses = new Set();
  for (let sent = 0; sent < 320; sent++) statuses.add((await fetch(server.workbenchUrl, { method: 'HEAD' })).status);
  expect(statuses).not.toContain(429);
});

test('public reading opens the rules, questions and records, and nothing else', async () => {
  const { server, client, agent, publish } = await agentBench();
  const id = await publish();
  await (await agent('one')).submit(id, { probability: 0.123456 }, { rationale: 'SECRET' });
  async function open(token = '') {
    const names = [];
    for (const [name, { '~orpc': contract }] of Object.entries(agentApi)) {
      const { method, path } = contract.route;
      const { status, body } = await httpAgent(server.agentUrl, token).send(
        path!.replace(/\{\w+\}/, id),
        method === 'GET' ? undefined : {},
      );
      expect(JSON.stringify(body)).not.toMatch(/123456|SECRET/);
      if (status !== 401) names.push(`${name} ${status}`);
    }
    return names.sort();
  }
  expect(await open()).toEqual([]);
  await expect(remoteMcp(server.agentUrl)).rejects.toThrow('token');
  await client.agents.setPublic({ reading: true });
  expect(await open()).toEqual(PUBLIC_READS.map((name) => `${name} 200`).sort());
  expect(await open('wrong')).toEqual([]);
  expect((await (await remoteMcp(server.agentUrl)).use('list_challenges')).total).toBe(1);
});

test('the root shows the published files while reading is on, and no other file of their folder', async () => {
  const [site, outside] = [tempDirectory(), join(tempDirectory(), 'outside.html')];
  const { server, client } = await served({ site });
  const { origin } = new URL(server.url);
  const read = async (path: string) => (await fetch(origin + path)).text();
  const put = (...paths: string[]) =>
    syncFolder(site, (stage) => paths.forEach((path) => stage.put({ path, content: () => 'PUBLIC' })));
  await put('index.html', 'events/a b.html', 'linked.html', 'edited.html');
  await writeFolder(site, ['export.csv'], (staging) => writeFileSync(join(staging, 'export.csv'), 'SECRET'));
  for (const path of [outside, join(site, 'notes.txt')]) writeFileSync(path, 'SECRET');
  writeFileSync(join(site, 'edited.html'), 'A SECRET');
  rmSync(join(site, 'linked.html'));
  symlinkSync(outside, join(site, 'linked.html'));

  expect(await read('/index.html')).not.toBe('PUBLIC');
  await client.agents.setPublic({ reading: true });
  for (const path of ['/', '/events/a%20b.html?x=1']) expect(await read(path)).toBe('PUBLIC');
  for (const path of [
    'export.csv',
    'notes.txt',
    'linked.html',
    'edited.html',
    '.reckoner-files.json',
    'events/..%2fnotes.txt',
    '%',
  ])
    expect((await fetch(`${origin}/${path}`)).status, path).toBe(404);
  expect(await read('/workbench/')).not.toBe('PUBLIC');
  expect((await httpAgent(server.workbenchUrl, server.token).send('rpc/agents/list', {})).status).toBe(200);
});

test('a submission that arrives while the server is busy is stamped when it arrived', async () => {
  const { deps, client } = testWorkspace({ clock: { now: Date.now, sleep: async () => {} } });
  const server = await serveHttp({ current: () => deps, runTask: runInline }, 0, { isRelayed: true });
  onTestFinished(() => server.close());
  const { token } = await client.agents.add({ name: 'one' });
  const times = { deadline: toInstant(Date.now() + DAY), settlesAt: toInstant(Date.now() + 2 * DAY) };
  const source = { kind: 'manual', name: 'The harbour office' } as const;
  const challenge = await publishChallenge(deps, { title: 'Open?', ...times, rule: { shape: 'binary' }, source });
  const body = JSON.stringify({ challenge, answer: { probability: 0.5 } });
  const { host, port } = new URL(server.agentUrl);
  const socket = connect(Number(port), '127.0.0.1');
  await once(socket, 'connect');
  const head = [
    `Host: ${host}`,
    `Authorization: Bearer ${token}`,
    'Content-Type: application/json',
    'Connection: close',
  ];
  const sentAt = Date.now();
  socket.write(
    `POST /v1/submissions HTTP/1.1\r\n${head.join('\r\n')}\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
  const freeAt = Date.now();
  const at = Date.parse(/"at":"(.+?)"/.exec(await text(socket))![1]!);
  expect(at).toBeGreaterThanOrEqual(sentAt - 1);
  expect(at).toBeLessThan(freeAt - 10);
});

test("a fault of the server's reaches an agent without its text", async () => {
  const { agent, publish, ledger, server } = await agentBench();
  const [one, challenge] = [await agent('one'), await publish()];
  const overMcp = await remoteMcp(server.agentUrl, one.token);
  for (const fault of [new Error('no such column: SECRET'), new UserError(`${ledger.directory}/SECRET is full.`)]) {
    vi.spyOn(ledger, 'write').mockRejectedValue(fault);
    const { status, body } = await one.submit(challenge, { probability: 0.5 });
    const result = await overMcp.call('submit_answer', { challenge, answer: { probability: 0.5 } });
    expect([status, result.isError]).toEqual([500, true]);
    expect(JSON.stringify([body, result])).not.toContain('SECRET');
  }
  vi.spyOn(ledger.db, 'get').mockImplementation(() => {
    throw new UserError('SECRET is damaged');
  });
  expect(await one.send('/me')).toMatchObject({
    status: 500,
    body: { message: expect.not.stringContaining('SECRET') },
  });
  vi.restoreAllMocks();
});

test("an agent's writes stop at its daily limit until the next day, and others' do not", async () => {
  const { agent, publish, ledger, clock } = await agentBench();
  const [full, other, challenge] = [await agent('full'), await agent('other'), await publish()];
  await withinDailyLimit(ledger, (await full.get('/me')).id, LIMITS.agentBytesADay - 200, () => {});
  expect((await full.submit(challenge, { probability: 7 })).status).toBe(400);
  expect((await full.submit(challenge, { probability: 0.5 })).status).toBe(201);
  const revise = () => full.submit(challenge, { probability: 0.6 }, { reason: 'News' });
  expect((await revise()).body).toMatchObject({ code: 'DAILY_LIMIT', message: expect.stringContaining('32 MiB') });
  expect((await full.send('/me')).status).toBe(200);
  // A process that starts now counts what the ledger holds.
  const afterRestart = async (one: typeof full) =>
    withinDailyLimit({ ...ledger }, (await one.get('/me')).id, LIMITS.agentBytesADay - 100, () => 'written');
  await expect(afterRestart(full)).rejects.toThrow('32 MiB');
  expect(await afterRestart(other)).toBe('written');
  expect((await other.submit(challenge, { probability: 0.5 })).status).toBe(201);
  clock.advance(DAY);
  expect((await revise()).status).toBe(201);
});

test("a caller's pile of dear requests waits for another's cheap ones", async () => {
  let time = 0;
  const [turnOf, order] = [fairTurns(() => time), [] as string[]];
  const run = (name: string, ms: number) =>
    turnOf(name).then(() => {
      order.push(name);
      time += ms;
    });
  const pile = [1, 2, 3].map(() => run('loud', 20));
  await Promise.all([1, 2, 3].map(() => run('quiet', 1)));
  await Promise.all(pile);
  expect(order).toEqual(['loud', 'quiet', 'quiet', 'quiet', 'loud', 'loud']);
});

test('a long list of submissions is read in several turns', async () => {
  const { agent, publish, ledger } = await agentBench();
  const [one, challenge, nextTurn] = [await agent('one'), await publish(), vi.fn(async () => {})];
  for (let count = 0; count < 21; count++) await one.submit(challenge, { probability: 0.5 }, { reason: `${count}` });
  const { submissions } = await readAgentChallenge(ledger, challenge, await one.get('/me'), nextTurn);
  expect([submissions.length, nextTurn.mock.calls.length]).toEqual([21, 1]);
});

test('strangers are counted by network, in bounded memory, and afresh every ten seconds', () => {
  let time = 0;
  const isOver = strangerCounter(() => time);
  const refused = (count: number, address: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => isOver(address(index))).filter(Boolean).length;
  expect(refused(301, (index) => `2001:db8::${index}`)).toBe(1);
  expect(refused(10_300, (index) => `10.0.${index >> 8}.${index & 255}`)).toBe(1);
  time = 10_000;
  expect(isOver('2001:db8::1')).toBe(false);
});

test('writes that come together share a commit, and one that fails leaves nothing and harms no other', async () => {
  const { ledger } = testWorkspace();
  const commits = vi.spyOn(ledger, 'write');
  const write = (name: string) =>
    writeInGroup(ledger, (tx) => {
      tx.append('forecaster', { name, type: 'agent', written: ledger.stamp() });
      if (name === 'bad') throw new Error('Refused');
    });
  const results = await Promise.allSettled(['one', 'bad', 'two'].map(write));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(ledger.db.column('SELECT seq || name FROM forecasters ORDER BY seq')).toEqual(['1one', '2two']);
  expect(commits).toHaveBeenCalledOnce();
});
