import type { ReactElement } from 'react';
import { DAY, HOUR, MINUTE, toMillis } from '../../shared/model/time.ts';

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatMoment(at: string | number | null): string {
  return at === null ? 'unknown time' : MOMENT.format(new Date(at));
}

/** Local, with UTC on hover. */
export function Time({ at, dayOnly = false }: { at: string | null; dayOnly?: boolean }): ReactElement {
  if (at === null) return <span className="muted">unknown</span>;
  return (
    <time className="nowrap" dateTime={at} title={`${at.slice(0, 19).replace('T', ' ')} UTC`}>
      {(dayOnly ? DATE : MOMENT).format(new Date(at))}
    </time>
  );
}

const RELATIVE = new Intl.RelativeTimeFormat('en');
const UNITS = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['day', DAY],
  ['hour', HOUR],
] as const;

/** "in 9 days", "26 hours ago": in the largest unit of which there are two. */
export function fromNow(at: string, now: number): string {
  const span = toMillis(at) - now;
  const [unit, length] = UNITS.find(([, one]) => Math.abs(span) >= 2 * one) ?? ['minute', MINUTE];
  if (Math.abs(span) < MINUTE) return span > 0 ? 'within a minute' : 'just now';
  return RELATIVE.format(Math.round(span / length), unit);
}
