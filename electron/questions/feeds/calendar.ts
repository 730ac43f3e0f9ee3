import type { DateTime } from 'luxon';

export const NEW_YORK = 'America/New_York';

const MONDAY = 1;
const THURSDAY = 4;
const FRIDAY = 5;

/** Juneteenth, Independence Day and Christmas, which move to the nearest weekday. */
const FIXED = ['06-19', '07-04', '12-25'];

/** Month, weekday, and the first day of the week in which it falls. */
const FLOATING = {
  martinLutherKing: [1, MONDAY, 15],
  washington: [2, MONDAY, 15],
  memorial: [5, MONDAY, 25],
  labor: [9, MONDAY, 1],
  thanksgiving: [11, THURSDAY, 22],
} as const;

function fallsOn({ month, weekday, day }: DateTime, rule: readonly [number, number, number]): boolean {
  return month === rule[0] && weekday === rule[1] && day >= rule[2] && day < rule[2] + 7;
}

/** Easter is the Sunday after the Paschal full moon, which the Gregorian epact places. */
function isEaster(sunday: DateTime): boolean {
  const golden = sunday.year % 19;
  const century = Math.floor(sunday.year / 100);
  const days = (19 * golden + 15 + century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25)) % 30;
  const isPulledBack = days === 29 || (days === 28 && golden > 10);
  const sinceMoon = sunday.ordinal - sunday.set({ month: 3, day: 21 }).ordinal - (days - Number(isPulledBack));
  return sinceMoon >= 1 && sinceMoon <= 7;
}

function isHoliday(day: DateTime): boolean {
  const shifted = (days: number): string => day.plus({ days }).toFormat('MM-dd');
  const ownOrSunday = [shifted(0), ...(day.weekday === MONDAY ? [shifted(-1)] : [])];
  // New Year's Day on a Saturday closes nothing: the exchanges stay open on the year's last day.
  if (ownOrSunday.some((date) => date === '01-01' || FIXED.includes(date))) return true;
  if (day.weekday === FRIDAY && (FIXED.includes(shifted(1)) || isEaster(day.plus({ days: 2 })))) return true;
  return Object.values(FLOATING).some((rule) => fallsOn(day, rule));
}

/** By the New York Stock Exchange's standing rules. CME keeps the same holidays, though it trades for part of some. */
export function isTradingDay(day: DateTime): boolean {
  return day.weekday <= FRIDAY && !isHoliday(day);
}

/** A trading day on which stocks close at 13:00 in New York. */
export function isHalfDay(day: DateTime): boolean {
  return ['07-03', '12-24'].includes(day.toFormat('MM-dd')) || fallsOn(day.minus({ days: 1 }), FLOATING.thanksgiving);
}
