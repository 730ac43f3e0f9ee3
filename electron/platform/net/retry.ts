import { SECOND } from '../../../shared/model/time.ts';

/** The wait after a failure, which doubles with each earlier one in a row. */
export function backOff(earlierFailures: number, firstMs: number, longestMs: number): number {
  return Math.min(longestMs, firstMs * 2 ** earlierFailures);
}

/** The wait that `Retry-After` asks for, which is a number of seconds or a date. */
export function retryAfter(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after')?.trim() ?? '';
  const ms = /^[\d.]+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now;
  return Number.isFinite(ms) ? Math.max(0, Math.ceil(ms)) : undefined;
}
