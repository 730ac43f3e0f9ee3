import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Dependencies } from '../../electron/platform/dependencies.ts';

/** After the deadlines of the challenges that the tests publish. */
export const WORK_TIME = Date.parse('2026-03-03T12:00:00Z');

export const SECOND_MIGRATION = `
  CREATE TABLE later (seq INTEGER PRIMARY KEY, body TEXT NOT NULL);
  INSERT INTO later SELECT seq, body FROM entries;
  ALTER TABLE settings ADD COLUMN note TEXT;
  CREATE INDEX later_body ON later (body);`;

const quiet = () => {};

/**
 * What a process is doing when it is killed, and what is run again afterwards. Each loads only its own feature, which
 * keeps a process's start short. Input files lie in the workspace's folder.
 */
export const WORK = {
  async creation({ ledger }: Dependencies) {
    await ledger.write((tx) =>
      tx.append('question', {
        event: 'league:1',
        title: 'Who wins?',
        markets: [{ id: 'a', label: 'Reds' }],
        criteria: 'The winner at full time.',
        resolutionSource: 'The league',
      }),
    );
  },
  async migration({ ledger }: Dependencies) {
    const { connect } = await import('../../electron/ledger/connect.ts');
    const { MIGRATIONS } = await import('../../electron/ledger/migrations/index.ts');
    connect(join(ledger.directory, 'ledger.sqlite'), [...MIGRATIONS, SECOND_MIGRATION]).close();
  },
  async import(deps: Dependencies) {
    const { runImport } = await import('../../electron/questions/imports/import-file.ts');
    await runImport(deps, { path: join(deps.ledger.directory, 'table.csv') }, quiet);
  },
  async forecasting(deps: Dependencies) {
    const { drainRuns } = await import('../../electron/forecasting/jobs/queue.ts');
    await drainRuns(deps);
  },
  async settlement(deps: Dependencies) {
    const { settleDue } = await import('../../electron/questions/challenges/settle.ts');
    await settleDue(deps);
  },
  async merge(deps: Dependencies) {
    const { mergeBundle } = await import('../../electron/sharing/bundles/merge.ts');
    const { directory } = deps.ledger;
    const scratch = mkdtempSync(join(directory, 'scratch-'));
    await mergeBundle(deps, { path: join(directory, 'sent.reckoner'), scratch, isPreview: false }, quiet);
  },
};

export type WorkName = keyof typeof WORK;
