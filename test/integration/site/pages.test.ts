import { existsSync } from 'node:fs';
import { parseFeed } from 'feedsmith';
import { expect, test, vi } from 'vitest';
import { eventPath } from '../../../electron/sharing/site/addresses.ts';
import { writeSiteBundle } from '../../../electron/sharing/site/bundle.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import { story } from '../../support/ledger-story.ts';
import { arenaBench } from '../arena/setup.ts';
import { keyOf, record, season } from '../bundles/season.ts';
import { sender } from '../bundles/setup.ts';
import { BULLISH, challengeBench, SETTLES } from '../challenges/setup.ts';
import { crawl, linksIn, siteOf, withoutBundles } from './reading.ts';

vi.mock('../../../electron/sharing/site/proofs/script.ts', () => ({ checkScript: async () => '' }));
vi.mock('../../../electron/sharing/site/bundle.ts', { spy: true });
withoutBundles();

test('a site gives the scores, a page for each event and forecaster, and a bundle that verifies', async () => {
  vi.mocked(writeSiteBundle).mockReset();
  const bench = await sender();
  const site = siteOf(bench);
  expect(await site.publish({ title: 'The Cup' })).toMatchObject({ questions: 3, open: 0, forecasters: 3 });
  expect(site.read('scores.json')).toBe(`${JSON.stringify(await bench.board(), null, 2)}\n`);
  const pages = Object.keys(site.files()).filter((path) => path.endsWith('.html'));
  const { reached, broken } = crawl(site.directory);
  expect([broken, pages.filter((path) => !reached.has(path))]).toEqual([[], []]);
  expect(pages.flatMap((path) => linksIn(site.read(path))).filter((link) => link.includes('//'))).toEqual([]);
  // The owl said 70%, 80% and 90% of what happened, and 25% of what did not.
  expect(site.words('index.html')).toMatch(/The Cup .* imported : its time .* owl \(provisional\) live 3 0\.0546 /);
  const event = site.words(eventPath('made-up:one'));
  expect(event).toMatch(/Outcome Yes No Market 40\.0% 60\.0% owl 70\.0% 25\.0% .* =file \(imported\) 20\.0% 90\.0%/);
  expect(event).toContain('Brier 0.076, gap to market −0.284');
  const owl = site.words(pages.find((path) => path.startsWith('forecasters/owl-'))!);
  expect(owl).toMatch(/Model · answered 3 questions .* Event one .* Brier 0\.076 , gap to market −0\.284/);
  expect(site.words('scores/calibration.html')).toContain('Said 25.0%, happened 0.0%');
  const verified = await follow(bench.client.bundles.verify({ path: `${site.directory}/record.reckoner` }));
  expect(verified.ok).toBe(true);
});

test('on launch day the open questions and who has answered lead, and a sealed answer shows only later', async () => {
  const bench = await challengeBench();
  const site = siteOf(bench);
  await site.publish();
  expect([site.words('index.html'), crawl(site.directory).broken]).toEqual([expect.stringMatching(/yet to come/), []]);
  const id = await bench.publish();
  await bench.enter('ada', id, BULLISH, { rationale: 'The tide is low.' });
  await site.publish();
  const [index, page] = [site.words('index.html'), eventPath(`challenge:${id}`)];
  expect(index).toMatch(/Open questions Which way\? Open until 2026-03-02 .* ada sealed Who has answered ada/);
  expect(index).not.toMatch(/\b0 (events|resolved)/);
  expect(crawl(site.directory).broken).toEqual([]);
  expect(site.read(page)).not.toMatch(/80\.0%|tide/);

  bench.clock.set('2026-03-02T01:00:00Z');
  await site.publish();
  expect(site.words(page)).toMatch(/Awaiting an outcome .* bullish 80\.0% The tide is low/);
  bench.closeAt(1400);
  await bench.settleAt(SETTLES, id);
  await site.publish();
  expect(site.words('index.html')).toMatch(/Track records on direction challenges .* ada/);
  expect(site.words(page)).toContain('Observed 1400, from 1300.');
});

test('a model’s forecast has its trace, and the feed announces its question', async () => {
  const bench = await arenaBench();
  const key = bench.venues.addEvent('kalshi', { title: 'Rain & <b>sleet</b>\uFFFF?' }).key;
  await bench.add();
  await bench.runAt(0);
  const site = siteOf(bench);
  await site.publish({ arena: 'Main', url: 'https://example.org/cup' });
  expect(site.words(eventPath(key))).toMatch(/Trace: 1 step Model call .* tokens in/);
  expect(parseFeed(site.read('feed.xml'))).toMatchObject({
    format: 'atom',
    feed: {
      entries: [
        {
          id: expect.stringMatching(/^urn:uuid:[0-9a-f-]{36}$/),
          title: { value: 'New: Rain & <b>sleet</b>\uFFFD?' },
          links: [{ href: `https://example.org/cup/${eventPath(key)}` }],
        },
      ],
    },
  });
});

