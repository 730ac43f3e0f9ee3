import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Publish, publishingService } from '../../../electron/forecasting/arenas/publishing.ts';
import { submit } from '../../../electron/questions/challenges/submit.ts';
import { follow } from '../../../shared/contract/progress.ts';
import type { SiteRequest } from '../../../shared/contract/site.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { DRAFT, MANUAL } from '../challenges/setup.ts';
import { arenaBench, hour } from './setup.ts';

const { signal } = new AbortController();

async function bench(served?: SiteRequest) {
  const arena = await arenaBench();
  const { client, clock, deps, options } = arena;
  const directory = join(tempDirectory(), 'site');
  const published: SiteRequest[] = [];
  const publish: Publish = (request) => {
    published.push(request);
    return follow(client.site.publish(request));
  };
  const service = publishingService(deps, publish, { served });
  const look = async () => {
    clock.advance(10 * SECOND);
    return service.pass({ ...options, signal });
  };
  return {
    ...arena,
    directory,
    published,
    look,
    /** How often it published in three looks. */
    settle: async () => {
      const before = published.length;
      for (let count = 0; count < 3; count++) await look();
      return published.length - before;
    },
    once: () => publishingService(deps, publish, { isOnce: true }).pass({ ...options, signal }),
    pages: () =>
      readdirSync(directory, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.html'))
        .map((name) => readFileSync(join(directory, name), 'utf8'))
        .join(),
  };
}

test('a site follows each round and result, and is left alone while nothing changes', async () => {
  const { add, client, directory, once, pages, published, runAt, settle, venues } = await bench();
  const event = venues.addEvent('kalshi', { title: 'Who wins the regatta?', close: hour(64) });
  await add({ publish: { directory, title: 'Harbour arena', include: [] } });
  expect(await settle()).toBe(1);
  expect(pages()).toContain('Harbour arena');
  await runAt(1);
  expect(await settle()).toBe(1);
  expect(pages()).toContain('Who wins the regatta?');
  await runAt(2, 9);
  expect(await settle()).toBe(0);
  event.settle('Alpha');
  await runAt(65);
  await once();
  await once();
  expect(published).toHaveLength(3);
  expect(readFileSync(join(directory, 'scores.json'), 'utf8')).toMatch(/"brier": ?0\.25/);
  rmSync(directory, { recursive: true });
  expect(await settle()).toBe(1);
  await client.arenas.setPublishing({ name: 'Main', publish: null });
  await client.workspace.setBlindMode({ on: true });
  expect(await settle()).toBe(0);
});

test('submissions go out together, and their deadline alone unseals them on the site', async () => {
  const { add, client, directory, ledger, look, moveTo, pages, passAt, published, settle } = await bench();
  const { id } = await client.challenges.publish({ draft: { ...DRAFT, ...MANUAL, rule: { shape: 'binary' } } });
  await add({ venues: [], challenges: true, publish: { directory, include: [] } });
  await passAt(0);
  await settle();
  for (let entrant = 0; entrant < 14; entrant++) {
    const sent = { challenge: id, answer: { probability: 0.6 }, rationale: 'The tide turns.' };
    await submit(ledger, { name: `agent ${entrant}`, type: 'agent' }, sent, ledger.stamp());
    await look();
    expect(published).toHaveLength(entrant < 12 ? 1 : 2);
  }
  expect(await settle()).toBe(1);
  expect(pages()).not.toContain('The tide turns.');
  moveTo(24);
  expect(await settle()).toBe(1);
  expect(pages()).toContain('The tide turns.');
});

test('a failure is a problem of the arena, holds up no round, and is tried again', async () => {
  const { add, clock, directory, forecasts, look, published, runAt, settle, show, venues } = await bench();
  venues.addEvent('kalshi');
  await add({ publish: { directory, include: [] } });
  writeFileSync(directory, 'in the way');
  const fault = expect.stringContaining(`The site in ${directory} is out of date`);
  expect(await look()).toEqual([fault]);
  expect(await show()).toMatchObject({ arena: { problems: [fault] }, activity: [{ kind: 'fault', message: fault }] });
  expect(await settle()).toBe(0);
  await runAt(0.02);
  expect(forecasts()).toHaveLength(1);
  rmSync(directory);
  mkdirSync(directory);
  clock.advance(2 * MINUTE);
  expect(await look()).toEqual([]);
  expect(published).toHaveLength(2);
  expect((await show()).arena.problems).toEqual([]);
  expect((await show()).activity[0]?.message).toBe(`Published its site in ${directory}.`);
});

test("serve's folder gets the whole workspace, unless an arena has it, and two arenas cannot share one", async () => {
  const directory = join(tempDirectory(), 'served');
  const { add, published, settle } = await bench({ directory, include: [] });
  await settle();
  await add({ publish: { directory, include: [] } });
  await settle();
  expect(published.map(({ arena }) => arena)).toEqual([undefined, 'Main']);
  await expect(add({ publish: { directory: `${directory}/`, include: [] } }, 'Other')).rejects.toThrow(
    'The arena "Main" already publishes to',
  );
});

test('a backup that is opened leaves the site alone until it is published by hand', async () => {
  const { add, client, clock, directory, options, settle } = await bench();
  await add({ publish: { directory, include: [] } });
  await settle();
  const copy = join(tempDirectory(), 'copy');
  await follow(client.backup.make({ directory: copy }));
  const other = testWorkspace({ clock }, copy);
  await other.client.workspace.setBlindMode({ on: true });
  const publish: Publish = (request) => follow(other.client.site.publish(request));
  const pass = () => publishingService(other.deps, publish, { isOnce: true }).pass({ ...options, signal });
  expect(await pass()).toEqual([expect.stringContaining('publish once by hand')]);
  await publish({ directory, arena: 'Main', include: [] }, signal);
  expect(await pass()).toEqual([]);
});

test('no site is written to a folder that holds the workspace', async () => {
  const { client, ledger } = testWorkspace({}, join(tempDirectory(), 'workspace'));
  for (const directory of [ledger.directory, join(ledger.directory, '..')])
    await expect(follow(client.site.publish({ directory }))).rejects.toThrow('holds the workspace');
});
