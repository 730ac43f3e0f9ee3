import { createPublicKey, hash, verify } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import canonicalize from 'canonicalize';
import { expect, test } from 'vitest';
import { describeVerification } from '../../../electron/cli/bundle-output.ts';
import { checkSignature } from '../../../electron/ledger/signing.ts';
import { removeEntriesAfter } from '../../../electron/ledger/truncate.ts';
import { proofFiles, siteCheckpoint } from '../../../electron/sharing/site/proofs/files.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import { checkPasted, openPublished } from '../../../shared/proofs/check-ledger.ts';
import { parseReceipts } from '../../../shared/proofs/receipt.ts';
import { runCli } from '../../support/cli.ts';
import { addEvent } from '../../support/forecasting.ts';
import { sharing } from '../bundles/setup.ts';
import { agentBench } from './setup.ts';

async function withAnswer() {
  const bench = await agentBench();
  const [ada, id] = [await bench.agent('ada'), await bench.publish()];
  bench.clock.advance(1);
  const submit = (idempotencyKey: string, more = {}) =>
    ada.submit(id, { probability: 0.8 }, { rationale: 'The tide is low.', idempotencyKey, ...more });
  const { send } = sharing(bench.client);
  /** What the check page says of a text, beside what `verify` says of it and a new bundle. */
  async function check(text: string, bundle?: string) {
    const files = proofFiles(bench.ledger.db, siteCheckpoint(bench.ledger), '');
    const read = async (path: string) =>
      new Uint8Array(Buffer.from(files.find((file) => file.path === path)!.content()));
    const [onPage] = await checkPasted(await openPublished(read), text);
    const verified = await follow(bench.client.bundles.verify({ path: bundle ?? (await send()), receipts: [text] }));
    return { onPage: `${onPage!.state}: ${onPage!.reason}`, ok: verified.ok, printed: describeVerification(verified) };
  }
  return { ...bench, ada, id, submit, send, check, reply: (await submit('first')).body };
}

test('an entrant can check a receipt by the documented steps alone, and a replay gives the same one', async () => {
  const { ada, id, reply, submit, clock } = await withAnswer();
  const me = await ada.get('/me');
  const { signature, ...fields } = reply.signed;
  expect(fields).toMatchObject({
    signer: me.signer,
    entry: reply.id,
    at: reply.at,
    question: `challenge:${id}`,
    late: false,
  });
  const x = Buffer.from(me.signer, 'hex').toString('base64url');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  const signed = Buffer.from(`reckoner receipt v1\n${canonicalize(fields)}`);
  expect(verify(null, signed, key, Buffer.from(signature, 'base64'))).toBe(true);
  expect(checkSignature(me.signer, Buffer.from(canonicalize(fields)!), signature)).toBe(false);

  const { kind, body, salts } = reply.recorded;
  expect(hash('sha256', `${kind}\n${body}`)).toBe(fields.entry);
  const { forecaster, answer, rationale } = JSON.parse(body);
  expect({ forecaster, answer }).toEqual({ forecaster: me.id, answer: { probability: 0.8 } });
  expect(
    hash('sha256', Buffer.concat([Buffer.from(`10${salts[rationale]}`, 'hex'), Buffer.from('The tide is low.')])),
  ).toBe(rationale);

  clock.advance(HOUR);
  expect((await submit('first')).body).toEqual(reply);
  expect((await submit('second', { reason: 'Again' })).body).toMatchObject({ late: true, signed: { late: true } });
});

test("a market forecast's receipt orders its markets, and stays as it was when the close turns out earlier", async () => {
  const { ada, ledger, clock, check } = await withAnswer();
  const { key, question } = await addEvent(ledger, 'final');
  const closedAt = toInstant(clock.now());
  clock.advance(HOUR);
  const sent = { event: key, probabilities: { Blues: 0.25, Reds: 0.7 }, idempotencyKey: 'final' };
  const { signed, recorded } = (await ada.send('/forecasts', sent)).body;
  expect(signed).toMatchObject({ question: key, markets: ['m0', 'm1'], late: false });
  expect(JSON.parse(recorded.body).probabilities).toEqual([0.7, 0.25]);
  const outcomes = ['m0', 'm1'].map((market) => ({ market, result: 'no' as const }));
  await ledger.write((tx) => tx.append('resolution', { question, outcomes, closedAt }));
  expect((await ada.send('/forecasts', sent)).body).toMatchObject({ late: true, signed });
  expect((await check(JSON.stringify(signed))).printed).toContain('is in the ledger, and in the bundle');
});

test('the site and a bundle prove that the ledger holds a receipt, and show when it was dropped', async () => {
  const { reply, check, ledger, clock, publish, send } = await withAnswer();
  const [text, bundle] = [JSON.stringify(reply), await send()];
  expect(await check(text, bundle)).toMatchObject({
    onPage: expect.stringMatching(/^checked/),
    ok: true,
    printed: expect.stringContaining('is in the ledger, but the bundle leaves it out'),
  });
  clock.advance(HOUR);
  for (const [altered, words] of [
    [text.replaceAll('"late":false', '"late":true'), 'was not signed by the key'],
    [text.replace(String.raw`\"probability\":0.8`, String.raw`\"probability\":0.9`), 'is not the one that was signed'],
    [JSON.stringify((await withAnswer()).reply), 'another key'],
  ] as const) {
    const found = expect.stringContaining(words);
    expect(await check(altered, bundle)).toEqual({ onPage: found, ok: false, printed: found });
  }

  await ledger.write((tx) => removeEntriesAfter(tx, Date.parse(reply.at) - 1, () => {}));
  expect(ledger.db.column('SELECT count(*) FROM forecasts')).toEqual([0]);
  expect(await check(text)).toMatchObject({
    onPage: expect.stringMatching(/^unchecked: .* newer than this site/),
    printed: expect.stringContaining('is past the end'),
  });
  await publish({ title: 'Another' });
  const dropped = expect.stringContaining('was dropped');
  expect(await check(text)).toEqual({ onPage: dropped, ok: false, printed: dropped });
});

test('`verify --receipt` reads a log of replies, and each form that an entrant may have kept is read alike', async () => {
  const { reply, send, directory } = await withAnswer();
  const file = join(directory, 'receipts.jsonl');
  writeFileSync(file, `\uFEFF${JSON.stringify(reply)}\r\n\r\n${JSON.stringify(reply.signed)}\r\n`);
  const { code, stdout } = await runCli(directory, ['verify', await send(), '--receipt', file]);
  expect([code, stdout.match(/is in the ledger/g)?.length]).toEqual([0, 2]);
  for (const kept of [[reply], { content: [], structuredContent: reply }])
    expect(parseReceipts(JSON.stringify(kept, null, 2))).toEqual(parseReceipts(JSON.stringify(reply)));
  for (const text of ['', '{"id":1}', JSON.stringify(reply).slice(0, -9)])
    expect(() => parseReceipts(text)).toThrow('not a signed receipt');
  expect(() => parseReceipts(JSON.stringify({ ...reply.signed, position: '3' }))).toThrow('altered');
});

test('without its key a workspace keeps the answer, says so without a path, and signs the replay', async () => {
  const { submit, directory } = await withAnswer();
  renameSync(join(directory, 'identity.pem'), join(directory, 'away'));
  const { message } = (await submit('second', { reason: 'Again' })).body;
  expect(message).not.toContain(directory);
  renameSync(join(directory, 'away'), join(directory, 'identity.pem'));
  expect(message).toContain(`recorded as ${(await submit('second', { reason: 'Again' })).body.signed.entry}`);
});
