import type { FeedKey } from '../../../shared/contract/challenges.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { FoundKey } from '../../platform/keys/keys.ts';
import { findKey, keyName, storeKey } from '../../platform/keys/keys.ts';
import { baseUrlOf, describeService } from '../../platform/net/base-url.ts';

type Keyed = FeedKey['feed'];

export function keyVariable(feed: Keyed): string {
  return `${feed.toUpperCase()}_API_KEY`;
}

export function feedKey(deps: Dependencies, feed: Keyed, url: string): FoundKey | undefined {
  return findKey(deps, { name: keyName('feed', [feed], url), variable: keyVariable(feed) });
}

export function storeFeedKey(deps: Dependencies, feed: Keyed, key: string | null): void {
  storeKey(deps, keyName('feed', [feed], baseUrlOf(deps, feed)), key);
}

export function describeFeedKey(deps: Dependencies, feed: Keyed): FeedKey {
  const url = describeService(deps, feed).url === null ? '' : baseUrlOf(deps, feed);
  return { feed, variable: keyVariable(feed), source: feedKey(deps, feed, url)?.source ?? null };
}
