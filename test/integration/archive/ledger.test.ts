import { expect, test } from 'vitest';
import { addFiles } from '../../../electron/archive/add.ts';
import { searchArchive } from '../../../electron/archive/index.ts';
import { seededRandom } from '../../../electron/demo/world.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { drawForecast } from '../../bench/placebo-trials.ts';
import { NOISE, openRecord } from '../../bench/placebo-world.ts';
import { jsonLines, seePages } from '../../support/archive.ts';
import { saved } from '../../support/imports.ts';
import { testWorkspace } from '../../support/workspace.ts';
import { sender, team } from '../bundles/setup.ts';

const STRIKE = { url: 'https://news.example/a', text: 'A harbour strike.', seenAt: '2025-03-04T10:00:00.000Z' };
const corpus = () => ({ paths: [saved(jsonLines([STRIKE]), 'pages.jsonl')], options: {} });

test('a corpus that is added in the course of a record does not change its verdict', async () => {
  async function rowOf(hasCorpus: boolean) {
    using record = openRecord('file');
    const random = seededRandom(1);
    for (let index = 0; index < 60; index++) {
      const { price, said, happened } = drawForecast(random, NOISE.skilled);
      const event = await record.event(1 + (index % 2));
      event.round(0, price, { skilled: said });
      event.resolve(happened);
    }
    await record.look(1);
    const deps = { ...testWorkspace().deps, ledger: record.ledger };
    if (hasCorpus) expect((await addFiles(deps, corpus(), () => {})).files).toHaveLength(1);
    const { verdict, basis, evidence } = (await record.look()).row('skilled');
    return { verdict, basis, evidence };
  }
  const without = await rowOf(false);
  expect(without.evidence?.interval).toHaveLength(2);
  expect(await rowOf(true)).toEqual(without);
});

test.each([[[]], [['sources' as const]]])('a merged page is never a result, with %j withheld', async (withhold) => {
  const theirs = await sender();
  await follow(theirs.client.archive.add(corpus()));
  const imported = (await searchArchive(theirs.deps, { query: 'strike', asOf: Date.now(), limit: 1 }))[0]!;
  const [seen] = await seePages(theirs.ledger, [{ ...STRIKE, url: 'https://news.example/b' }]);
  await theirs.ledger.write((tx) => {
    const { excerpt: _, text, ...page } = imported;
    const pages = [seen!.id, tx.append('page', { ...page, text: tx.putBlob(text, 'public') }).id];
    const input = tx.putBlob('{}', 'private');
    tx.append('step', {
      round: theirs.events[0]!.round.id,
      tool: 'search',
      input,
      pages,
      latencyMs: 1,
      written: theirs.ledger.stamp(),
    });
  });
  const ours = team(100);
  expect(await ours.merge(await theirs.send({ withhold }))).toMatchObject({ merged: true });
  expect(ours.ledger.db.column("SELECT count(*) FROM entries WHERE kind = 'page'")).toEqual([2]);
  expect((await theirs.client.archive.search({ query: 'strike' })).results).toHaveLength(2);
  expect(await ours.client.archive.search({ query: 'strike text withheld' })).toEqual({ results: [] });
  expect(await ours.client.archive.summary()).toMatchObject({ pages: 0, files: [] });
});

test('blind mode hides a venue’s pages', async () => {
  const { client, ledger } = testWorkspace();
  const url = 'https://kalshi.com/markets/strike';
  await seePages(ledger, [STRIKE, { ...STRIKE, url, text: 'Strike: 83¢' }]);
  expect((await client.archive.search({ query: 'strike' })).results).toHaveLength(2);
  await client.workspace.setBlindMode({ on: true });
  expect((await client.archive.search({ query: 'strike' })).results).toMatchObject([{ url: STRIKE.url }]);
  await expect(client.archive.page({ url })).rejects.toThrow('Blind mode');
});
