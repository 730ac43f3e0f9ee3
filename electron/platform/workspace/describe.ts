import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { required } from '../../../shared/model/errors.ts';
import { readHead } from '../../ledger/entries.ts';
import { holdsSimulated } from '../../ledger/queries/events.ts';
import { displayNameOf, firstSpelling, type Named } from '../../ledger/queries/names.ts';
import { IS_READABLE, unreadableList } from '../../ledger/queries/privacy.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { EVENT_STANDS } from '../../ledger/queries/withdrawals.ts';
import { isBlindMode } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOwner } from '../../ledger/teammates.ts';
import type { Dependencies } from '../dependencies.ts';
import { clockFault, clockWarning } from './clock.ts';
import { demoDirectory } from './open.ts';

const COUNTS = `SELECT (SELECT count(*) FROM events WHERE ${EVENT_STANDS}
  AND ${IS_READABLE}) AS events, (SELECT count(*) FROM forecasts) AS forecasts`;

const DEFINED = `SELECT seq, name, type, signer, 0 AS isDerived FROM forecasters
  UNION ALL SELECT seq, body ->> 'name', 'model', body ->> '$.written.author', 1 FROM entries
    WHERE kind = 'derivation' AND body ->> 'type' = 'definition' ORDER BY seq`;

/** One that has yet to forecast has its place too, so that no colour shifts when it does. */
function listForecasters(db: Reader, author: string): WorkspaceInfo['forecasters'] {
  const variants = Map.groupBy(readVariants(db), ({ forecaster }) => forecaster);
  const all = db
    .all<Pick<Named, 'name' | 'type' | 'signer'> & { seq: number; isDerived: number }>(DEFINED)
    .filter(({ seq }) => variants.has(seq) || firstSpelling(db, seq) === seq)
    .flatMap((one) => {
      const unused = { displayName: displayNameOf({ ...one, isMerged: one.signer !== author }, false) };
      const { name, isDerived } = one;
      return (variants.get(one.seq) ?? [unused]).map(({ displayName }) => ({
        name,
        displayName,
        isDerived: isDerived === 1,
      }));
    });
  return [...new Map(all.map((one) => [one.displayName, one])).values()];
}

export function describeWorkspace(deps: Dependencies): WorkspaceInfo {
  const { ledger, keys, env } = deps;
  const forecasters = listForecasters(ledger.db, ledger.author);
  return ledger.read((db) => ({
    teammate: db.teammate ?? null,
    directory: isOwner(db) ? ledger.directory : '',
    author: ledger.author,
    entries: readHead(db).size,
    ...required(db.get<{ events: number; forecasts: number }>(COUNTS, unreadableList(db)), 'counts'),
    simulated: holdsSimulated(db),
    isDemo: ledger.directory === demoDirectory(env),
    isBundle: ledger.isBundle,
    isReadOnly: ledger.isReadOnly,
    blindMode: isBlindMode(db),
    clockFault: isOwner(db) ? clockFault(deps) : null,
    clockWarning: isOwner(db) ? clockWarning(deps) : null,
    keyStorage: keys.storage,
    forecasterNames: [...new Set(forecasters.map(({ name }) => name))],
    forecasters,
  }));
}
