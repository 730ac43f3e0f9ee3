import { expect, test } from 'vitest';
import { BUILT_IN_TEMPLATE } from '../../../electron/forecasting/prompts/built-in.ts';
import { bare, fingerprintsOf, lookupIn, quotesAny } from '../../../electron/sharing/bundles/exporting/quotations.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { WITHHELD_TEXT } from '../../../shared/model/common.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { answerFor } from '../../support/model-server.ts';
import { BULLISH, challengeBench, MANUAL, SETTLES } from '../challenges/setup.ts';
import { entriesIn, sharing, unzip } from './setup.ts';

const ARTICLE = `The "zanzibar" keeper is out for six weeks,\nthe club said on Monday, and its reserve has never played a match at this level before.`;
const NOTE = 'My cousin quetzal coaches there.';

/** A settled event with an article, a person's note, and a model that quotes the article where it is shown it. */
async function withSecrets() {
  const bench = await modelBench(
    (request) =>
      answerFor(
        request,
        undefined,
        request.prompt.includes('zanzibar') ? `As [1] says: ${ARTICLE}` : 'The price seems fair.',
      ),
    { events: 0 },
  );
  const { client, ledger, clock } = bench;
  const { key, question } = await addEvent(ledger, '1', { sources: [ARTICLE] });
  await client.prompts.save({ name: 'mine', template: `Be brief. ${BUILT_IN_TEMPLATE}` });
  await bench.ask({ modes: ['both', 'market'] });
  const probabilities = [{ market: 'm0', probability: 0.3 }];
  await client.events.forecast({
    event: key,
    version: question,
    name: 'Ann',
    nonce: '0'.repeat(32),
    probabilities,
    rationale: NOTE,
  });
  clock.advance(86_400_000);
  const outcomes = [
    { market: 'm0', result: 'yes' as const },
    { market: 'm1', result: 'no' as const },
  ];
  await ledger.write((tx) =>
    tx.append('resolution', { question, outcomes, evidence: tx.putBlob(JSON.stringify({ news: ARTICLE }), 'public') }),
  );
  return { ...bench, ...sharing(client), key };
}

const allText = (path: string) => Object.values(unzip(path)).join();

test('withheld text is nowhere in a bundle, which still verifies with the same scores', async () => {
  const { send, verify, client } = await withSecrets();
  expect(allText(await send())).toMatch(/zanzibar[^]*quetzal|quetzal[^]*zanzibar/);
  const { withheld } = await follow(client.bundles.preview({ withhold: ['sources', 'notes'] }));
  // The request, the reply, the rationale and the evidence.
  expect(withheld).toEqual({ sources: 1, notes: 1, replies: 0, addresses: 0, containing: 4, neverReceived: 0 });
  const path = await send({ withhold: ['sources', 'notes'] });
  expect(allText(path)).not.toMatch(/zanzibar|quetzal/);
  expect(unzip(path)['blobs.jsonl']).toContain('The price seems fair.');
  expect(await verify(path)).toMatchObject({ ok: true, scores: await client.scores.leaderboard({}) });
  expect(unzip(await send({ withhold: ['replies'] }))['blobs.jsonl']).not.toMatch(/messages|choices/);
});

test('a quotation is found however it is spaced or escaped, and a shared phrase is not one', () => {
  const secrets = [ARTICLE, '央行周一宣布下调存款准备金率半个百分点'].map(bare);
  const lookup = lookupIn(Int32Array.from(secrets.flatMap(fingerprintsOf).flatMap((print) => [print, 1])));
  const quotes = (text: string) => quotesAny(text, lookup, () => secrets);
  const [letters = ''] = secrets;
  for (let at = 0; at + 40 <= letters.length; at += 1)
    expect([39, 40].map((length) => quotes(`7${letters.slice(at, at + length)}7`))).toEqual([false, true]);
  expect(quotes(JSON.stringify(JSON.stringify(ARTICLE.slice(9).toUpperCase())))).toBe(true);
  expect(
    quotes('央行周一宣布下调存款准备金率半个百分点'.replace(/./g, (one) => `\\u${one.charCodeAt(0).toString(16)}`)),
  ).toBe(true);
  expect(quotes('The club said on Monday that it would win.')).toBe(false);
});

