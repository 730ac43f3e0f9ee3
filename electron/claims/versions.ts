import { required } from '../../shared/model/errors.ts';
import type { Reader } from '../ledger/sql.ts';

/** Such as `careful v2 (gpt-5)`. The entry's id, which a claim also gives, names every setting. */
export function modelVersion(db: Reader, forecaster: string): string {
  const sql = `SELECT name, version, body ->> '$.settings.model' AS model FROM entries JOIN forecasters USING (seq) WHERE id = ?`;
  const { name, version, model } = required(
    db.get<{ name: string; version: number; model: string | null }>(sql, forecaster),
    'forecaster',
  );
  return model === null ? `${name} v${version}` : `${name} v${version} (${model})`;
}

export function promptVersion(db: Reader, prompt: string | undefined): string | null {
  if (prompt === undefined) return null;
  const sql = 'SELECT name, version FROM entries JOIN prompts USING (seq) WHERE id = ?';
  const { name, version } = required(db.get<{ name: string; version: number }>(sql, prompt), 'prompt');
  return `${name} v${version}`;
}
