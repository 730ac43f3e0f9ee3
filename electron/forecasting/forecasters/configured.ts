import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readSetting, type Setting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { keyStatus } from './keys.ts';
import { type Model, type SavedOptions, savedOptions } from './model.ts';
import { defaultOptions } from './presets.ts';

export function optionsSetting(name: string): Setting<SavedOptions | null> {
  return { name: `forecaster:${name}`, schema: savedOptions.nullable(), initial: null };
}

const OWN_MODELS = "FROM forecasters WHERE type = 'model' AND signer = ?";

export function findModel({ db, author }: Ledger, name: string): Model | undefined {
  const sql = `SELECT seq, version ${OWN_MODELS} AND name = ? ORDER BY seq DESC LIMIT 1`;
  const row = db.get<{ seq: number; version: number }>(sql, author, name);
  if (!row) return undefined;
  const { id, body } = readEntry(db, row.seq, 'forecaster');
  const settings = required(body.settings, 'model settings');
  const saved = readSetting(db, optionsSetting(name));
  const options = saved ?? { ...defaultOptions(settings), retired: false, hasStoredKey: false };
  return { ...row, id, name, settings, options };
}

function modelNames({ db, author }: Ledger): string[] {
  const sql = `SELECT name ${OWN_MODELS} GROUP BY name ORDER BY min(seq)`;
  return db.all<{ name: string }>(sql, author).map(({ name }) => name);
}

export function getModel(ledger: Ledger, name: string): Model {
  const model = findModel(ledger, name);
  if (model) return model;
  const names = modelNames(ledger);
  const hint = names.length > 0 ? `There are: ${names.join(', ')}.` : 'Add one first.';
  throw new UserError(`No model or agent is called "${name}". ${hint}`);
}

export function getActiveModel(ledger: Ledger, name: string): Model {
  const model = getModel(ledger, name);
  if (model.options.retired) throw new UserError(`"${name}" is retired. Save it again to ask it.`);
  return model;
}

export function describeModel(deps: Dependencies, model: Model): ConfiguredForecaster {
  const { id, name, version, settings } = model;
  const { hasStoredKey: _, ...options } = model.options;
  const counted = deps.ledger.db.get<{ forecasts: number }>(
    `SELECT count(*) AS forecasts FROM forecasts WHERE sample IS NULL
       AND variant IN (SELECT seq FROM variants WHERE forecaster IN (SELECT seq ${OWN_MODELS} AND name = ?))`,
    deps.ledger.author,
    name,
  );
  return { id, name, version, settings, ...options, key: keyStatus(deps, model), forecasts: counted?.forecasts ?? 0 };
}

export function listModels(deps: Dependencies): ConfiguredForecaster[] {
  return modelNames(deps.ledger).map((name) => describeModel(deps, getModel(deps.ledger, name)));
}