test('any key or name gets an address of its own, which a new title or version does not move', async () => {
  const bench = story();
  const ids = ['Race', 'race', '../../up', '选举', '天气', 'con', `${'x'.repeat(150)}1`, `${'x'.repeat(150)}2`];
  const events = [];
  for (const id of ids) events.push(await bench.event(id, 1, { title: '<i>', url: 'javascript:alert(1)' }));
  const round = await events[0]!.round(0, [0.5]);
  for (const name of ['Owl', 'owl', 'index', '</title><i>']) await round.asked(name, [0.6]);
  const site = siteOf(bench);
  await site.publish();
  const own = () => Object.keys(site.files()).filter((path) => /^(events|forecasters)\//.test(path));
  const paths = own();
  expect(new Set(paths).size).toBe(ids.length + 5);
  expect(paths.filter((path) => !/^[a-z]+\/[a-z0-9-]{1,60}\.html$/.test(path))).toEqual([]);
  expect(paths.filter((path) => /<i>|href="javascript/.test(site.read(path)))).toEqual([]);

  await events[0]!.amend({ title: 'Renamed' });
  const settings = { provider: 'openai' as const, baseUrl: 'reckoner://local', model: 'newer' };
  const forecaster = await bench.append('forecaster', { name: 'owl', type: 'model', settings });
  await bench.append('forecast', { forecaster, round: round.id, probabilities: [0.7], written: bench.ledger.stamp() });
  await site.publish();
  expect(own()).toEqual(paths);
  expect(site.words(eventPath('made-up:Race'))).toMatch(/Renamed .* owl \(v1\) 60\.0% .* owl \(v2\) 70\.0%/);
});

test('an arena’s site has that arena’s standings, and says that they are a part', async () => {
  const matches = record(['owl'], { won: 35, lost: 35 });
  const bench = await season(matches);
  await bench.ledger.write((tx) => {
    const settings = JSON.stringify({ ...ARENA_DEFAULTS, forecasters: ['owl'], dailyBudgetUsd: 0 });
    tx.run("INSERT INTO arenas (name, settings, paused, created_at) VALUES ('Lucky', ?, 0, 0)", settings);
    for (const match of matches.slice(0, 35))
      tx.run('INSERT INTO arena_events (arena, event, added_at) VALUES (1, ?, 0)', keyOf(match));
  });
  const site = siteOf(bench);
  await expect(site.publish({ arena: 'lucky' })).rejects.toThrow('There are: Lucky');
  expect(existsSync(site.directory)).toBe(false);
  await site.publish();
  expect(await site.publish({ arena: 'Lucky' })).toMatchObject({ questions: 35 });
  expect(JSON.parse(site.read('scores.json'))).toEqual(await bench.client.arenas.standings({ name: 'Lucky' }));
  const files = Object.entries(site.files());
  const scored = files.filter(
    ([, text]) => text.includes(' data-header="Verdict"') || text.includes('class="diagrams"'),
  );
  expect(scored.map(([, text]) => text.includes('One arena'))).toEqual([true, true, true]);
  expect(files.filter(([path, text]) => `${path}${text}`.includes('lost-')).map(([path]) => path)).toEqual([]);
});

test('long lists are paged, and every item is on one page', async () => {
  const names = Array.from({ length: 120 }, (_, at) => `m${at}`);
  const bench = await season([...record(['owl'], { won: 205 }), ...record(names, { won: 1 }, 'all-')]);
  const site = siteOf(bench);
  await site.publish();
  const { reached, broken } = crawl(site.directory);
  const counts = (start: string, mark: string) =>
    [...reached].filter((path) => path.startsWith(start)).map((path) => site.read(path).split(mark).length - 1);
  expect(broken).toEqual([]);
  expect(counts('questions/resolved', 'href="../events/')).toEqual([106, 100]);
  expect(counts('forecasters/owl-', 'href="../events/')).toEqual([105, 100]);
  expect(counts('forecasters/index', '<li class="card"')).toEqual([100, 21]);
  expect(counts('events/made-up-all-', '<article')).toEqual([70, 50]);
  expect(counts('index', '<td class="words" data-header="Forecaster"')).toEqual([50]);
  expect(counts('scores/leaderboard', '<td class="words" data-header="Forecaster"')).toEqual([50, 50, 22]);
});
