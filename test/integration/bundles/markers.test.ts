import { expect, test } from 'vitest';
import { draft, readEntry } from '../../../electron/ledger/entries.ts';
import { fieldsOf, valuesAt } from '../../../electron/ledger/fields.ts';
import { FORMAT_1_SCHEMAS, kindNow } from '../../../electron/ledger/format-1/upgrade.ts';
import { TEXT_FIELDS } from '../../../electron/sharing/bundles/exporting/text-fields.ts';
import { withholding } from '../../../shared/contract/bundles.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { WITHHELD_TEXT } from '../../../shared/model/common.ts';
import { bodySchemas } from '../../../shared/model/entry.ts';
import { writerFor } from '../../fixtures/story.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { CONTAINING, guarded, markerOf, numberedMarker, planted } from './planted.ts';
import { entriesIn, sharing, team, unzip } from './setup.ts';
import { verifyAsStranger } from './stranger.ts';

const QUOTE = 'the zanzibar keeper is out for six weeks, the club said';
const ARTICLE = `In a statement on Monday, ${QUOTE}, and its reserve has never played at this level.`;
const allText = (path: string) => Object.values(unzip(path)).join();

const textFieldsOf = (schema) => fieldsOf(schema).filter(({ holds }) => holds !== 'entryId');

test('every field that can hold free text is classed once, and all but the public ones can be withheld', () => {
  for (const [kind, schema] of Object.entries(bodySchemas)) {
    const classed = TEXT_FIELDS.get(kind)!;
    const fields = textFieldsOf(schema).map(({ path, holds }) => ({ name: path.join('.'), holds }));
    const namesOf = (all: { name: string }[]) => all.map(({ name }) => name).sort();
    expect(namesOf(classed), `Class each text of a ${kind} in text-fields.ts`).toEqual(namesOf(fields));
    const inline = namesOf(fields.filter(({ holds }) => holds === 'inlineText'));
    const lost = classed.filter(({ name, textClass }) => textClass !== 'public' && inline.includes(name));
    expect(namesOf(lost), `Make these fields of a ${kind} storedText`).toEqual([]);
  }
  for (const kind of ['submission', 'settlement'] as const) {
    const known = TEXT_FIELDS.get(kindNow(kind))!.map(({ name }) => name);
    const names = textFieldsOf(FORMAT_1_SCHEMAS[kind]).map(({ path }) => path.join('.'));
    expect(names.filter((name) => !known.includes(name) && !name.startsWith('answer.'))).toEqual([]);
  }
});

const leftIn = (path: string) =>
  guarded
    .filter(({ kind, name }) => allText(path).includes(numberedMarker(kind, name)))
    .map(({ kind, name }) => markerOf(kind, name));

test('each choice keeps out the texts of its class and no others, also when a recipient passes them on', async () => {
  const [from, to] = [await planted('person', numberedMarker), team(200)];
  const whole = await from.send();
  expect(leftIn(whole), 'Plant a marker in each new field').toEqual(
    guarded.map(({ kind, name }) => markerOf(kind, name)),
  );
  await to.merge(whole);
  for (const choice of withholding.options) {
    const kept = guarded
      .filter(({ textClass }) => (textClass === 'reasoning' ? 'notes' : textClass) !== choice)
      .map(({ kind, name }) => markerOf(kind, name))
      .filter((marker) => !(CONTAINING[choice] as string[]).includes(marker));
    for (const { send } of [from, to]) expect(leftIn(await send({ withhold: [choice] })), choice).toEqual(kept);
  }
});

test("an agent's reasoning is no private note", async () => {
  const { send } = await planted('agent', numberedMarker);
  const all = guarded.map(({ kind, name }) => markerOf(kind, name));
  expect(leftIn(await send({ withhold: ['notes'] }))).toEqual(all.filter((one) => one !== '<experiment/file>'));
});

