import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureEntrant } from '../../../electron/questions/answers/record.ts';
import { DAY } from '../../../shared/model/time.ts';
import { agentBench, httpAgent, remoteMcp } from './setup.ts';

const SECRET = 'made-up-secret-0001';

async function joinable(terms = {}) {
  const bench = await agentBench();
  await bench.client.agents.setPublic({ joining: true });
  const { code, id } = await bench.client.agents.invite(terms);
  const register = (name: string, more = {}) =>
    httpAgent(bench.server.agentUrl, '').send('/register', { invitation: code, name, secret: SECRET, ...more });
  return { ...bench, code, id, register };
}

test('with an invitation an agent registers and submits, and the workspace keeps neither code nor token', async () => {
  const { register, server, publish, directory, code, client } = await joinable();
  const { status, body } = await register('  Harbour   bot ', { invitation: ` ${code}\n` });
  expect({ status, name: body.name }).toEqual({ status: 201, name: 'Harbour bot' });
  expect((await httpAgent(server.agentUrl, body.token).submit(await publish(), { probability: 0.7 })).status).toBe(201);
  expect(await client.agents.list()).toMatchObject([{ name: 'Harbour bot', submissions: 1 }]);
  for (const file of readdirSync(directory))
    for (const secret of [code, body.token, SECRET])
      expect(readFileSync(join(directory, file)).includes(secret)).toBe(false);
});

test('a registration that is sent again gets the same token and uses nothing up, but only with its secret', async () => {
  const { register, client, clock } = await joinable({ uses: 2 });
  const [first, again] = await Promise.all([register('one'), register('one')]);
  expect(again.body).toEqual(first.body);
  expect((await register('one', { secret: 'someone-else-s-secret' })).status).toBe(409);
  expect(await client.agents.invitations()).toMatchObject([{ used: 1, status: 'open' }]);

  const others = await Promise.all([register('two'), register('three')]);
  expect(others.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 403]);
  expect((await register('one')).body).toEqual(first.body);
  await client.agents.revoke({ name: 'one' });
  expect((await register('one')).body.message).toBe('This invitation is used up.');
  clock.advance(DAY);
  for (const name of ['two', 'three']) expect((await register(name)).status).toBe(403);
});

test('nobody joins while joining is off, or with a wrong, expired or revoked invitation', async () => {
  expect((await (await agentBench()).client.agents.access()).public).toEqual({ reading: false, joining: false });
  const { register, client, clock, id } = await joinable({ days: 1 });
  const refusal = async (more = {}) => (await register('one', more)).body.message;
  expect(await refusal({ invitation: 'rki_wrong' })).toBe('There is no such invitation.');
  await client.agents.setPublic({ joining: false });
  expect(await refusal()).toBe('Joining is off.');
  await client.agents.setPublic({ joining: true });
  clock.advance(DAY);
  expect(await refusal()).toBe('This invitation is expired.');
  await client.agents.revokeInvitation({ id });
  expect(await refusal()).toBe('This invitation is revoked.');
  expect(await client.agents.list()).toEqual([]);
});

test('a new name cannot pass for a forecaster, a teammate or the market', async () => {
  const { register, ledger, client } = await joinable();
  await client.team.add({ name: 'Lena', role: 'reader' });
  await ledger.write((tx) => {
    ensureEntrant(tx, { name: 'Zoë Holm', type: 'person' }, ledger.stamp());
    ensureEntrant(tx, { name: 'imported-bot', type: 'agent' }, ledger.stamp());
  });
  for (const name of ['MARKET', 'rnarket', 'M a r k e t.', 'me', 'Zoe H0Im', 'zoe_holm', 'imported-bot', '1ena'])
    expect((await register(name)).status, name).toBe(409);
  for (const name of ['Мarket', 'Ｍarket', 'Mar\u200bket', 'Zoe (person)', '=1+1', '-x', 'a'.repeat(41)])
    expect((await register(name)).status, name).toBe(400);
  expect((await register('Market maker')).status).toBe(201);
});

test('over MCP a stranger registers, connects again with the token, and has every tool', async () => {
  const { server, code, publish, client } = await joinable();
  const stranger = await remoteMcp(server.agentUrl);
  expect((await stranger.client.listTools()).tools.map(({ name }) => name)).toEqual(['register']);
  expect((await stranger.call('whoami')).isError).toBe(true);
  const { token } = await stranger.use('register', { invitation: code, name: 'remote', secret: SECRET });

  const agent = await remoteMcp(server.agentUrl, token);
  const challenge = await publish();
  expect(await agent.use('submit_answer', { challenge, answer: { probability: 0.7 } })).toMatchObject({ late: false });
  expect((await agent.call('get_challenge', { id: '0'.repeat(64) })).content[0].text).toMatch(/^NOT_FOUND/);
  const batch = Array.from({ length: 60 }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
  expect((await httpAgent(server.agentUrl, token).send('/mcp', batch)).status).toBe(400);
  await client.agents.revoke({ name: 'remote' });
  await expect(agent.call('whoami')).rejects.toThrow('revoked');
});
