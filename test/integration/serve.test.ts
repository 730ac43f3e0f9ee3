import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { expect, onTestFinished, test } from 'vitest';
import type { Client } from '../../shared/contract/index.ts';
import { follow } from '../../shared/contract/progress.ts';
import { startCli } from '../support/cli.ts';
import { tempDirectory } from '../support/workspace.ts';

async function serve() {
  const child = startCli(tempDirectory(), ['serve', '--json']);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, token } = JSON.parse(line);
  return { child, origin: new URL(url).origin, headers: { authorization: `Bearer ${token}` } };
}

test('the served API imports an upload in a worker, scores it, and stops cleanly', async () => {
  const { child, origin, headers } = await serve();
  const client: Client = createORPCClient(new RPCLink({ url: `${origin}/rpc`, headers }));
  const upload = await fetch(`${origin}/upload?name=../Ada.csv`, {
    method: 'POST',
    headers,
    body: 'event,probability,outcome\nrain,0.7,yes\n',
  });
  const { path } = await upload.json();
  expect(path).toMatch(/upload-\w+[\\/]\.\._Ada\.csv$/);
  expect(await follow(client.imports.run({ path }))).toMatchObject({ imported: true });
  expect((await client.scores.leaderboard({})).rows).toMatchObject([{ brier: expect.closeTo(0.09, 12) }]);
  await expect(client.scores.leaderboard({ filter: { forecasters: ['nobody'] } })).rejects.toThrow(
    'no forecaster "nobody"',
  );
  const empty = await (await fetch(`${origin}/upload?name=Empty.csv`, { method: 'POST', headers, body: '' })).json();
  await expect(follow(client.imports.run(empty))).rejects.toThrow(/^Empty\.csv is empty\.$/);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a wrong token, Host or Origin, and an oversize body, are refused', async () => {
  const { origin, headers } = await serve();
  const status = async (more: Record<string, string>, body = '{}') => {
    const sent = request(`${origin}/rpc/workspace/info`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', ...more },
    });
    sent.on('error', () => {}).end(body);
    const [response] = await once(sent, 'response');
    return response.resume().statusCode;
  };
  expect(await status({})).toBe(200);
  expect(await status({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await status({ host: 'elsewhere.invalid' })).toBe(403);
  expect(await status({ origin: 'http://elsewhere.invalid' })).toBe(403);
  const oversize = JSON.stringify({ json: 'x'.repeat(1024 * 1024) });
  for (let again = 0; again < 20; again++) expect(await status({}, oversize)).toBe(413);
});
