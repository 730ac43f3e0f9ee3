import { FixedOffsetZone, type Zone } from 'luxon';
import type { DateOrder } from '../../../../shared/contract/imports.ts';
import { plainDigits } from '../../../../shared/presentation/typed-numbers.ts';

export interface Day {
  year: number;
  month: number;
  day: number;
}

export interface Clock {
  hour: number;
  minute: number;
  second: number;
  millisecond: number;
}

/** A date or time as a cell spells it, before a date order and a zone are applied. */
export interface Spelling {
  /** The day that it means under each order. The two are the same unless the day and month are both numbers ahead of the year. */
  days: Record<DateOrder, Day>;
  /** Null for a bare date. */
  clock: Clock | null;
  zone: Zone | null;
  /** Written with dots, as only day-first countries do. */
  isDotted: boolean;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** Only abbreviations with one meaning: CST, IST and BST each have several. */
const ZONE_HOURS = new Map(
  Object.entries({ z: 0, utc: 0, gmt: 0, est: -5, edt: -4, pst: -8, pdt: -7, cet: 1, cest: 2, jst: 9 }),
);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /^(.+?)(?:t|,? (?:at )?)(\d{1,2})(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)? ?([a-z]*) ?(?:([+-])(\d\d?):?(\d\d)?)?$/;
const COMPACT_TIME = /^(\d{8})t(\d\d)(\d\d)(\d\d)/;
const YEAR_FIRST = /^(\d{4})(?:[-/.]| ?年 ?)(\d\d?|[a-z]+)(?:[-/.]| ?月 ?)(\d\d?) ?日?$|^(\d{4})(\d\d)(\d\d)$/;
const DAY_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?:of )?([a-z]+)\.?,?[- /]?(\d{4}|\d\d)$/;
const NAME_DAY = /^([a-z]+)\.?[- ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[- ])(\d{4}|\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;

function dayOf(year = '', month = '', day = ''): Day {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  // POSIX's rule for a year of two digits.
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  return { year: century + Number(year), month: named || Number(month), day: Number(day) };
}

function spellDate(text: string): Pick<Spelling, 'days' | 'isDotted'> | null {
  const plain = (day: Day): Pick<Spelling, 'days' | 'isDotted'> => ({ days: { dmy: day, mdy: day }, isDotted: false });
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return plain(dayOf(...yearFirst.slice(1).filter(Boolean)));
  const dayName = DAY_NAME.exec(text);
  if (dayName) return plain(dayOf(dayName[3], dayName[2], dayName[1]));
  const nameDay = NAME_DAY.exec(text);
  if (nameDay) return plain(dayOf(nameDay[3], nameDay[1], nameDay[2]));
  const [, first, mark, second, year] = YEAR_LAST.exec(text) ?? [];
  // 26-03-04 may as well start with its year.
  if (!year || (mark === '-' && year.length === 2)) return null;
  return { days: { dmy: dayOf(year, second, first), mdy: dayOf(year, first, second) }, isDotted: mark === '.' };
}

function spellTime(match: RegExpExecArray): Pick<Spelling, 'clock' | 'zone'> | null {
  const [, , hours, minutes = '0', seconds = '0', fraction = '', half, name = '', sign, zoneHours, zoneMinutes = '0'] =
    match;
  if (half && (Number(hours) < 1 || Number(hours) > 12)) return null;
  const clock = {
    hour: half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours),
    minute: Number(minutes),
    second: Number(seconds),
    millisecond: Number(fraction.padEnd(3, '0').slice(0, 3)),
  };
  const named = ZONE_HOURS.get(name);
  if (name !== '' && (named === undefined || (sign && named !== 0))) return null;
  if (!sign) return { clock, zone: named === undefined ? null : FixedOffsetZone.instance(named * 60) };
  if (Number(zoneHours) > 14 || Number(zoneMinutes) > 59) return null;
  return { clock, zone: FixedOffsetZone.instance(Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes))) };
}

/** Takes a cell apart. Whether its numbers make a real date is for the calendar to say. */
export function spell(cell: string): Spelling | null {
  if (cell.length > 80) return null;
  const text = plainDigits(cell)
    .toLowerCase()
    .replace(/日(?=\d)/, '日 ')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(WEEKDAY, '')
    .replace(COMPACT_TIME, '$1t$2:$3:$4');
  const match = TIME.exec(text);
  const date = spellDate(match?.[1] ?? text);
  const time = match ? spellTime(match) : { clock: null, zone: null };
  return date && time && { ...date, ...time };
}
