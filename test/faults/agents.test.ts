import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { REQUESTS_AT_ONCE, REQUESTS_PER_SECOND } from '../../shared/contract/agent-api.ts';
import { LIMITS } from '../../shared/model/limits.ts';
import { MAIN } from '../support/cli.ts';
import { testWorkspace } from '../support/workspace.ts';
import { ENV, HEAP_CAP, PEAK_MIB } from './processes.ts';

const WATCHED = new URL('watched.ts', import.meta.url).href;
const PIECE = Buffer.alloc(LIMITS.requestBytes - 1, ' ');

async function cappedServer() {
  const { directory, client } = testWorkspace();
  const args = [HEAP_CAP, '--import', WATCHED, MAIN, 'serve', '--json', '--workspace', directory];
  const child = spawn(process.execPath, args, { env: ENV, stdio: ['ignore', 'pipe', 'ignore', 'ipc'] });
  onTestFinished(async () => {
    child.disconnect();
    if (child.kill()) await once(child, 'exit');
  });
  const { agentUrl } = JSON.parse((await once(createInterface(child.stdout!), 'line'))[0]);

  async function agent(name: string) {
    const { token } = await client.agents.add({ name });
    return (method: string, path: string, more: object = {}) => {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...more };
      const sent = request(agentUrl + path, { method, headers, agent: false }).on('error', () => {});
      onTestFinished(() => void sent.destroy());
      return sent;
    };
  }
  async function nextSecond() {
    child.send('');
    const [peakMib] = await once(child, 'message');
    expect(peakMib).toBeLessThan(PEAK_MIB);
  }
  return { client, agent, nextSecond };
}

async function replyTo(sent: ClientRequest) {
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, message: ((await json(response)) as any).message };
}

test("past an agent's limits, its requests are refused by name under a cap on memory, and others are served", async () => {
  const { client, agent, nextSecond } = await cappedServer();
  const [big, loud, slow] = [await agent('big'), await agent('loud'), await agent('slow')];
  const tooLarge = { status: 413, message: expect.stringContaining('limit of 1 MiB') };

  // Neither body ever ends, so a server that read on before refusing would never answer.
  const stated = big('POST', '/submissions', { 'content-length': 2 ** 33 });
  stated.flushHeaders();
  expect(await replyTo(stated)).toEqual(tooLarge);
  const unstated = big('POST', '/submissions');
  unstated.write(PIECE);
  unstated.write('  ');
  expect(await replyTo(unstated)).toEqual(tooLarge);

  const flood = await Promise.all(Array.from({ length: 200 }, () => replyTo(loud('GET', '/me').end())));
  expect(flood.filter(({ status }) => status !== 200)).toEqual(
    Array(200 - REQUESTS_PER_SECOND).fill({ status: 429, message: expect.stringContaining('50 requests a second') }),
  );

  const held = Array.from({ length: REQUESTS_AT_ONCE }, () => slow('POST', '/submissions', { expect: '100-continue' }));
  await Promise.all(held.map((sent) => once(sent, 'continue').then(() => new Promise((go) => sent.write(PIECE, go)))));
  await nextSecond();
  const slowAsks = () => replyTo(slow('GET', '/me').end());
  expect(await slowAsks()).toEqual({ status: 429, message: expect.stringContaining('50 requests at once') });
  expect((await replyTo(loud('GET', '/me').end())).status).toBe(200);
  for (const sent of held) sent.destroy();
  await expect.poll(slowAsks, { timeout: 20_000 }).toMatchObject({ status: 200 });

  await nextSecond();
  expect((await client.agents.list()).map(({ submissions }) => submissions)).toEqual([0, 0, 0]);
}, 90_000);
