import type { z } from 'zod';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import type { OnlineFeed } from '../../../shared/model/resolver.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type RequestOptions, requestUrl } from '../../platform/net/request.ts';

const LONGEST_RESPONSE = 16 * 1024 * 1024;

/**
 * Why a feed gave no value. `absent`: it answered, and has none. `fault`: its answer was an error or in doubt.
 * `unreachable`: no answer came, which may be this machine's fault. `early`: the bar's day is not over.
 * `known`: the value was public before the deadline.
 */
export interface Gap {
  gap: 'absent' | 'fault' | 'unreachable' | 'early' | 'known';
  problem: string;
}

/** `publicBy` is a time by which the value was surely out, where the feed tells. */
export type Observation = { value: string; publicBy?: number } | Gap;

/** One response, from which both a value and its reference are read. */
export interface Page {
  raw: string;
  /** Those that it has a row for. */
  periods: string[];
  /** A feed that keeps vintages reads `period` as it stood when `release`, by default itself, first came out. */
  observe(period: string, release?: string): Observation;
  /** The value as it now stands, from a feed that overwrites the first releases which `observe` insists on. */
  revised?(period: string): Observation;
}

export interface FeedCall {
  deps: Dependencies;
  /** The first and last periods that are wanted. */
  from: string;
  to: string;
  signal?: AbortSignal;
}

export async function fetchFeed<T>(
  { deps, signal }: FeedCall,
  feed: OnlineFeed,
  path: string,
  schema: z.ZodType<T>,
  options: RequestOptions,
): Promise<{ raw: string; data: T }> {
  const service = OUTSIDE_SERVICES[feed.kind];
  const request = { ...options, signal, attempts: 2, maxBytes: LONGEST_RESPONSE };
  const raw = (await requestUrl(deps, service, feed.url + path, request)).bytes.toString();
  try {
    return { raw, data: schema.parse(JSON.parse(raw)) };
  } catch {
    throw new ServiceError('unreadable', `${service.name} answered in a form that Reckoner does not know.`);
  }
}
