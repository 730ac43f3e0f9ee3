import { DateTime } from 'luxon';
import { getHolidays } from 'nyse-holidays';
import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import type { Rule } from '../../../shared/shapes/index.ts';

const NEW_YORK = 'America/New_York';
const FRIDAY = 5;

/** By the New York Stock Exchange's standing rules. CME keeps the same holidays, though it trades for part of some. */
export function isTradingDay(day: DateTime): boolean {
  return day.weekday <= FRIDAY && !getHolidays(day.year).some(({ dateString }) => dateString === dayOf(day));
}

/** A trading day on which stocks close at 13:00 in New York. */
export function isHalfDay(day: DateTime): boolean {
  const followsThanksgiving = day.month === 11 && day.weekday === FRIDAY && day.day >= 23 && day.day <= 29;
  return followsThanksgiving || ['07-03', '12-24'].includes(day.toFormat('MM-dd'));
}

/** A challenge that would close sooner than this is passed over for the next. */
const LEAST_NOTICE = HOUR;
/** Time for a feed to finish a day's bar. */
const GRACE = { minutes: 15 };

interface Asked {
  now: number;
  hasFredKey: boolean;
  /** The day of a release, from the agency's calendar. */
  releaseDay?: string;
}

interface Template {
  id: string;
  name: string;
  takesReleaseDay: boolean;
  next(asked: Asked): ChallengeDraft;
}

const dayOf = (time: DateTime): string => time.toFormat('yyyy-MM-dd');
const instantOf = (time: DateTime): string => toInstant(time.toMillis());

type CloseTerms = Pick<ChallengeDraft, 'title' | 'period' | 'rule' | 'settlesAt'>;

function closeQuestion(name: string, bandPercent: string, day: DateTime, before: DateTime): CloseTerms {
  return {
    title: `${name}: up, flat or down on ${day.toFormat('d MMM yyyy', { locale: 'en-US' })}?`,
    period: dayOf(day),
    rule: { shape: 'direction', reference: { period: dayOf(before) }, bandPercent, boundary: 'neutral' },
    settlesAt: instantOf(day.plus({ days: 1 }).plus(GRACE)),
  };
}

/** Submissions close as the UTC day begins, so that nobody has seen a part of the move. */
function coin(id: string, name: string, series: string, bandPercent: string): Template {
  const next = ({ now }: Asked): ChallengeDraft => {
    const before = DateTime.fromMillis(now + LEAST_NOTICE, { zone: 'utc' }).startOf('day');
    const day = before.plus({ days: 1 });
    return {
      ...closeQuestion(name, bandPercent, day, before),
      deadline: instantOf(day),
      source: { kind: 'coinbase', series },
      fallbacks: [{ kind: 'yahoo', series }],
      retryHours: 24,
    };
  };
  return { id, name, takesReleaseDay: false, next };
}

function tradingDayAfter(day: DateTime): DateTime {
  const next = day.plus({ days: 1 });
  return isTradingDay(next) ? next : tradingDayAfter(next);
}

/** Submissions close with the stock market on the trading day before, ahead of the evening's futures session. */
function listed(id: string, name: string, series: string, bandPercent: string): Template {
  const closeOf = (day: DateTime): DateTime => day.set({ hour: isHalfDay(day) ? 13 : 16 });
  const next = ({ now }: Asked): ChallengeDraft => {
    const earliest = DateTime.fromMillis(now + LEAST_NOTICE, { zone: NEW_YORK });
    const today = earliest.startOf('day');
    const before = isTradingDay(today) && closeOf(today) > earliest ? today : tradingDayAfter(today);
    return {
      ...closeQuestion(name, bandPercent, tradingDayAfter(before), before),
      details: series.endsWith('=F')
        ? "Yahoo's continuous series is used as it stands. It rolls between contracts, and its close need not be the exchange's settlement price."
        : undefined,
      deadline: instantOf(closeOf(before)),
      source: { kind: 'yahoo', series },
      // Long enough for the next session to confirm a bar after a long weekend.
      retryHours: 120,
    };
  };
  return { id, name, takesReleaseDay: false, next };
}

/**
 * A release day follows no rule that holds through holidays and shutdowns. Without one, submissions close as the month
 * ends, which is before any release, and the feed is tried until the figure is out.
 */
function jobsReport(id: string, name: string, rule: Rule, fred: string, bls: string, change?: true): Template {
  const next = ({ now, hasFredKey, releaseDay }: Asked): ChallengeDraft => {
    const monthEnd = DateTime.fromMillis(now + LEAST_NOTICE, { zone: NEW_YORK })
      .startOf('month')
      .plus({ months: 1 });
    const day = releaseDay ? DateTime.fromISO(releaseDay, { zone: NEW_YORK }) : monthEnd;
    const month = day.startOf('month').minus({ months: 1 });
    const release = day.set({ hour: 8, minute: 30 });
    const feeds = [
      { kind: 'fred', series: fred, change },
      { kind: 'bls', series: bls, change },
    ] as const;
    return {
      title: `${name} for ${month.toFormat('MMMM yyyy', { locale: 'en-US' })}, as first released`,
      period: dayOf(month),
      rule,
      deadline: instantOf(releaseDay ? release : monthEnd),
      settlesAt: instantOf(release.plus(GRACE)),
      source: feeds[hasFredKey ? 0 : 1],
      fallbacks: [feeds[hasFredKey ? 1 : 0]],
      // Either window ends before the next month's figure replaces this one at BLS.
      retryHours: (releaseDay ? 7 : 21) * 24,
    };
  };
  return { id, name, takesReleaseDay: true, next };
}

const RATE: Rule = { shape: 'number', unit: 'percent', scale: 0.1 };
const JOBS: Rule = { shape: 'number', unit: 'thousands of jobs', scale: 50 };

export const TEMPLATES: Template[] = [
  coin('btc', 'Bitcoin', 'BTC-USD', '0.5'),
  coin('eth', 'Ether', 'ETH-USD', '0.75'),
  listed('gold', 'Gold', 'GC=F', '0.3'),
  listed('silver', 'Silver', 'SI=F', '0.5'),
  listed('copper', 'Copper', 'HG=F', '0.4'),
  listed('crude', 'WTI crude', 'CL=F', '0.5'),
  listed('natural-gas', 'Natural gas', 'NG=F', '1'),
  listed('soybeans', 'Soybeans', 'ZS=F', '0.3'),
  listed('ten-year', 'Ten-year note futures', 'ZN=F', '0.1'),
  listed('dollar', 'Dollar index', 'DX-Y.NYB', '0.1'),
  listed('sp500', 'S&P 500', '^GSPC', '0.25'),
  jobsReport('unemployment', 'US unemployment rate', RATE, 'UNRATE', 'LNS14000000'),
  jobsReport('payrolls', 'Change in US non-farm payrolls', JOBS, 'PAYEMS', 'CES0000000001', true),
];

export function getTemplate(id: string): Template {
  const template = TEMPLATES.find((one) => one.id === id);
  if (template) return template;
  throw new UserError(`There is no template "${id}". There are: ${TEMPLATES.map((one) => one.id).join(', ')}.`);
}
