import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { abilitiesOf, type ModelSettings } from '../../../shared/model/forecaster.ts';
import { readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readSetting, type Setting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Model, type SavedOptions, savedOptions } from '../calls/model.ts';
import { keyStatus } from './keys.ts';
import { defaultOptions } from './presets.ts';

export function optionsSetting(name: string): Setting<SavedOptions | null> {
  return { name: `forecaster:${name}`, schema: savedOptions.nullable(), initial: null };
}

const OWN_MODELS = "FROM forecasters WHERE type = 'model' AND signer = ?";

export function findModel({ db, author }: Ledger, name: string): Model | undefined {
  const saved = readSetting(db, optionsSetting(name));
  const sql = `SELECT seq, version ${OWN_MODELS} AND name = ?
    ORDER BY seq IS (SELECT seq FROM entries WHERE id = ?) DESC, seq DESC LIMIT 1`;
  const row = db.get<{ seq: number; version: number }>(sql, author, name, saved?.current ?? null);
  if (!row) return undefined;
  const { id, body } = readEntry(db, row.seq, 'forecaster');
  const settings = required(body.settings, 'model settings');
  const options = saved ?? { ...defaultOptions(settings), retired: false, hasStoredKey: false };
  return { ...row, id, name, settings, options };
}

/** The entry of the latest version that has these very settings. */
export function versionWith({ db, author }: Ledger, name: string, settings: ModelSettings): string | undefined {
  return db
    .all<{ seq: number }>(`SELECT seq ${OWN_MODELS} AND name = ? ORDER BY seq DESC`, author, name)
    .map(({ seq }) => readEntry(db, seq, 'forecaster'))
    .find(({ body }) => canonicalJson(body.settings) === canonicalJson(settings))?.id;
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

/** For any job but a forecast. */
export function getPromptedModel(ledger: Ledger, name: string): Model {
  const model = getActiveModel(ledger, name);
  if (abilitiesOf(model.settings).takesPrompt) return model;
  throw new UserError(`"${name}" is an agent, which only forecasts events. Choose a model.`);
}

export function describeModel(deps: Dependencies, model: Model): ConfiguredForecaster {
  const { id, name, version, settings } = model;
  const { hasStoredKey: _, current: __, ...options } = model.options;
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
