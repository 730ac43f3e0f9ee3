import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { enter } from '../../../electron/forecasting/arenas/activity.ts';
import { draft } from '../../../electron/ledger/entries.ts';
import { PRESETS } from '../../../electron/forecasting/forecasters/presets.ts';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { SITE_EXTRAS, type SiteExtra } from '../../../shared/contract/site.ts';
import { FEEDS } from '../../../shared/feeds/index.ts';
import { isPublicLink, isWellKnown } from '../../../shared/model/addresses.ts';
import { previewInWords } from '../../../shared/presentation/site-words.ts';
import { writerFor } from '../../fixtures/story.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { atHour } from '../../support/ledger-story.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { CONTAINING, guarded, markerOf, numberedMarker, planted } from '../bundles/planted.ts';
import { sender, team } from '../bundles/setup.ts';
import { verifyAsStranger } from '../bundles/stranger.ts';
import { published } from './public.ts';

const QUOTE = 'the zanzibar keeper is out for six weeks, the club said';
const ARTICLE = `In a statement on Monday, ${QUOTE}, and its reserve has never played at this level.`;

type Bench = ReturnType<typeof team>;

/** It is answered by someone who answered nothing else, and its outcome is then corrected. */
async function addPrivate({ event, ledger }: Bench) {
  const secret = await event('zqkeyqz', 1, { title: 'zqtitleqz', category: 'zqcategoryqz', policy: { private: true } });
  const round = await secret.round(0, [0.5]);
  await round.imported('zqnameqz', [0.9]);
  await round.imported('=file', [0.9]);
  const wrong = await secret.resolve({ a: 'no' });
  await secret.resolve({ a: 'yes' }, 100, { replaces: { id: wrong, reason: 'zqreasonqz' }, written: ledger.stamp() });
}
const PRIVATE = ['zqkeyqz', 'zqtitleqz', 'zqcategoryqz', 'zqnameqz', 'zqreasonqz'];

test('a marker in any text is in no byte of a site or its bundle unless its kind is named', async () => {
  const bench = await planted('person', numberedMarker);
  await addPrivate(bench);
  const directory = tempDirectory();
  // Each is published over the last, and the first names everything: what was once public must go again.
  for (const include of [[...SITE_EXTRAS], [], ...SITE_EXTRAS.map((extra) => [extra])] as SiteExtra[][]) {
    const { all } = await published(bench.client, { include }, directory);
    const out = Object.entries(CONTAINING).filter(([kind]) => !include.includes(kind as SiteExtra));
    const expected = guarded
      .filter(({ textClass }) => !out.some(([kind]) => kind === (textClass === 'reasoning' ? 'notes' : textClass)))
      .map(({ kind, name }) => markerOf(kind, name))
      // No forecast read the archive's page.
      .filter((marker) => !marker.startsWith('<page/') && !out.some(([, markers]) => markers.includes(marker)));
    const found = guarded.filter(({ kind, name }) => all.includes(numberedMarker(kind, name)));
    expect(
      found.map(({ kind, name }) => markerOf(kind, name)),
      include.join(),
    ).toEqual(expected);
    expect(PRIVATE.filter((marker) => all.includes(marker))).toEqual(include.includes('private') ? PRIVATE : []);
  }
});

test('a private question changes no score, count or page, and counts once it is named', async () => {
  const bench = await sender();
  const before = await published(bench.client);
  await addPrivate(bench);
  const after = await published(bench.client);
  const ofTheLedger = /^(index|check)\.html$|checkpoint|tile|^\.|proofs\//;
  const rest = ({ files }: typeof before) => Object.entries(files).filter(([path]) => !ofTheLedger.test(path));
  expect(rest(after)).toEqual(rest(before));
  const counts = ({ inBundle }: typeof before) => JSON.parse(inBundle['manifest.json']!).contents.forecasters;
  expect(counts(after)).toEqual(counts(before));
  expect(after.inBundle['manifest.json']).not.toContain('privateQuestions');
  expect(await after.verify()).toMatchObject({ confirmed: true, contents: { selected: [] } });

  const named = await published(bench.client, { include: ['private'] });
  expect(JSON.parse(named.files['scores.json']!)).toEqual(await bench.board());
  expect(await named.verify()).toMatchObject({ confirmed: true, contents: { events: 4 } });
});

