import { baseUrl, OUTSIDE_SERVICES, type ServiceId, type ServiceSetting } from '../../../shared/contract/services.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../dependencies.ts';

function urlSetting(id: ServiceId): Setting<string | null> {
  return { name: `url.${id}`, schema: baseUrl.nullable(), initial: null };
}

export function describeService({ env, ledger }: Dependencies, id: ServiceId): ServiceSetting {
  const { name, defaultUrl } = OUTSIDE_SERVICES[id];
  const variable = `RECKONER_${id.toUpperCase()}_URL`;
  const about = { id, name, defaultUrl, variable };
  if (env[variable]) return { ...about, url: baseUrl.safeParse(env[variable]).data ?? null, from: 'environment' };
  const saved = readSetting(ledger.db, urlSetting(id));
  return { ...about, url: saved ?? defaultUrl, from: saved === null ? 'default' : 'setting' };
}

export async function setBaseUrl(deps: Dependencies, id: ServiceId, url: string | null): Promise<ServiceSetting> {
  await deps.ledger.write((tx) => writeSetting(tx, urlSetting(id), url));
  return describeService(deps, id);
}

/** Without a closing slash. A mistyped variable is an error, and never falls back to the real service. */
export function baseUrlOf(deps: Dependencies, id: ServiceId): string {
  const { url, name, from, variable } = describeService(deps, id);
  if (url !== null) return url.replace(/\/+$/, '');
  throw new UserError(
    from === 'environment'
      ? `${variable} must be an http or https address with no password or query string.`
      : `${name} has no address. Set one in Settings, or in ${variable}.`,
  );
}
