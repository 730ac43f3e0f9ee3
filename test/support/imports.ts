import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEntry, readHead } from '../../electron/ledger/entries.ts';
import type { ImportOptions } from '../../shared/contract/imports.ts';
import { follow } from '../../shared/contract/progress.ts';
import type { Kind } from '../../shared/model/entry.ts';
import { manualClock, tempDirectory, testWorkspace } from './workspace.ts';

export const fixturePath = (name: string) => join(import.meta.dirname, '../fixtures/imports', name);
export const fixture = (name: string) => readFileSync(fixturePath(name), 'utf8');

export function saved(content: string | Buffer, name = 'file.csv') {
  const path = join(tempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

/** A workspace on 1 March 2026, with short ways to import content and to read back what was written. */
export function importingWorkspace() {
  const clock = manualClock();
  const workspace = testWorkspace({ clock });
  const { client, ledger } = workspace;
  return {
    ...workspace,
    clock,
    run: (content: string | Buffer, options?: ImportOptions) =>
      follow(client.imports.run({ path: saved(content), options })),
    preview: (content: string | Buffer, options?: ImportOptions) =>
      follow(client.imports.preview({ path: saved(content), options })),
    size: () => readHead(ledger.db).size,
    bodies: <K extends Kind>(kind: K) =>
      ledger.db
        .all<{ seq: number }>('SELECT seq FROM entries WHERE kind = ? ORDER BY seq', kind)
        .map(({ seq }) => readEntry(ledger.db, seq, kind).body),
  };
}