test('a rationale that quotes an article of any event, or names a server, stays off the pages as out of the bundle', async () => {
  const { ledger, client, event, directory } = team();
  const { add, text, written, model } = writerFor(ledger);
  const { id: round } = await (await event('one')).round(0);
  const say = async (name: string, words: string) =>
    add('forecast', {
      forecaster: await model(name),
      round,
      probabilities: [0.5],
      rationale: await text(words),
      written: written(),
    });
  await say('wren', 'Nothing but the base rate.');
  await published(client);
  // The index of what stays out is now on disk, and has to be brought up to date.
  await addEvent(ledger, 'other', { sources: [ARTICLE] });
  await say('owl', `I read that ${QUOTE}.`);
  await say('crow', 'My notes at models.example say quetzal.');
  await say('lark', 'The tool at 10.1.2.3 said ocelot.');
  await say('tern', 'So says http://wiki/ocelot.');
  const words = ({ pages, bundled }: Awaited<ReturnType<typeof published>>) =>
    [pages, bundled].map((some) =>
      ['base rate.', 'zanzibar', 'quetzal', 'ocelot'].filter((one) => some.includes(one)).join(),
    );
  expect(words(await published(client))).toEqual(['base rate.', 'base rate.']);
  expect(await follow(client.site.preview({}))).toMatchObject({ forecasts: 5, rationales: 1, containing: 4 });

  const store = new Database(join(directory, 'scores.sqlite'));
  expect(store.prepare('UPDATE secrets SET pairs = zeroblob(length(pairs))').run().changes).toBe(2);
  store.close();
  expect(words(await published(client, { include: ['replies'] }))).toEqual(['base rate.', 'base rate.']);
  expect(words(await published(client))).toEqual(['base rate.', 'base rate.']);
  const both = 'base rate.,zanzibar';
  expect(words(await published(client, { include: ['sources'] }))).toEqual([both, both]);
});

test("a model's server is in no file, and adding the model again makes no new version", async () => {
  const { client, ask, server } = await modelBench();
  await ask();
  const { all, verify, inBundle } = await published(client, { include: ['replies', 'sources', 'notes'] });
  expect(all).not.toContain(new URL(server.settings().baseUrl).host);
  expect(await verify()).toMatchObject({ confirmed: true });
  expect(verifyAsStranger(inBundle)).not.toHaveLength(0);
  const [saved] = await client.forecasters.list();
  await client.forecasters.save({ name: saved!.name, settings: saved!.settings });
  expect(await client.forecasters.list()).toMatchObject([{ id: saved!.id, version: 1, settings: server.settings() }]);
});

test("a private link stays out of a trace and of an event's page, and a page that is read again is recorded once", async () => {
  const { ledger, client, event } = team();
  const { add, text, written, model } = writerFor(ledger);
  const { id: round } = await (await event('one')).round(0);
  await event('two', 1, { url: 'http://tracker.corp/zqeventqz' });
  const seen = {
    url: 'http://wiki/zqpageqz',
    title: 'Minutes',
    text: await text('Read.'),
    seenAt: atHour(0),
    via: 'corpus',
  };
  const [page, forecaster] = [await add('page', seen), await model('owl')];
  expect(await add('page', seen)).toBe(page);
  const call = { forecaster, round, tool: 'read', input: await text('{}'), pages: [page], written: written() };
  await add('forecast', {
    forecaster,
    round,
    probabilities: [0.5],
    steps: [await add('step', call)],
    written: written(),
  });
  const { all, pages, result, verify } = await published(client);
  expect([pages.includes('Minutes'), all.match(/zq\w+qz/g)]).toEqual([true, null]);
  // An event that came from a file has its link inside its entry.
  expect(result.older).toEqual({ entries: 1, forecasts: 0, questions: 1, include: ['addresses'] });
  expect(await verify()).toMatchObject({ confirmed: true, contents: { forecasters: [{ inBundle: 1 }] } });
  const named = await published(client, { include: ['addresses'] });
  expect(new Set(named.pages.match(/zq\w+qz/g))).toEqual(new Set(['zqeventqz', 'zqpageqz']));
});

test('the addresses that are well known are those of the hosted providers and the feeds', () => {
  const usual = [
    ...PRESETS.flatMap(({ baseUrl }) => baseUrl ?? []),
    ...Object.values(FEEDS).map((feed) => feed.defaultUrl),
  ];
  expect(usual.filter((url) => !isWellKnown(url))).toEqual(usual.filter((url) => url.includes('127.0.0.1')));
});

