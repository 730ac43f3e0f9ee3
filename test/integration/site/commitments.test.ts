import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntry } from '../../../electron/ledger/entries.ts';
import { entryLeaf } from '../../../electron/ledger/hash.ts';
import { publishChallenge } from '../../../electron/questions/challenges/publish.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import { addEvent, modelBench } from '../../support/forecasting.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { unzip } from '../bundles/setup.ts';

test('nothing that is published helps to guess a commitment, and it stands under the answer once that opens', async () => {
  const { client, deps, ledger, clock, ask, drain } = await modelBench(undefined, {
    events: 0,
    settings: { samples: 2 },
  });
  const [deadline, settlesAt] = [toInstant(clock.now() + HOUR), toInstant(clock.now() + 2 * HOUR)];
  const source = { kind: 'manual' as const, name: 'The harbour office' };
  const challenge = await publishChallenge(deps, {
    title: 'Will it open?',
    deadline,
    settlesAt,
    rule: { shape: 'binary' },
    source,
  });
  const { key, question } = await addEvent(ledger, 'final', { scheduledClose: deadline });
  await client.agents.add({ name: 'Entrant' });
  await ask({ events: [key], modes: ['none'] });
  await drain((await client.challenges.ask({ forecasters: ['model'], modes: ['none'] })).run!.id);
  // Each is a first answer, so the same act records its forecaster.
  await client.challenges.submit({ challenge, name: 'Ada', answer: { probability: 0.8 }, rationale: 'Low tide' });
  const form = { event: key, version: question, name: 'Bo', nonce: 'a'.repeat(32) };
  for (let sent = 0; sent < 2; sent++)
    await client.events.forecast({ ...form, probabilities: [{ market: 'm0', probability: 0.6 }] });
  const sealed = ledger.db.column('SELECT seq FROM forecasts').map((seq) => readEntry(ledger.db, seq, 'forecast'));
  const shown = sealed.filter(({ body }) => !body.sample);
  expect([sealed.length, shown.length]).toEqual([8, 4]);

  const directory = tempDirectory();
  const include = ['private', 'notes', 'sources', 'replies', 'addresses'] as const;
  const publish = () => follow(client.site.publish({ directory, include: [...include] }));
  const published = () =>
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((file) => file.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .flatMap((path) => (path.endsWith('.reckoner') ? Object.values(unzip(path)) : readFileSync(path, 'utf8')))
      .join('\n');
  await publish();
  const before = published();
  for (const { id, body } of sealed) {
    const { nonce } = body.written!;
    expect(ledger.db.column('SELECT id FROM entries WHERE instr(body, ?)', nonce)).toEqual([id]);
    for (const secret of [id, nonce, body.rationale ?? id]) expect(before.includes(secret)).toBe(false);
  }
  expect((await publish()).written).toBe(0);
  const checkpoints = [readFileSync(join(directory, 'proof/checkpoint.txt'), 'utf8')];

  clock.advance(HOUR);
  await publish();
  const verified = await follow(client.bundles.verify({ path: join(directory, 'record.reckoner'), checkpoints }));
  expect(verified).toMatchObject({ ok: true, checkpoints: [{ matches: true, forecasts: 4 }] });
  const after = published();
  for (const entry of shown) {
    const commitment = `Commitment <code data-shows="leaf">${entryLeaf(entry).toString('hex')}`;
    expect([before.includes(commitment), after.includes(commitment)]).toEqual([true, true]);
    expect(after.includes(entry.body.written!.nonce)).toBe(true);
  }
});
