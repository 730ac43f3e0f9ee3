import type { ConfiguredForecaster } from '../../../shared/contract/forecasters.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { ModelSetup } from './model.ts';
import { presetAt } from './presets.ts';

/** The address is part of the name, so a stored key is never found for another server. */
export function keyName({ ledger }: Dependencies, { name, settings }: ModelSetup): string {
  return `forecaster ${JSON.stringify([ledger.author, name, settings.baseUrl])}`;
}

function storedKey(deps: Dependencies, setup: ModelSetup): string | undefined {
  return setup.options.hasStoredKey ? deps.keys.get(keyName(deps, setup)) : undefined;
}

export function findKey(deps: Dependencies, setup: ModelSetup): string | undefined {
  const { keyEnv } = setup.options;
  return storedKey(deps, setup) ?? ((keyEnv && deps.env[keyEnv]?.trim()) || undefined);
}

export function keyStatus(deps: Dependencies, setup: ModelSetup): ConfiguredForecaster['key'] {
  const { keyEnv, hasStoredKey } = setup.options;
  const present = findKey(deps, setup) !== undefined;
  const required = hasStoredKey || keyEnv !== null || presetAt(setup.settings)?.needsKey === true;
  if (storedKey(deps, setup) !== undefined) return { source: deps.keys.storage, variable: null, present, required };
  return { source: keyEnv === null ? 'none' : 'environment', variable: keyEnv, present, required };
}

/** Why this process cannot ask the forecaster, or null if it can. */
export function missingKey(deps: Dependencies, setup: ModelSetup): string | null {
  const { present, required, variable } = keyStatus(deps, setup);
  if (present || !required) return null;
  const remedy = variable ? `Set ${variable}` : 'Name its environment variable';
  return `"${setup.name}" has no key. ${remedy}, or enter the key in Settings.`;
}