test('a link is private if only its own network can follow it', () => {
  const own = [
    'http://wiki/a',
    'http://LOCALHOST:81',
    'https://192.168.0.4/a',
    'file:///home/a.txt',
    'http://a.b.lan/',
    'https://box.tail1.ts.net:8443/',
    'http://100.64.0.7/',
    'https://me:secret@news.example/',
  ];
  const others = [
    'https://news.example/localhost/10.0.0.1',
    'https://172.32.0.1/',
    'https://www.local.example/',
    'The Times, page 4',
  ];
  expect([...own, ...others].filter(isPublicLink)).toEqual(others);
});

test('an address or a note inside an older entry stays out with its entry, and the user is told how to name it', async () => {
  const bench = await sender();
  const { ledger, client, events } = bench;
  const inline = (kind: 'forecaster' | 'forecast', body: object) =>
    ledger.write((tx) => tx.appendDraft(draft(kind, { ...body, written: ledger.stamp() } as never)).id);
  const settings = { provider: 'openai-compatible', baseUrl: 'http://zqhostqz.example/v1', model: 'small' };
  const answer = { round: events[0]!.round.id, probabilities: [0.5, 0.5] };
  await inline('forecast', {
    ...answer,
    forecaster: await inline('forecaster', { name: 'old', type: 'model', settings }),
  });
  const bea = await inline('forecaster', { name: 'Bea', type: 'person' });
  await inline('forecast', { ...answer, forecaster: bea, assumptions: ['zqnoteqz'] });

  const { all, pages, verify, result } = await published(client);
  expect(all.match(/zqhostqz|zqnoteqz/g)).toBeNull();
  expect(pages).toContain('Bea');
  expect(await verify()).toMatchObject({ confirmed: true });
  const preview = await follow(client.site.preview({}));
  expect([preview.older, result.older]).toEqual(
    Array(2).fill({ entries: 2, forecasts: 2, questions: 0, include: ['notes', 'addresses'] }),
  );
  expect(previewInWords(preview).warning).toContain('include: notes addresses.');
  expect((await published(client, { include: preview.older!.include })).bundled).toMatch(/zqhostqz[^]*zqnoteqz/);
  await expect(bench.send({ withhold: ['addresses'] })).rejects.toThrow('named old: settings.baseUrl');
});

test.each(['bundle', 'challenges'])(
  'what format 1 wrote in its "%s" is published without its addresses',
  async (name) => {
    const { client, ledger, merge } = team(10_000);
    await merge(join(import.meta.dirname, `../../fixtures/format-1/${name}.reckoner`));
    const bodies = ledger.db
      .column<string>("SELECT body FROM entries WHERE kind IN ('forecaster', 'challenge')")
      .join();
    const addresses = Array.from(bodies.matchAll(/"(?:baseUrl|url|file)":"([^"]+)"/g), ([, one]) => one!).filter(
      (one) => !isWellKnown(one),
    );
    expect(addresses).not.toHaveLength(0);
    const { all, verify, result } = await published(client);
    expect(addresses.filter((address) => all.includes(address))).toEqual([]);
    expect(result.older!.include).toContain('addresses');
    expect(await verify()).toMatchObject({ confirmed: true });
  },
);

test("an arena's site holds its own events, and no name from elsewhere", async () => {
  const { client, ledger, event, append } = team();
  const settings = { ...ARENA_DEFAULTS, forecasters: ['owl'], dailyBudgetUsd: 0 };
  await ledger.write((tx) =>
    tx.run("INSERT INTO arenas (name, settings, paused, created_at) VALUES ('cup', ?, 1, 0)", JSON.stringify(settings)),
  );
  expect((await published(client, { arena: 'cup' })).result).toMatchObject({ questions: 0 });
  const [own, other] = [await event('own'), await event('zqotherqz')];
  await ledger.write((tx) => enter(tx, 1, own.key, 0));
  await (await own.round(0, [0.4])).asked('owl', [0.7]);
  await (await other.round(0, [0.4])).asked('zqstrangerqz', [0.7]);
  await append('page', {
    url: 'https://news.example/zqpageqz',
    text: await writerFor(ledger).text('Read.'),
    seenAt: atHour(0),
    via: 'read',
  });
  for (const one of [own, other]) await one.resolve({ a: 'yes' });
  const { all, verify } = await published(client, { arena: 'cup' });
  expect(all.match(/zq\w+qz/g)).toBeNull();
  expect(await verify()).toMatchObject({ confirmed: true, contents: { events: 1, selected: [] } });
  expect(await follow(client.site.preview({ arena: 'cup' }))).toMatchObject({
    events: 1,
    unlisted: 1,
    forecasters: ['owl'],
  });
  await expect(follow(client.site.preview({ arena: 'vase' }))).rejects.toThrow('There are: cup.');
});
