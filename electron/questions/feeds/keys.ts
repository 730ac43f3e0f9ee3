import type { FeedKey } from '../../../shared/contract/challenges.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf, describeService } from '../../platform/net/base-url.ts';

type Keyed = FeedKey['feed'];

/** The address is part of the name, so a stored key is never sent to another server. */
function keyName(feed: Keyed, url: string): string {
  return `feed ${JSON.stringify([feed, url])}`;
}

export function keyVariable(feed: Keyed): string {
  return `${feed.toUpperCase()}_API_KEY`;
}

export function feedKey({ keys, env }: Dependencies, feed: Keyed, url: string): string | undefined {
  return keys.get(keyName(feed, url)) ?? (env[keyVariable(feed)]?.trim() || undefined);
}

export function storeFeedKey(deps: Dependencies, feed: Keyed, key: string | null): void {
  const name = keyName(feed, baseUrlOf(deps, feed));
  if (key === null) deps.keys.delete(name);
  else deps.keys.set(name, key);
}

export function describeFeedKey(deps: Dependencies, feed: Keyed): FeedKey {
  const url = describeService(deps, feed).url === null ? '' : baseUrlOf(deps, feed);
  const place = deps.keys.get(keyName(feed, url)) === undefined ? 'environment' : deps.keys.storage;
  return { feed, variable: keyVariable(feed), source: feedKey(deps, feed, url) ? place : null };
}
