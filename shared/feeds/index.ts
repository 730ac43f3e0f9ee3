import type { OnlineFeed } from '../model/resolver.ts';
import { bls } from './bls.ts';
import { coinbase } from './coinbase.ts';
import type { FeedDefinition } from './feed.ts';
import { fred } from './fred.ts';
import { yahoo } from './yahoo.ts';

/** The one list of feeds, by the `kind` that a resolver names. Settings, forms, wording and settlement follow it. */
export const FEEDS: Record<OnlineFeed['kind'], FeedDefinition> = { coinbase, yahoo, fred, bls };

/** Undefined for a file or a person. */
export function feedOf({ kind }: { kind: string }): FeedDefinition | undefined {
  return Object.hasOwn(FEEDS, kind) ? FEEDS[kind as OnlineFeed['kind']] : undefined;
}
