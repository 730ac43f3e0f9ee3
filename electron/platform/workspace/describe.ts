import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { required } from '../../../shared/model/errors.ts';
import { SIMULATED_NAMESPACE } from '../../../shared/model/event-key.ts';
import { readHead } from '../../ledger/entries.ts';
import { blindMode } from '../../ledger/seen.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../dependencies.ts';
import { clockWarning } from './clock.ts';
import { demoDirectory } from './open.ts';

const COUNTS = 'SELECT (SELECT count(*) FROM events) AS events, (SELECT count(*) FROM forecasts) AS forecasts';

export function describeWorkspace(deps: Dependencies): WorkspaceInfo {
  const { ledger, keys, env } = deps;
  return ledger.read((db) => ({
    directory: ledger.directory,
    author: ledger.author,
    entries: readHead(db).size,
    ...required(db.get<{ events: number; forecasts: number }>(COUNTS), 'counts'),
    simulated: db.get('SELECT 1 FROM events WHERE key GLOB ?', `${SIMULATED_NAMESPACE}:*`) !== undefined,
    isDemo: ledger.directory === demoDirectory(env),
    isBundle: ledger.isBundle,
    isReadOnly: ledger.isReadOnly,
    blindMode: readSetting(db, blindMode),
    clockWarning: clockWarning(deps),
    keyStorage: keys.storage,
    forecasterNames: db
      .all<{ name: string }>(
        `SELECT name FROM (
           SELECT name, seq FROM forecasters UNION ALL SELECT body ->> 'name', seq FROM entries WHERE kind = 'derivation')
         WHERE name IS NOT NULL GROUP BY name ORDER BY min(seq)`,
      )
      .map(({ name }) => name),
  }));
}
