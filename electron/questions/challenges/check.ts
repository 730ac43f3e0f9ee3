import { UserError } from '../../../shared/model/errors.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { DAY, toInstant, toMillis } from '../../../shared/model/time.ts';
import type { ChallengeTerms } from '../../../shared/shapes/challenge.ts';
import { needsValue, referencePeriodOf, shapeOf } from '../../../shared/shapes/index.ts';
import { FURTHEST_REFERENCE_DAYS } from '../feeds/coinbase.ts';

function insist(condition: unknown, message: string): asserts condition {
  if (!condition) throw new UserError(message);
}

function checkFeed(feed: Feed, period: string, terms: ChallengeTerms): void {
  if (feed.kind === 'csv' || feed.kind === 'fred') return;
  const from = referencePeriodOf(terms.rule);
  if (feed.kind === 'bls') {
    insist(!from, 'BLS keeps no first release of an earlier month. State the reference value, or use FRED.');
    insist(period.endsWith('-01'), 'A BLS period is the first day of a month.');
    return;
  }
  insist(!feed.change, 'A change is read from FRED or BLS. For prices, publish a direction.');
  const dayEnd = toMillis(period) + DAY;
  insist(toMillis(terms.deadline) < dayEnd, `The close of ${period} would be known before the deadline.`);
  if (feed.kind !== 'coinbase') return;
  insist(
    toMillis(terms.settlesAt) >= dayEnd,
    `The bar of ${period} is not finished until ${toInstant(dayEnd)}. Settle no earlier.`,
  );
  insist(
    toMillis(period) - toMillis(from ?? period) <= FURTHEST_REFERENCE_DAYS * DAY,
    `Coinbase cannot give a reference from over ${FURTHEST_REFERENCE_DAYS} days earlier. State the reference value.`,
  );
}

/** Refuses a rule that could not be settled as it stands, since it can never be amended. */
export function checkTerms(terms: ChallengeTerms, now: number): void {
  const { source, fallbacks, period, rule } = terms;
  insist(toMillis(terms.deadline) > now, 'The deadline has already passed.');
  insist(toMillis(terms.settlesAt) >= toMillis(terms.deadline), 'A challenge cannot settle before its deadline.');
  const fault = shapeOf(rule).faultInRule?.(rule, period);
  if (fault) throw new UserError(fault);
  if (source.kind === 'manual') {
    insist(source.name.trim(), 'Name the source that a person will settle it from.');
    insist(fallbacks.length === 0, 'A challenge that a person settles has no fallback feeds.');
    return;
  }
  insist(period, 'Name the day or month that the feed is read for.');
  insist(
    needsValue(rule),
    `A feed gives a number, so this challenge needs ${rule.shape === 'binary' ? 'a threshold' : 'cuts'}.`,
  );
  const online = [source, ...fallbacks].filter((feed) => feed.kind !== 'csv');
  insist(
    new Set(online.map(({ change }) => change)).size <= 1,
    'A source and its fallbacks must all give a level, or all a change.',
  );
  for (const feed of [source, ...fallbacks]) checkFeed(feed, period, terms);
}
