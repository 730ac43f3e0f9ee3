import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { getTemplate, isHalfDay, isTradingDay } from '../../electron/questions/challenges/templates.ts';

const next = (id: string, now: string, releaseDay?: string) =>
  getTemplate(id).next({ now: Date.parse(now), hasFredKey: true, releaseDay });

// From NYSE Group's holiday and early closings calendar of 23 December 2025.
test.each([
  [2026, '01-01 01-19 02-16 04-03 05-25 06-19 07-03 09-07 11-26 12-25', '11-27 12-24'],
  [2027, '01-01 01-18 02-15 03-26 05-31 06-18 07-05 09-06 11-25 12-24', '11-26'],
  [2028, '01-17 02-21 04-14 05-29 06-19 07-04 09-04 11-23 12-25', '07-03 11-24'],
])('the weekdays of %s with no trading are %s, and the half days %s', (year, holidays, halfDays) => {
  const days = Array.from({ length: DateTime.utc(year).daysInYear }, (_, index) =>
    DateTime.utc(year).plus({ days: index }),
  );
  const spell = (some: DateTime[]) => some.map((day) => day.toFormat('MM-dd')).join(' ');
  expect(spell(days.filter((day) => day.weekday <= 5 && !isTradingDay(day)))).toBe(holidays);
  expect(spell(days.filter(isTradingDay).filter(isHalfDay))).toBe(halfDays);
});

test.each(['2038-04-23', '2049-04-16', '2076-04-17'])(
  'Good Friday is %s, where the moon makes an exception',
  (date) => {
    expect([-7, 0, 7].map((days) => isTradingDay(DateTime.fromISO(date).plus({ days })))).toEqual([true, false, true]);
  },
);

test.each([
  [
    'a UTC day, weekends too',
    'btc',
    '2026-03-07T12:00Z',
    '2026-03-07',
    '2026-03-08',
    '2026-03-08T00:00',
    '2026-03-09T00:15',
  ],
  ['an hour of notice', 'eth', '2026-03-07T23:30Z', '2026-03-08', '2026-03-09', '2026-03-09T00:00', '2026-03-10T00:15'],
  [
    'clocks going forward',
    'gold',
    '2026-03-06T12:00Z',
    '2026-03-06',
    '2026-03-09',
    '2026-03-06T21:00',
    '2026-03-10T04:15',
  ],
  [
    'clocks going back',
    'crude',
    '2026-10-30T12:00Z',
    '2026-10-30',
    '2026-11-02',
    '2026-10-30T20:00',
    '2026-11-03T05:15',
  ],
  ['Good Friday', 'soybeans', '2026-04-02T12:00Z', '2026-04-02', '2026-04-06', '2026-04-02T20:00', '2026-04-07T04:15'],
  [
    'Thanksgiving and its half day',
    'sp500',
    '2026-11-26T02:00Z',
    '2026-11-27',
    '2026-11-30',
    '2026-11-27T18:00',
    '2026-12-01T05:15',
  ],
  [
    'Christmas Eve',
    'ten-year',
    '2026-12-24T12:00Z',
    '2026-12-24',
    '2026-12-28',
    '2026-12-24T18:00',
    '2026-12-29T05:15',
  ],
])('a template allows for %s', (_, id, now, reference, period, deadline, settlesAt) => {
  expect(next(id, now)).toMatchObject({
    period,
    rule: { reference: { period: reference } },
    deadline: `${deadline}:00.000Z`,
    settlesAt: `${settlesAt}:00.000Z`,
  });
});

test('a jobs report closes with its month, unless its release day is given', () => {
  expect(next('payrolls', '2027-01-01T02:00Z')).toMatchObject({
    period: '2026-12-01',
    deadline: '2027-01-01T05:00:00.000Z',
  });
  expect(next('payrolls', '2026-06-20T00:00Z', '2026-07-02')).toMatchObject({
    period: '2026-06-01',
    deadline: '2026-07-02T12:30:00.000Z',
  });
});
