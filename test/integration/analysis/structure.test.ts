import { expect, test } from 'vitest';
import { verifyLedger } from '../../../electron/ledger/verify.ts';
import { story } from '../../support/ledger-story.ts';

const settings = {};
const labelled = (...labels: string[]) => labels.map((label, index) => ({ id: 'abc'[index]!, label }));

test('structure comes from the terms, then strikes, then labels, then a lone winner', async () => {
  const { event, client } = story();
  const strikes = labelled('3', '1', '2').map((one) => ({
    ...one,
    strike: { type: 'greater', floor: Number(one.label) },
  }));
  const kinds = {
    flagged: { structure: 'exclusive' as const },
    free: { structure: 'independent' as const },
    strikes: { markets: strikes },
    labels: { markets: labelled('Under 9', 'Under 30', 'Under 5'), structure: 'independent' as const },
    belied: { markets: labelled('Under 1', 'Under 2', 'Under 3') },
    winner: {},
  };
  for (const [id, terms] of Object.entries(kinds)) {
    const one = await event(id, 3, terms);
    await (await one.round(0)).imported('Ada', [0.3, 0.5, 0.4]);
    await one.resolve({ a: 'no', b: 'yes', c: 'no' });
  }
  const { structures, rows } = await client.analysis.consistency({ settings });
  expect(structures.map(({ event: key, structure, basis }) => `${key} ${structure} ${basis}`)).toEqual([
    'made-up:belied null null',
    'made-up:flagged exclusive venue',
    'made-up:free independent venue',
    'made-up:labels nested labels',
    'made-up:strikes nested strikes',
    'made-up:winner exclusive outcomes',
  ]);
  expect(rows).toMatchObject([{ exclusive: { mean: 0, events: 2 }, nested: { mean: 0.75, events: 2 }, proposed: 2 }]);
  const behind = await client.analysis.behind({
    settings,
    row: rows[0]!.row,
    part: { kind: 'inconsistent', structure: 'nested' },
  });
  expect(behind.items.map(({ market }) => market)).toEqual(['Under 5', 'Under 9', 'Under 30']);
});

test('a sum takes in a market that went void, and an answer with a gap is not judged', async () => {
  const { event, client } = story();
  const one = await event('one', 3, { structure: 'exclusive' });
  await (await one.round(0)).imported('Ada', [0.5, 0.2, 0.3]);
  await (await one.round(1)).imported('Ada', [0.5, null, 0.3]);
  await one.resolve({ a: 'yes', b: 'no', c: 'void' });
  expect((await client.analysis.consistency({ settings })).rows).toMatchObject([
    { exclusive: { mean: 1 }, meanSum: 1, unchecked: 1 },
  ]);
});

test('a correction is a decision in the ledger: the latest stands, and no forecast drifts', async () => {
  const { event, client, board, ledger } = story();
  const one = await event('one', 3);
  await (await one.round(0)).imported('Ada', [0.3, 0.9, 0.2]);
  await one.resolve({ a: 'no', b: 'yes', c: 'no' });
  const before = await board();
  await client.analysis.correctStructure({ event: 'one', structure: 'independent', reason: 'A guess' });
  expect((await client.analysis.consistency({ settings })).rows).toMatchObject([{ exclusive: null, nested: null }]);
  await client.analysis.correctStructure({
    event: 'one',
    structure: 'nested',
    chain: ['c', 'b'],
    reason: 'The rules say so',
  });
  expect((await client.analysis.consistency({ settings })).rows).toMatchObject([{ nested: { mean: 1 }, proposed: 0 }]);
  expect(await client.analysis.structure({ event: 'one' })).toMatchObject({
    basis: 'user',
    chain: ['c', 'b'],
    reason: 'The rules say so',
  });
  expect(await board()).toEqual(before);
  expect(verifyLedger(ledger, () => {})).toMatchObject({ ok: true });
});

test('a correction that cannot be true is refused, and says why', async () => {
  const { event, client } = story();
  await (await event('one', 3)).resolve({ a: 'yes', b: 'yes', c: 'no' });
  const correct = (structure: 'exclusive' | 'nested', chain?: string[]) =>
    client.analysis.correctStructure({ event: 'one', structure, chain, reason: 'A guess' });
  await expect(correct('exclusive')).rejects.toThrow('2 of them resolved YES');
  await expect(correct('nested', ['a', 'c'])).rejects.toThrow('"A" resolved YES and "C" NO');
  await expect(correct('nested', ['a', 'a'])).rejects.toThrow('each named once');
  await expect(correct('nested', ['a', 'z'])).rejects.toThrow('no market "z"');
  expect(await client.analysis.structure({ event: 'one' })).toMatchObject({ basis: null });
});
