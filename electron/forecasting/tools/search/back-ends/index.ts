import type { BackEndId, BackEndView } from '../../../../../shared/contract/research.ts';
import { OUTSIDE_SERVICES } from '../../../../../shared/contract/services.ts';
import { UserError } from '../../../../../shared/model/errors.ts';
import type { Dependencies } from '../../../../platform/dependencies.ts';
import { findKey, type FoundKey, keyName, storeKey } from '../../../../platform/keys/keys.ts';
import { describeService } from '../../../../platform/net/base-url.ts';
import { readResearchSettings } from '../settings.ts';
import type { Search } from './back-end.ts';
import { searchBrave } from './brave.ts';
import { searchExa } from './exa.ts';
import { searchGdelt } from './gdelt.ts';
import { searchSearxng } from './searxng.ts';
import { searchTavily } from './tavily.ts';

/** Every back end but the feeds, which take no query. */
export type EngineId = Exclude<BackEndId, 'feeds'>;

export const ENGINES: Record<EngineId, { search: Search; keyVariable: string | null }> = {
  gdelt: { search: searchGdelt, keyVariable: null },
  tavily: { search: searchTavily, keyVariable: 'TAVILY_API_KEY' },
  brave: { search: searchBrave, keyVariable: 'BRAVE_API_KEY' },
  exa: { search: searchExa, keyVariable: 'EXA_API_KEY' },
  searxng: { search: searchSearxng, keyVariable: null },
};

function nameOfKey(deps: Dependencies, id: EngineId): string {
  return keyName('search', [id], describeService(deps, id).url);
}

export function searchKey(deps: Dependencies, id: EngineId): FoundKey | undefined {
  const variable = ENGINES[id].keyVariable;
  return variable === null ? undefined : findKey(deps, { name: nameOfKey(deps, id), variable });
}

/** A service that takes a key may bill for it. */
export function mayCharge(id: BackEndId): id is EngineId {
  return id !== 'feeds' && ENGINES[id].keyVariable !== null;
}

export function storeSearchKey(deps: Dependencies, id: BackEndId, key: string | null): void {
  if (!mayCharge(id)) throw new UserError(`The back end "${id}" takes no key.`);
  storeKey(deps, nameOfKey(deps, id), key);
}

export function describeBackEnd(deps: Dependencies, id: BackEndId): BackEndView {
  if (id === 'feeds') {
    const hasFeeds = readResearchSettings(deps.ledger.db).feeds.length > 0;
    return { id, name: 'Your feeds', key: null, lacks: hasFeeds ? null : 'No feed has been added.' };
  }
  const { name } = OUTSIDE_SERVICES[id];
  const { url, from, variable: urlVariable } = describeService(deps, id);
  const lacks =
    url === null && from === 'default' ? `${name} has no address. Set one in Settings, or in ${urlVariable}.` : null;
  const variable = ENGINES[id].keyVariable;
  if (variable === null) return { id, name, key: null, lacks };
  const source = searchKey(deps, id)?.source ?? null;
  const noKey = `${name} has no key. Enter one in Settings, or set ${variable}.`;
  return { id, name, key: { variable, source }, lacks: source ? lacks : noKey };
}
