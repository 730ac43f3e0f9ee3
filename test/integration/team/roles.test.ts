import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join as joinPath } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { runInline } from '../../../electron/api/features.ts';
import { agentApi } from '../../../shared/contract/agent-api.ts';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { routes, served } from './setup.ts';

/** Add a route here only after reading it for paths, spending, seals, private questions and notes. */
const READERS = `workspace.info workspace.revision workspace.changes events.list events.find events.facets events.get
  events.derived events.trail markets.history links.prices checkpoints.evidence
  challenges.list challenges.get challenges.evidence challenges.records challenges.leaderboard challenges.results
  arenas.names arenas.standings arenas.challengeStandings
  scores.choices scores.leaderboard scores.first scores.evidence compare.pair compare.matrix
  analysis.breakdown analysis.calibration analysis.reliability analysis.firstReliability analysis.conservatism
  analysis.consistency analysis.structure analysis.returns analysis.skill analysis.behind`.split(/\s+/);
const FORECASTERS = `workspace.setBlindMode events.reveal events.forecast challenges.submit
  questions.understand questions.add questions.amend questions.list today.queue today.dismiss today.restore
  claims.list claims.count claims.exposure claims.drift
  claims.positions claims.orderBook claims.takePosition claims.exitPosition`.split(/\s+/);

/** No service has an address, so a route that runs makes no request. */
const offline = () =>
  testWorkspace({
    env: {
      RECKONER_HOME: tempDirectory(),
      ...Object.fromEntries(Object.keys(OUTSIDE_SERVICES).map((id) => [`RECKONER_${id.toUpperCase()}_URL`, 'none'])),
    },
  });

test('every route answers each role as the reviewed lists say, before it looks at its input', async () => {
  const { server, owner, join } = await served(offline().deps);
  const revoked = await join('Gone', 'owner');
  await owner.team.revoke({ name: 'Gone' });
  const all = routes.map(({ name }) => name);
  const callers: [who: string, token: string | undefined, allowed: string[], refusal: number][] = [
    ['no token', undefined, [], 401],
    ['a revoked token', revoked.token, [], 401],
    ["an agent's token", (await owner.agents.add({ name: 'owl' })).token, [], 401],
    ['a reader', (await join('Rea', 'reader')).token, READERS, 403],
    ['a forecaster', (await join('Fay')).token, [...READERS, ...FORECASTERS], 403],
    ['a named owner', (await join('Oz', 'owner')).token, all, 0],
    ['the owner', server.token, all, 0],
  ];
  for (const [who, token, allowed, refusal] of callers) {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    const statusOf = async (path: string) => {
      // No route takes a number, so one that has an input stops at its check.
      const response = await fetch(server.workbenchUrl + path, { method: 'POST', headers, body: '{"json":7}' });
      await response.body?.cancel();
      return response.status;
    };
    const admitted = [];
    for (const { name, feature, key, inputSchema } of routes) {
      const status = await statusOf(`rpc/${feature}/${key}`);
      if (status === refusal) continue;
      admitted.push(name);
      expect(inputSchema ? [400] : [200, 422], `${name} for ${who}`).toContain(status);
    }
    expect(admitted.toSorted(), who).toEqual(allowed.toSorted());
    expect(await statusOf('upload?name=a.csv'), who).toBe(refusal || 200);
  }
}, 60_000);

test("a teammate's token opens no route of the agents' API", async () => {
  const { server, join } = await served(offline().deps);
  const headers = { authorization: `Bearer ${(await join('Oz', 'owner')).token}` };
  for (const { '~orpc': procedure } of Object.values(agentApi)) {
    const { method, path } = procedure.route;
    const { status } = await fetch(server.agentUrl + path!.replace(/\{\w+\}/, 'x'), { method, headers });
    expect(status, path).toBe(401);
  }
});

test('no route that is open to others takes a path, a command, an address to call or a sum to spend', () => {
  const fieldsIn = (schema: any): string[] =>
    typeof schema === 'object' && schema !== null
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(fieldsIn)]
      : [];
  const risky = ({ inputSchema }: (typeof routes)[number]) =>
    fieldsIn(inputSchema && z.toJSONSchema(inputSchema as z.ZodType, { io: 'input', unrepresentable: 'any' })).filter(
      (field) => /path|file|director|folder|inside|command|url|link$|cost|budget/i.test(field),
    );
  const found = routes.flatMap((route) => (route.meta.role ? risky(route).map((one) => `${route.name} ${one}`) : []));
  // The address of a source that an answer cites is kept as text, and never fetched.
  expect(found).toEqual(['challenges.submit url']);
  expect(risky(routes.find(({ name }) => name === 'imports.run')!)).toContain('path');
});

