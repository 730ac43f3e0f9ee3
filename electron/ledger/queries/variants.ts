import type { ContextMode } from '../../../shared/model/common.ts';
import type { Forecaster, Provider } from '../../../shared/model/forecaster.ts';
import type { Reader } from '../sql.ts';

/** One way of forecasting: a forecaster version (which has one signer), a prompt version and a context mode. */
export interface VariantKey {
  forecaster: number;
  prompt: number | null;
  mode: ContextMode | null;
}

export interface VariantRow extends VariantKey {
  seq: number;
  forecasterId: string;
  signer: string;
  name: string;
  type: Forecaster['type'];
  version: number;
  provider: Provider | null;
  cutoff: number | null;
  promptId: string | null;
  promptName: string | null;
  promptVersion: number | null;
}

export function findVariant(db: Reader, { forecaster, prompt, mode }: VariantKey): number | undefined {
  const sql = 'SELECT seq FROM variants WHERE forecaster = ? AND prompt IS ? AND mode IS ?';
  return db.get<{ seq: number }>(sql, forecaster, prompt, mode)?.seq;
}

export function readVariants(db: Reader): VariantRow[] {
  return db.all<VariantRow>(`
    SELECT v.seq, v.forecaster, v.prompt, v.mode, f.signer, f.name, f.type, f.version, f.provider, f.cutoff,
      p.name AS promptName, p.version AS promptVersion,
      (SELECT id FROM entries WHERE seq = v.forecaster) AS forecasterId,
      (SELECT id FROM entries WHERE seq = v.prompt) AS promptId
    FROM variants v JOIN forecasters f ON f.seq = v.forecaster LEFT JOIN prompts p ON p.seq = v.prompt
    ORDER BY v.seq`);
}
