import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { Client } from '../../shared/contract/index.ts';
import { follow } from '../../shared/contract/progress.ts';
import { tempDirectory, testWorkspace } from '../support/workspace.ts';

// These made-up files stand for users' own. Never make them anew: a change that fails here needs a migration, or, for
// a bundle's report and tables, a new bundle format beside this one.
const FORMAT_1 = join(import.meta.dirname, '../fixtures/format-1');

async function expectWhole(client: Client) {
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
  const { rows } = await client.scores.leaderboard({});
  const brierOf = (name: string) => rows.find(({ forecaster }) => forecaster === name)!.brier;
  expect(brierOf('owl')).toBeCloseTo(((0.09 + 0.04 + 0.01) / 3 + 0.0625) / 2, 12);
  expect(brierOf('=file')).toBeCloseTo((0.64 + 0.81) / 2, 12);
  const event = await client.events.get({ event: 'made-up:two' });
  expect(event.contexts[0]!.sources[0]!.text).toContain('中文');
  expect(event.revisions).toMatchObject([{ changes: [{ part: 'criteria' }] }]);
}

test('a workspace of format 1 opens whole', async () => {
  const directory = tempDirectory();
  writeFileSync(join(directory, 'ledger.sqlite'), gunzipSync(readFileSync(join(FORMAT_1, 'ledger.sqlite.gz'))));
  const { client } = testWorkspace({}, directory);
  await expectWhole(client);
  expect((await client.challenges.records()).records).toMatchObject([{ forecaster: { name: 'kite' } }]);
});

test('a bundle of format 1 verifies, and merges whole', async () => {
  const path = join(FORMAT_1, 'bundle.reckoner');
  const { client } = testWorkspace();
  expect(await follow(client.bundles.verify({ path }))).toMatchObject({ ok: true });
  await follow(client.bundles.merge({ path }));
  await expectWhole(client);
});
