import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntry } from '../../../electron/ledger/entries.ts';
import { findChallenge } from '../../../electron/questions/challenges/store.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { bodySchemas } from '../../../shared/model/entry.ts';
import { atHour, tellOwner } from '../../fixtures/story.ts';
import { manualClock, tempDirectory, testWorkspace } from '../../support/workspace.ts';

test('every kind of entry travels in a bundle, merges and verifies', async () => {
  const clock = manualClock(atHour(0));
  const owner = testWorkspace({ clock });
  const end = await tellOwner(owner.ledger);
  await owner.client.checkpoints.take({ timestamp: false });
  clock.set(atHour(101));
  await end();
  const { path } = await follow(owner.client.bundles.export({ path: join(tempDirectory(), 'all.reckoner') }));
  const { client, ledger } = testWorkspace({ clock });
  await follow(client.bundles.merge({ path }));
  const kinds = ledger.db.all<{ kind: string }>('SELECT DISTINCT kind FROM entries').map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(Object.keys(bodySchemas).sort());
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test('the ledger itself keeps a challenge frozen, and its markets true to its answers', async () => {
  const { client, ledger } = testWorkspace({ clock: manualClock(atHour(0)) });
  const source = { kind: 'manual' as const, name: 'The notice board' };
  const draft = {
    title: 'Ferry?',
    deadline: atHour(1),
    settlesAt: atHour(2),
    rule: { shape: 'binary' as const },
    source,
  };
  const { id } = await client.challenges.publish({ draft });
  const { question } = findChallenge(ledger.db, id);
  const { body } = readEntry(ledger.db, question, 'question');
  const written = ledger.stamp();
  const add = (kind, entry) => ledger.write((tx) => tx.append(kind, { ...entry, written }).id);
  const forecaster = await add('forecaster', { name: 'Me', type: 'person' });
  const forecast = { forecaster, round: question, probabilities: [0.9] };
  const outcomes = [{ market: 'yes', result: 'yes' }];

  await expect(add('amendment', { ...body, title: 'Bus?', amends: question })).rejects.toThrow('is frozen');
  await expect(add('question', { ...body, event: `challenge:${'0'.repeat(64)}` })).rejects.toThrow('its key names');
  await expect(add('round', { question, takenAt: atHour(0), quotes: [] })).rejects.toThrow('one round');
  await expect(add('forecast', forecast)).rejects.toThrow('answered with {probability}');
  await expect(add('forecast', { ...forecast, answer: { probability: 0.1 } })).rejects.toThrow('do not follow');
  await expect(add('resolution', { question, outcomes })).rejects.toThrow('only by its rule');
  await expect(add('resolution', { question, outcomes, by: 'person', outcome: 'no' })).rejects.toThrow('does not fit');
});
