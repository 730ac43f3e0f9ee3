import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { syncFolder } from '../../../electron/platform/workspace/folder.ts';
import { eventPath } from '../../../electron/sharing/site/addresses.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { follow } from '../../../shared/contract/progress.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { saved } from '../../support/imports.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { sender, team } from '../bundles/setup.ts';
import { crawl, filesIn, siteOf, withoutBundles } from './reading.ts';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, renameSync: vi.fn(real.renameSync), rmSync: vi.fn(real.rmSync) };
});
vi.mock('../../../electron/sharing/site/proofs/script.ts', () => ({ checkScript: async () => '' }));
vi.mock('../../../electron/sharing/site/bundle.ts', { spy: true });
withoutBundles();

const QUOTED = 'the harbour master expects the fog to lift well before the first boats go out';

test('whatever changes, an update gives the very files of a fresh site', async () => {
  const bench = await sender();
  const { client, ledger, append } = bench;
  const site = siteOf(bench);
  let settings: Partial<SiteSettings> = {};
  const text = (words: string) => ledger.write((tx) => tx.putBlob(words, 'private'));
  const open = await bench.event('open', 1, { scheduledClose: '2026-04-01T00:00:00.000Z' });
  const round = await open.round(100, [0.5]);
  const [page, own] = [eventPath(open.key), { provider: 'openai' as const, baseUrl: 'reckoner://local', model: 'new' }];
  const say = async (who: object, words: string, to = round.id) => {
    const [forecaster, rationale] = [await append('forecaster', who as never), await text(words)];
    await append('forecast', { forecaster, round: to, probabilities: [0.61], rationale, written: ledger.stamp() });
  };
  const table = 'event,forecaster,probability,outcome\nImported question,filed,0.7,1\n';
  const { version } = manifest;
  onTestFinished(() => void (manifest.version = version));
  const steps: [string, () => unknown, (() => void)?][] = [
    ['a forecast', () => say({ name: 'lark', type: 'model', settings: own }, `I read that ${QUOTED}.`)],
    ['a version that relabels old forecasts', () => say({ name: 'owl', type: 'model', settings: own }, 'Likely.')],
    ['a note', () => say({ name: 'ann', type: 'person' }, 'My own hunch, for what it is worth.')],
    ['an include', () => (settings = { include: ['notes'] }), () => expect(site.read(page)).toContain('hunch')],
    ['its end', () => (settings = {}), () => expect(site.read(page)).not.toContain('hunch')],
    ['a title', () => (settings = { title: 'Cup' }), () => expect(site.read(page)).toContain('harbour')],
    [
      'a source, on another event, that an old rationale quotes',
      async () =>
        append('context', { round: bench.events[1]!.round.id, sources: [{ title: 'Fog', text: await text(QUOTED) }] }),
      () => expect(site.read(page)).not.toContain('harbour'),
    ],
    [
      'blind mode',
      () => client.workspace.setBlindMode({ on: true }),
      () => expect(site.read(page)).not.toContain('61.0%'),
    ],
    ['its end', () => client.workspace.setBlindMode({ on: false }), () => expect(site.read(page)).toContain('61.0%')],
    ['a close', () => bench.moveTo(800), () => expect(site.words(page)).toContain('Awaiting an outcome')],
    ['an amendment', () => open.amend({ title: 'Reworded' })],
    ['an outcome', () => open.resolve({ a: 'yes' }, 800)],
    ['an import', () => follow(client.imports.run({ path: saved(table) }))],
    [
      'its withdrawal',
      () => follow(client.pastImports.withdraw({ number: 1 })),
      () => expect(JSON.stringify(site.files())).not.toMatch(/imported.question|filed/i),
    ],
  ];
  await site.publish();
  for (const [what, change, check] of steps) {
    await change();
    expect((await site.publish(settings)).written, what).toBeGreaterThan(0);
    const fresh = siteOf(bench);
    await fresh.publish(settings);
    expect(site.files(), what).toEqual(fresh.files());
    check?.();
  }
  expect(await site.publish(settings)).toMatchObject({ written: 0, removed: 0 });
  const versions = () => site.read('.reckoner-files.json').match(/"events.*/g)!;
  const before = versions();
  expect(site.read('.reckoner-files.json')).not.toContain(bench.directory);
  manifest.version = '99.0.0';
  await site.publish(settings);
  expect(versions().filter((line) => before.includes(line))).toEqual([]);
});

test('a round rewrites no other event’s page, and a missing or emptied file comes back', async () => {
  const bench = await sender();
  const [site, open] = [siteOf(bench), await bench.event('open')];
  await site.publish();
  const inodes = () => bench.events.map(({ event }) => fs.statSync(join(site.directory, eventPath(event.key))).ino);
  const before = inodes();
  await (await open.round(100, [0.5])).asked('owl', [0.6]);
  await site.publish();
  expect(inodes()).toEqual(before);
  const whole = site.files();
  fs.rmSync(join(site.directory, 'questions'), { recursive: true });
  fs.truncateSync(join(site.directory, eventPath(open.key)));
  expect(await site.publish()).toMatchObject({ written: 4 });
  expect(site.files()).toEqual(whole);
});

test('a file that Reckoner did not write, or that was edited, is never replaced or deleted', async () => {
  const bench = team();
  const mine = await bench.event('mine', 1, { policy: { private: true } });
  const other = await bench.event('other', 1, { policy: { private: true } });
  const site = siteOf(bench, tempDirectory());
  const own = { CNAME: 'cup.example', '.git/HEAD': 'ref', 'events/mine.html': 'Mine', 'index.html': 'Mine' };
  for (const [path, text] of Object.entries(own)) {
    fs.mkdirSync(join(site.directory, path, '..'), { recursive: true });
    fs.writeFileSync(join(site.directory, path), text);
  }
  await expect(site.publish()).rejects.toThrow('index.html is in the way');
  expect(site.files()).toEqual({ ...own, '.reckoner-lock': '' });
  fs.rmSync(join(site.directory, 'index.html'));
  await site.publish({ include: ['private'] });

  const method = site.read('method.html');
  for (const path of ['method.html', eventPath(mine.key)]) fs.appendFileSync(join(site.directory, path), 'Edited');
  const edited = site.files();
  await expect(site.publish()).rejects.toThrow('method.html is in the way');
  expect(site.files()).toEqual(edited);
  fs.writeFileSync(join(site.directory, 'method.html'), method);
  expect(await site.publish()).toMatchObject({ kept: [eventPath(mine.key)] });
  const { 'index.html': _, ...kept } = own;
  expect(site.files()).toMatchObject({ ...kept, [eventPath(mine.key)]: expect.stringMatching(/Edited$/) });
  expect(JSON.stringify(site.files())).not.toContain(eventPath(other.key));

  fs.writeFileSync(join(site.directory, '.reckoner-files.json'), '{"../up":{"hashes":[],"bytes":0}}');
  await expect(site.publish()).rejects.toThrow('.reckoner-files.json is in the way');
});

test('stopped at any step, it leaves a whole site, which the next publishing puts right', async () => {
  const bench = team();
  await (await (await bench.event('old', 1, { policy: { private: true } })).round(0, [0.5])).asked('owl', [0.6]);
  const [site, wanted] = [siteOf(bench), siteOf(bench)];
  await site.publish({ include: ['private'] });
  await (await (await bench.event('new')).round(0, [0.5])).asked('lark', [0.6]);
  await wanted.publish();
  const real = await vi.importActual<typeof fs>('node:fs');
  const copies: string[] = [];
  // A kill leaves the folder just as it is before each step.
  for (const name of ['renameSync', 'rmSync'] as const) {
    vi.mocked(fs[name]).mockImplementation((...given: [any, any]) => {
      if (String(given[0]).startsWith(site.directory)) {
        copies.push(tempDirectory());
        real.cpSync(site.directory, copies.at(-1)!, { recursive: true, filter: (path) => !path.endsWith('-lock') });
      }
      real[name](...given);
    });
  }
  await site.publish().finally(() => [fs.renameSync, fs.rmSync].forEach((one) => vi.mocked(one).mockReset()));
  expect(copies.length).toBeGreaterThan(15);
  for (const copy of copies) {
    expect(crawl(copy).broken).toEqual([]);
    await siteOf(bench, copy).publish();
    expect(filesIn(copy)).toEqual(wanted.files());
  }
});

test('two writers of one folder take turns, and one that fails changes nothing', async () => {
  const [directory, order] = [tempDirectory(), [] as string[]];
  const { promise: waited, resolve } = Promise.withResolvers<void>();
  const write = (name: string, until?: Promise<void>) =>
    syncFolder(
      directory,
      async (stage) => {
        stage.put({ path: `pages/${name}`, content: () => name });
        await until;
        order.push(name);
      },
      resolve,
    );
  await Promise.all([write('first', waited), write('second')]);
  const files = filesIn(directory);
  expect([order, files['pages/first'], files['pages/second']]).toEqual([['first', 'second'], undefined, 'second']);
  await expect(
    write('third', Promise.reject(Object.assign(new Error('No space'), { code: 'ENOSPC' }))),
  ).rejects.toThrow('is full');
  expect(filesIn(directory)).toEqual(files);
});
