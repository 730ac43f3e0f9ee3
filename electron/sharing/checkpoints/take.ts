import type { CheckpointList, CheckpointView } from '../../../shared/contract/checkpoints.ts';
import { checkpointText } from '../../../shared/model/checkpoint.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { signRoot } from '../../ledger/signing.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { requestTimestamp } from './authority.ts';
import { suppliedRoots } from './roots.ts';
import { checkTimestamp } from './token.ts';

const TAKEN_HERE = "FROM entries WHERE kind = 'checkpoint' AND seq NOT IN (SELECT seq FROM origins)";

function forecastsBetween(db: Reader, after: number, upTo: number): number {
  const sql = 'SELECT count(*) FROM forecasts WHERE seq > ? AND seq <= ? AND sample IS NULL';
  return db.column(sql, after, upTo)[0] ?? 0;
}

async function viewCheckpoint(db: Reader, seq: number): Promise<CheckpointView> {
  const { id, body } = readEntry(db, seq, 'checkpoint');
  const { signed, timestampToken: token } = body;
  return {
    id,
    signed,
    forecasts: forecastsBetween(db, 0, signed.size),
    text: checkpointText({ signed }),
    textWithTimestamp: token === undefined ? null : checkpointText(body),
    timestamp: token === undefined ? null : await checkTimestamp(signed, token, suppliedRoots(db)),
  };
}

export async function listCheckpoints({ db }: Ledger, limit: number): Promise<CheckpointList> {
  const all = db.column(`SELECT seq ${TAKEN_HERE} ORDER BY seq DESC`);
  const items = await Promise.all(all.slice(0, limit).map((seq) => viewCheckpoint(db, seq)));
  const covered = Math.max(0, ...items.map(({ signed }) => signed.size));
  return { total: all.length, uncovered: forecastsBetween(db, covered, readHead(db).size), items };
}

/** How many entries the last checkpoint with a token covers. */
export function timestampedSize(db: Reader): number {
  const sql = `SELECT body ->> '$.signed.size' AS size ${TAKEN_HERE} AND body ->> 'timestampToken' IS NOT NULL ORDER BY seq DESC LIMIT 1`;
  return db.get<{ size: number }>(sql)?.size ?? 0;
}

export async function takeCheckpoint(
  deps: Dependencies,
  { timestamp, signal }: { timestamp: boolean; signal?: AbortSignal },
): Promise<CheckpointView> {
  const { ledger } = deps;
  if (ledger.isBundle)
    throw new UserError('This bundle is open read-only. Only its signer can take a checkpoint of it.');
  const signed = ledger.read(() => signRoot(ledger));
  const token = timestamp ? { timestampToken: await requestTimestamp(deps, signed, signal) } : {};
  const written = ledger.stamp();
  const { seq } = await ledger.write((tx) => tx.append('checkpoint', { signed, ...token, written }));
  return viewCheckpoint(ledger.db, seq);
}