test("a recipient's run on withheld text is reduced, until a later bundle brings the text", async () => {
  const from = await withSecrets();
  const to = await modelBench(undefined, { events: 0 });
  to.clock.set('2026-04-01T00:00:00Z');
  const { merge, send, verify } = sharing(to.client);
  await merge(await from.send({ withhold: ['sources'] }));
  expect(JSON.stringify(await to.client.events.get({ event: from.key }))).toContain(WITHHELD_TEXT);
  expect((await follow(to.client.workspace.verify())).problems).toEqual([]);
  expect(JSON.stringify(await to.client.prompts.list())).not.toContain('Be brief.');
  expect(await to.client.forecasters.list()).toHaveLength(1);

  await to.ask({ modes: ['both', 'sources'] });
  expect(to.server.calls.map(({ prompt }) => prompt.includes(WITHHELD_TEXT))).toEqual([true, true]);
  expect(from.server.calls).toHaveLength(2);
  const own = async () =>
    (await to.client.scores.leaderboard({})).rows
      .filter(({ signer }) => signer === to.ledger.author)
      .map(({ mode, provenance }) => `${mode} ${provenance}`)
      .sort();
  expect(await own()).toEqual(['reduced backtest', 'reduced-sources backtest']);
  expect((await to.client.runs.start({ forecasters: ['model'] })).run).toBeNull();
  expect(await verify(await send())).toMatchObject({ ok: true, contents: { withheldTexts: 5 } });

  expect((await merge(await from.send())).counts).toMatchObject({ entries: { added: 0 }, texts: { added: 5 } });
  await to.ask();
  expect(to.server.calls[2]!.prompt).toContain('zanzibar');
  expect(await own()).toContain('both backtest');
});

test("open challenges stay out unless chosen, and a merged one is not the recipient's to answer or settle", async () => {
  const [from, to] = [await challengeBench(), await challengeBench()];
  const { send, verify } = sharing(from.client);
  const settled = await from.publish({ ...MANUAL, rule: { shape: 'binary' } });
  await from.enter('owl', settled, { probability: 0.8 });
  const open = await from.publish({
    title: 'Still open',
    deadline: '2026-04-02T00:00:00.000Z',
    settlesAt: '2026-04-03T00:15:00.000Z',
    period: '2026-04-02',
  });
  await from.enter('owl', open, BULLISH, { rationale: 'A sealed thought' });
  from.clock.set(SETTLES);
  to.clock.set(SETTLES);
  await from.api.settleByHand({ id: settled, outcome: 'yes', evidence: 'The clerk said so' });

  const blind = await send();
  expect(allText(blind)).not.toMatch(/sealed thought|Still open|"direction":"bullish"/);
  expect((await verify(blind)).contents).toMatchObject({
    complete: false,
    openChallengesLeftOut: 1,
    kinds: { forecast: 1, resolution: 1 },
  });
  const whole = await send({ includeOpenChallenges: true });
  expect(entriesIn(whole).filter(({ kind, body }) => kind === 'forecast' && body.answer)).toHaveLength(2);

  await sharing(to.client).merge(whole);
  expect(JSON.stringify(await to.api.records())).toContain(`owl (signed ${from.ledger.author.slice(0, 8)})`);
  expect([(await from.api.get({ id: open })).merged, (await to.api.get({ id: open })).merged]).toEqual([false, true]);
  await expect(to.enter('crow', open, BULLISH)).rejects.toThrow('only in the workspace that published it');
  await expect(to.api.cancel({ id: open, reason: 'Mine now' })).rejects.toThrow(/publish/);
  to.clock.set('2026-05-01T00:00:00Z');
  expect(await to.api.settleDue()).toEqual([]);
});

test('answers to a challenge that was withdrawn stay out, even after its deadline', async () => {
  const { publish, enter, api, clock, client } = await challengeBench();
  const id = await publish();
  await enter('owl', id, BULLISH, { rationale: 'A sealed thought' });
  await api.cancel({ id, reason: 'To be published again' });
  await publish({
    title: 'Again',
    deadline: '2026-04-02T00:00:00.000Z',
    settlesAt: '2026-04-03T00:15:00.000Z',
    period: '2026-04-02',
  });
  clock.set(SETTLES);
  expect(allText(await sharing(client).send())).not.toMatch(/sealed thought|"direction":"bullish"/);
});
