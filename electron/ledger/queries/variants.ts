import type { Arm, ContextMode } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Provider } from '../../../shared/model/forecaster.ts';
import { readHead } from '../entries.ts';
import type { Reader, SqlValue } from '../sql.ts';
import { displayNameOf, firstSpelling, type Named, signedBy, withDetails } from './names.ts';

/** One way of forecasting: a signer, a forecaster version, a prompt version, a context mode and any arm. */
export interface VariantKey {
  forecaster: number;
  prompt: number | null;
  mode: ContextMode | null;
  study?: string | null;
  armName?: string | null;
  /** The workspace's own key if absent. */
  signer?: string;
}

export interface VariantRow extends Named, Omit<VariantKey, 'study' | 'armName' | 'signer'> {
  seq: number;
  /** Null for ordinary forecasts. */
  arm: Arm | null;
  forecasterId: string;
  version: number;
  provider: Provider | null;
  /** The end of its day, as last corrected. With a model that it uses, the later of the two, and unknown if that model's is. */
  cutoff: number | null;
  /** The seq of that model's version. */
  uses: number | null;
  promptId: string | null;
  promptName: string | null;
  promptVersion: number | null;
}

export function findVariant(db: Reader, key: VariantKey): number | undefined {
  const { forecaster, prompt, mode, study = null, armName = null, signer = null } = key;
  const sql = `SELECT seq FROM variants WHERE forecaster = ? AND prompt IS ? AND mode IS ? AND study IS ? AND arm IS ?
    AND signer = coalesce(?, (SELECT author FROM head))`;
  return db.get<{ seq: number }>(sql, forecaster, prompt, mode, study, armName, signer)?.seq;
}

/** Leaves out what belongs to a study's arm. */
export function outsideStudies<Row extends { variant: number }>(db: Reader, rows: Row[]): Row[] {
  const sql = 'SELECT 1 FROM variants WHERE seq = ? AND study IS NULL';
  return rows.filter(({ variant }) => db.get(sql, variant));
}

interface StoredVariant extends Omit<VariantRow, 'arm' | 'isMerged' | 'displayName'> {
  study: string | null;
  armName: string;
  hasNamesake: number;
}

function variantsWhere(db: Reader, condition: string, ...values: SqlValue[]): VariantRow[] {
  const sql = `
    SELECT v.seq, v.forecaster, v.prompt, v.mode, v.signer, f.name, f.type, f.version, f.provider, f.uses,
      iif(f.uses IS NULL, f.cutoff, (SELECT max(cutoff, coalesce(f.cutoff, cutoff)) FROM forecasters WHERE seq = f.uses)) AS cutoff,
      v.study, v.arm AS armName, p.name AS promptName, p.version AS promptVersion,
      (SELECT id FROM entries WHERE seq = v.forecaster) AS forecasterId,
      (SELECT id FROM entries WHERE seq = v.prompt) AS promptId,
      EXISTS (SELECT 1 FROM forecasters other CROSS JOIN variants used ON used.forecaster = other.seq
        WHERE other.name = f.name AND other.type != f.type AND used.signer = v.signer) AS hasNamesake
    FROM variants v JOIN forecasters f ON f.seq = v.forecaster LEFT JOIN prompts p ON p.seq = v.prompt
    WHERE ${condition} ORDER BY v.seq`;
  const { author } = readHead(db);
  return db.all<StoredVariant>(sql, ...values).map(({ study, armName, hasNamesake, ...stored }) => {
    const row = {
      ...stored,
      isMerged: stored.signer !== author,
      arm: study === null ? null : { study, name: armName },
    };
    return { ...row, displayName: displayNameOf(row, hasNamesake === 1) };
  });
}

export function readVariants(db: Reader): VariantRow[] {
  return variantsWhere(db, 'true');
}

/** Those of one forecaster version, by the id of its entry. */
export function variantsOf(db: Reader, forecaster: string): VariantRow[] {
  return variantsWhere(db, 'v.forecaster = (SELECT seq FROM entries WHERE id = ?)', forecaster);
}

export function readVariant(db: Reader, seq: number): VariantRow {
  return required(variantsWhere(db, 'v.seq = ?', seq)[0], `variant ${seq}`);
}

/** The first way in which a forecaster version forecast, if it has. */
export function firstVariantOf(db: Reader, forecaster: number): VariantRow | undefined {
  return variantsWhere(db, 'v.forecaster = ?', firstSpelling(db, forecaster))[0];
}

const MODE_WORDS: Record<ContextMode, string> = {
  both: 'prices and sources',
  market: 'prices only',
  sources: 'sources only',
  none: 'no context',
  reduced: 'reduced: lacking withheld text',
  'reduced-sources': 'sources only, reduced: lacking withheld text',
};

/** A variant's name, with whatever sets it apart from others of that name. */
export function labelOf(variant: VariantRow, all: VariantRow[]): string {
  const signed = variant.isMerged ? [signedBy(variant.signer)] : [];
  if (variant.arm) return `${variant.name} (${[`${variant.arm.study}: ${variant.arm.name}`, ...signed].join(', ')})`;
  const namesakes = all.filter(
    ({ name, arm, signer }) => name === variant.name && signer === variant.signer && arm === null,
  );
  const peers = namesakes.filter(({ type }) => type === variant.type);
  const varies = (field: keyof VariantRow): boolean => peers.some((peer) => peer[field] !== variant[field]);
  return withDetails(variant.name, [
    peers.length < namesakes.length && variant.type,
    varies('version') && `v${variant.version}`,
    varies('prompt') && variant.prompt !== null && `prompt ${variant.promptName} v${variant.promptVersion}`,
    variant.mode !== null && (variant.mode !== 'both' || varies('mode')) && MODE_WORDS[variant.mode],
    ...signed,
  ]);
}
