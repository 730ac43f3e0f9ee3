import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { expect, onTestFinished, test } from 'vitest';
import { runInline } from '../../electron/api/features.ts';
import { serveHttp } from '../../electron/api/http.ts';
import type { Client } from '../../shared/contract/index.ts';
import type { Revision } from '../../shared/contract/workspace.ts';
import { story } from '../support/ledger-story.ts';
import { testWorkspace } from '../support/workspace.ts';

test('one subscription over HTTP tells which topics changed, whichever connection wrote', async () => {
  const { deps, directory, event, client: writer, ledger, moveTo } = story();
  let served = testWorkspace({ clock: deps.clock }, directory).deps;
  const server = await serveHttp({ current: () => served, runTask: runInline }, 0);
  onTestFinished(() => server.close());
  const headers = { authorization: `Bearer ${server.token}` };
  const client: Client = createORPCClient(new RPCLink({ url: new URL('/rpc', server.url), headers }));
  const changes = await client.workspace.changes();
  let known = (await changes.next()).value as Revision;
  async function changed() {
    const before: Record<string, string> = known.topics;
    known = (await changes.next()).value as Revision;
    return Object.entries(known.topics).flatMap(([topic, version]) => (version === before[topic] ? [] : topic));
  }

  const one = await event('1');
  const round = await one.round(0, [0.4]);
  for (const name of ['Ada', 'Bo', 'Cy']) await round.asked(name, [0.5]);
  expect(await changed()).toEqual(['state', 'entries', 'scores']);
  await writer.events.get({ event: one.key });
  expect(await changed()).toEqual(['state', 'hidden']);
  await writer.workspace.setBlindMode({ on: true });
  expect(await changed()).toEqual(['state', 'hidden']);
  await ledger.write((tx) => tx.run("INSERT INTO runs (request, state, started_at) VALUES ('x', 'paused', 0)"));
  expect(await changed()).toEqual(['state']);
  await writer.checkpoints.take({});
  expect(await changed()).toEqual(['state', 'entries']);
  await round.failed('Ada');
  expect(await changed()).toEqual(['state', 'entries', 'scores']);
  moveTo(1);
  expect(await changed()).toEqual(['time']);
  // Past the scheduled close, which `afterScheduledClose` measures by the last entry of any kind.
  moveTo(101);
  expect(await changed()).toEqual(['time']);
  await writer.checkpoints.take({});
  expect(await changed()).toEqual(['state', 'entries', 'scores']);

  const left = known.workspace;
  served = testWorkspace().deps;
  await changed();
  expect(known.workspace).not.toBe(left);
  await changes.return();
}, 30_000);
