export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Entries and the API spell a time as an ISO 8601 instant in UTC; arithmetic and SQL use epoch milliseconds. */
export function toInstant(millis: number): string;
export function toInstant(millis: number | null): string | null;
export function toInstant(millis: number | null): string | null {
  return millis === null ? null : new Date(millis).toISOString();
}

export function toMillis(instant: string): number;
export function toMillis(instant: string | null | undefined): number | null;
export function toMillis(instant: string | null | undefined): number | null {
  return instant === null || instant === undefined ? null : Date.parse(instant);
}

/** The first of the times that are known, or null if none is. */
export function earliest(...times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length === 0 ? null : Math.min(...known);
}

/** In UTC. */
export function dayOf(time: number): string {
  return toInstant(time).slice(0, 10);
}
