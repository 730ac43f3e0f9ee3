import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { abilitiesOf, type ModelSettings } from '../../../shared/model/forecaster.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readCutoff } from '../../ledger/queries/cutoffs.ts';
import { readSetting, type Setting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Model, type SavedOptions, savedOptions } from '../calls/model.ts';
import { keyStatus } from './keys.ts';
import { defaultOptions } from './presets.ts';

export function optionsSetting(name: string): Setting<SavedOptions | null> {
  return { name: `forecaster:${name}`, schema: savedOptions.nullable(), initial: null };
}

const OWN_MODELS = "FROM forecasters WHERE type = 'model' AND signer = ?";

export type Version = Omit<Model, 'options'>;

/** The versions of this name, oldest first, each with its cutoff as last corrected. */
export function versionsOf({ db, author }: Ledger, name: string): Version[] {
  const sql = `SELECT seq, version ${OWN_MODELS} AND name = ? ORDER BY seq`;
  return db.all<{ seq: number; version: number }>(sql, author, name).map((row) => {
    const { id, body } = readEntry(db, row.seq, 'forecaster');
    const { cutoff: _, ...settings } = required(body.settings, 'model settings');
    const cutoff = readCutoff(db, row.seq).current;
    return { ...row, id, name, settings: cutoff === null ? settings : { ...settings, cutoff } };
  });
}

export function findModel(ledger: Ledger, name: string): Model | undefined {
  const saved = readSetting(ledger.db, optionsSetting(name));
  const versions = versionsOf(ledger, name);
  const version = versions.find(({ id }) => id === saved?.current) ?? versions.at(-1);
  if (!version) return undefined;
  const options = saved ?? { ...defaultOptions(version.settings), retired: false, hasStoredKey: false };
  return { ...version, options, used: modelUsedBy(ledger, version.settings) };
}

/** The current version of the model that an outside agent uses. */
export function modelUsedBy(ledger: Ledger, { uses }: ModelSettings): Model | undefined {
  if (uses === undefined) return undefined;
  const sql = `SELECT name ${OWN_MODELS} AND seq = (SELECT seq FROM entries WHERE id = ?)`;
  const found = ledger.db.get<{ name: string }>(sql, ledger.author, uses);
  if (!found) throw new UserError('The model to use is none of this workspace’s own.');
  // Its name may since have gone to an agent, which could lead back here.
  const { current } = readSetting(ledger.db, optionsSetting(found.name)) ?? {};
  const versions = versionsOf(ledger, found.name);
  const { settings } = required(versions.find(({ id }) => id === current) ?? versions.at(-1), 'version');
  return abilitiesOf(settings).takesPrompt ? findModel(ledger, found.name) : undefined;
}

export function countForecasts(db: Reader, version: Version): number {
  const sql = `SELECT count(*) FROM forecasts
    WHERE sample IS NULL AND variant IN (SELECT seq FROM variants WHERE forecaster = ?)`;
  return db.column(sql, version.seq)[0] ?? 0;
}

function modelNames({ db, author }: Ledger): string[] {
  const sql = `SELECT name ${OWN_MODELS} GROUP BY name ORDER BY min(seq)`;
  return db.all<{ name: string }>(sql, author).map(({ name }) => name);
}

export function getModel(ledger: Ledger, name: string): Model {
  const model = findModel(ledger, name);
  if (model) return model;
  if (ledger.db.get("SELECT 1 FROM forecasters WHERE name = ? AND type = 'simulated'", name))
    throw new UserError(`"${name}" is simulated, and cannot be asked. Choose a model of your own.`);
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
  const forecasts = sumOf(versionsOf(deps.ledger, name).map((one) => countForecasts(deps.ledger.db, one)));
  const earlierCutoffs = readCutoff(deps.ledger.db, model.seq).earlier;
  const uses = model.used && { id: model.used.id, name: model.used.name, cutoff: model.used.settings.cutoff ?? null };
  return { id, name, version, settings, ...options, uses, key: keyStatus(deps, model), forecasts, earlierCutoffs };
}

export function listModels(deps: Dependencies): ConfiguredForecaster[] {
  return modelNames(deps.ledger).map((name) => describeModel(deps, getModel(deps.ledger, name)));
}