test('a link outlasts a restart, only its hash is kept, and a new one ends the old', async () => {
  const { deps, directory, client } = offline();
  expect(await client.team.add({ name: 'Early', role: 'reader' })).toMatchObject({ link: null });
  const first = await served(deps);
  const { token, link } = await first.join('Ana');
  expect(link).toBe(`${first.server.workbenchUrl}#token=${token}`);
  await first.server.close();
  const { clientFor, owner } = await served(testWorkspace({}, directory).deps);
  expect(await clientFor(token).workspace.info()).toMatchObject({
    teammate: { name: 'Ana', role: 'forecaster' },
    directory: '',
  });
  const files = readdirSync(directory).filter((file) => file.startsWith('ledger') && !file.endsWith('-shm'));
  expect(files.filter((file) => readFileSync(joinPath(directory, file), 'latin1').includes(token))).toEqual([]);

  const again = await owner.team.reissue({ name: 'ana' });
  await expect(clientFor(token).workspace.info()).rejects.toThrow('revoked');
  await owner.team.setRole({ name: 'ANA', role: 'reader' });
  await expect(clientFor(again.token).today.queue({})).rejects.toThrow('you are a reader');
  await expect(owner.team.revoke({ name: 'Bo' })).rejects.toThrow('There is no teammate named "Bo".');
});

test('revoking ends an open stream, a request that is held open, and a write that waits for its turn', async () => {
  const { deps, ledger, client } = offline();
  const { server, join } = await served(deps);
  const ana = await join('Ana');
  const stream = await ana.client.workspace.changes();
  await stream.next();
  const body = JSON.stringify({ json: { title: 'Will it rain?', by: 'tomorrow' } });
  const headers = { authorization: `Bearer ${ana.token}`, 'content-type': 'application/json', expect: '100-continue' };
  const held = request(`${server.workbenchUrl}rpc/questions/add`, { method: 'POST', headers });
  await once(held, 'continue');
  await client.team.revoke({ name: 'Ana' });
  held.end(body);
  const ending = await once(held, 'response').then(
    ([{ statusCode }]) => statusCode,
    ({ code }) => code,
  );
  expect([401, 'ECONNRESET']).toContain(ending);
  await expect(stream.next()).rejects.toThrow();

  const bo = await join('Bo');
  const write = ledger.write.bind(ledger);
  ledger.write = async (work) => {
    ledger.write = write;
    await client.team.revoke({ name: 'Bo' });
    return write(work);
  };
  await expect(bo.client.questions.add({ title: 'Will it snow?', by: 'tomorrow' })).rejects.toThrow();
  expect(await client.questions.list({})).toEqual([]);
});

test('teammates stay on the served workspace while the owner visits another, and can open none', async () => {
  const [own, visited] = [offline(), offline()];
  let shown = own.deps;
  const open = async () => void (shown = visited.deps);
  const notices = () => [{ at: 1, title: 'For the owner', body: '' }];
  const { owner, join } = await served({
    own: () => own.deps,
    current: () => shown,
    open,
    notices,
    runTask: runInline,
  });
  const { client } = await join('Oz', 'owner');
  await expect(client.workspace.open({ place: 'demo' })).rejects.toThrow('one workspace only');
  await owner.workspace.open({ place: 'demo' });
  expect((await owner.workspace.info()).author).toBe(visited.ledger.author);
  expect((await client.workspace.info()).author).toBe(own.ledger.author);
  const stream = await client.workspace.changes();
  onTestFinished(() => void stream.return(undefined).catch(() => {}));
  expect((await stream.next()).value).not.toHaveProperty('notices.0');
});

test("only an owner reads a fault's words", async () => {
  const { deps, directory } = offline();
  const runTask = () => Promise.reject(new Error(`Cannot open ${directory}`));
  const { owner, join } = await served({ current: () => deps, runTask });
  await expect(owner.scores.leaderboard({})).rejects.toThrow('Cannot open');
  await expect((await join('Rea', 'reader')).client.scores.leaderboard({})).rejects.toMatchObject({
    message: 'That failed on the server. The workspace’s owner can see why.',
  });
});
