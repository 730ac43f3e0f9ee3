import type { Body, Kind } from '../../../../shared/model/entry.ts';
import { required } from '../../../../shared/model/errors.ts';
import type { Draft } from '../../../ledger/entries.ts';
import type { Reader } from '../../../ledger/sql.ts';

/**
 * Reads an entry without its schema, at half the cost. It is for passes over a whole ledger whose entries are checked
 * anyway: a bundle's when it was loaded, and a workspace's when what was exported is read back.
 */
export function draftAt<K extends Kind = Kind>(db: Reader, seq: number): Draft<K> {
  const sql = 'SELECT id, kind, body AS json FROM entries WHERE seq = ?';
  const { id, kind, json } = required(db.get<Omit<Draft<K>, 'body'>>(sql, seq), `entry ${seq}`);
  return { id, kind, json, body: JSON.parse(json) as Body<K> };
}
