import { networkOf } from './reach.ts';

export const STRANGER_LIMIT = { requests: 300, seconds: 10 } as const;
const MOST_ADDRESSES = 10_000;

/** Counts a request that has no valid token, and says whether its address is over the limit. */
export function strangerCounter(
  now: () => number = () => performance.now(),
): (address: string, weight?: number) => boolean {
  const counts = new Map<string, number>();
  let since = now();
  return (address, weight = 1) => {
    if (now() - since >= STRANGER_LIMIT.seconds * 1000) {
      counts.clear();
      since = now();
    }
    const network = networkOf(address);
    // Past what is kept, newcomers share one allowance.
    const key = counts.has(network) || counts.size < MOST_ADDRESSES ? network : '';
    const count = (counts.get(key) ?? 0) + weight;
    counts.set(key, count);
    return count > STRANGER_LIMIT.requests;
  };
}
