import { DateTime } from 'luxon';
import { DAY, HOUR } from '../../../../shared/model/time.ts';

/** A result's date, and the latest moment that it may stand for. */
export interface Dated {
  at: number;
  latest: number;
}

/** How far behind UTC a clock can be. */
const WESTMOST = 12 * HOUR;
/** Earlier dates are a service's way of writing "unknown": year 1, or 1970. */
const FIRST_YEAR = 1980;

function parse(text: string): { time: DateTime; hasZone: boolean } {
  if (/^\d{4}-?\d\d-?\d\d(?:$|[T ])/.test(text)) {
    const iso = text.replace(' ', 'T').replace(' ', '');
    return { time: DateTime.fromISO(iso, { zone: 'utc', setZone: true }), hasZone: /T.*(?:Z|[+-][\d:]+)$/i.test(iso) };
  }
  // Feeds often name the wrong weekday, and write UTC where the standard has GMT.
  const mail = text.replace(/^[a-z]+,\s*/i, '').replace(/ (?:UTC|Z)$/, ' GMT');
  return { time: DateTime.fromRFC2822(mail, { setZone: true }), hasZone: true };
}

/** Reads ISO 8601 and RFC 2822. Anything else, such as "2 days ago", is no date. A time with no zone reads as UTC. */
export function readDate(text: string | null | undefined): Dated | null {
  if (!text) return null;
  const { time, hasZone } = parse(text.trim());
  if (!time.isValid || time.year < FIRST_YEAR) return null;
  const at = time.toMillis();
  // Services that know only the day write midnight.
  const isDayOnly = at === time.startOf('day').toMillis();
  return { at, latest: at + (isDayOnly ? DAY + WESTMOST : hasZone ? 0 : WESTMOST) };
}