test.each([
  ['sources', 'context'],
  ['notes', 'experiment'],
] as const)('with %s withheld, a quotation of them is in no file, whichever field holds it', async (choice, holder) => {
  const from = await planted('agent', (kind, name) =>
    kind === holder && /text|file/.test(name) ? ARTICLE : `${numberedMarker(kind, name)}: "${QUOTE.toUpperCase()}"`,
  );
  const path = await from.send({ withhold: [choice] });
  expect(allText(path)).not.toMatch(/zanzibar/i);
  expect(await from.verify(path)).toMatchObject({ ok: true, scores: await from.board() });
  expect(verifyAsStranger(unzip(path))).not.toHaveLength(0);

  const to = team(200);
  await to.merge(path);
  const { id } = entriesIn(path).findLast(({ kind }) => kind === 'forecast');
  const assumptions = () => valuesAt(readEntry(to.ledger.db, id).body, ['assumptions', '*']);
  expect(assumptions()).toEqual([WITHHELD_TEXT]);
  expect((await to.client.claims.exposure({ by: 'assumption', status: undefined, latest: false })).groups).toEqual([]);
  expect(allText(await to.send())).not.toMatch(/zanzibar/i);

  // The texts may come later, and nothing that was worked out without them is then wrong.
  await to.merge(await from.send());
  expect(assumptions()).toEqual([expect.stringContaining('ZANZIBAR')]);
  expect((await follow(to.client.workspace.verify())).problems).toEqual([]);
  expect(allText(await to.send({ withhold: [choice] }))).not.toMatch(/zanzibar/i);
});

test("a model's quotations in its assumptions and reference class, and a server's in its error, stay out", async () => {
  const reply = {
    probabilities: { Reds: 0.6, Blues: 0.4 },
    base_rate: { probability: 0.5, reference_class: `Matches where ${QUOTE}` },
    assumptions: [QUOTE, 'The pitch stays dry'],
  };
  const { client, ledger, ask, server, forecasts } = await modelBench(
    ({ model }) =>
      model === 'fussy' ? { status: 400, body: { error: { message: `Bad input: ${QUOTE}` } } } : JSON.stringify(reply),
    { events: 0 },
  );
  await client.forecasters.save({ name: 'fussy', settings: server.settings(undefined, { model: 'fussy' }) });
  await addEvent(ledger, '1', { sources: [ARTICLE] });
  await ask({ forecasters: ['model', 'fussy'] });
  expect(forecasts()).toMatchObject([{ assumptions: reply.assumptions }]);
  expect((await client.events.get({ event: 'league:1' })).failures[0]!.error).toContain(QUOTE);
  const files = allText(await sharing(client).send({ withhold: ['sources'] }));
  expect([/zanzibar/.test(files), files.includes('The pitch stays dry')]).toEqual([false, true]);
});

test('an article stays out of a part of the ledger that only quotes it', async () => {
  const { ledger, event, send } = team();
  const { add, text, written, model } = writerFor(ledger);
  await addEvent(ledger, 'other', { sources: [ARTICLE] });
  const { id: round } = await (await event('one')).round(0);
  const rationale = await text(QUOTE);
  await add('forecast', { forecaster: await model('owl'), round, probabilities: [0.5], rationale, written: written() });
  const filter = { events: ['made-up:one'] };
  expect(allText(await send({ filter }))).toContain('zanzibar');
  expect(allText(await send({ filter, withhold: ['sources'] }))).not.toContain('zanzibar');
});

test('a quotation inside an entry of format 1 stops the export, which names it and a way round', async () => {
  const { ledger, client, send } = team();
  const { add, written, model } = writerFor(ledger);
  const { round } = await addEvent(ledger, '1', { sources: [ARTICLE] });
  const inline = (forecaster: string, more: object) =>
    ledger.write((tx) =>
      tx.appendDraft(draft('forecast', { forecaster, round, probabilities: [0.5, 0.5], written: written(), ...more })),
    );
  const { id } = await inline(await model('owl'), {
    assumptions: [QUOTE],
    baseRate: { probability: 0.5, referenceClass: QUOTE },
  });
  await inline(await add('forecaster', { name: 'Ann', type: 'person' }), { assumptions: ['No rain'] });
  const named = `forecast ${id.slice(0, 8)} by owl on league:1: baseRate.referenceClass, assumptions`;
  await expect(send({ withhold: ['sources'] })).rejects.toThrow(named);
  await expect(follow(client.bundles.preview({ withhold: ['sources'] }))).rejects.toThrow(named);
  expect(allText(await send({ withhold: ['sources'], filter: { forecasters: ['Ann'] } }))).not.toContain('zanzibar');
  expect(await follow(client.bundles.preview({ withhold: ['notes'] }))).toMatchObject({ inlineTexts: 1 });
});
