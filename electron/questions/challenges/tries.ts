import type { ChallengeDetail } from '../../../shared/contract/challenges.ts';
import type { Gap } from '../../../shared/feeds/feed.ts';
import { feedOf } from '../../../shared/feeds/index.ts';
import { required } from '../../../shared/model/errors.ts';
import { sourcesOf } from '../../../shared/model/resolver.ts';
import { HOUR, MINUTE, toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { backOff } from '../../platform/net/retry.ts';
import { type Challenge, retryEnd } from './store.ts';

const FIRST_RETRY = 5 * MINUTE;
const LONGEST_RETRY = HOUR;
/** The app may have been closed through the window, and a passing error must not change the source that settles. */
const ERRORS_BEFORE_FALLBACK = HOUR;

/** What one source of a due challenge has said so far. */
interface Tried {
  source: number;
  /** Since when every try has met an error or no connection. */
  failingSince: number | null;
  /** Since when every try has met an error that the source itself sent. */
  faultySince: number | null;
  lastAt: number;
  tries: number;
  problem: string;
}

function triesOf(db: Reader, { seq }: Challenge): Tried[] {
  const sql = `SELECT source, failing_since AS failingSince, faulty_since AS faultySince, last_at AS lastAt, tries, problem
    FROM settlement_tries WHERE challenge = ? ORDER BY source`;
  return db.all<Tried>(sql, seq);
}

function hasLasted(since: number | null | undefined, at: number, span: number): boolean {
  return Math.max(0, at - (since ?? at)) >= span;
}

function windowOf({ terms }: Challenge): number {
  return retryEnd(terms) - toMillis(terms.settlesAt);
}

export function isError({ gap }: Gap): boolean {
  return gap === 'fault' || gap === 'unreachable';
}

/** Whether a source that fails now has failed for long enough that the next one is asked. */
export function givesWay(db: Reader, challenge: Challenge, source: number, at: number): boolean {
  const since = triesOf(db, challenge)[source]?.failingSince;
  return hasLasted(since, at, Math.min(ERRORS_BEFORE_FALLBACK, windowOf(challenge)));
}

/**
 * A source's word that it has no value is final once the window has passed. Its own errors must have lasted as long as
 * the window, since the app may have been closed through it. Time spent offline never counts.
 */
export function areFinal(db: Reader, challenge: Challenge, gaps: Gap[], at: number): boolean {
  const tried = triesOf(db, challenge);
  const isFinal = ({ gap }: Gap, source: number): boolean =>
    gap === 'absent' || (gap === 'fault' && hasLasted(tried[source]?.faultySince, at, windowOf(challenge)));
  return at >= retryEnd(challenge.terms) && gaps.every(isFinal);
}

/** `gaps` are those of the sources that were asked, in the rule's order. */
export function noteTry(tx: Transaction, challenge: Challenge, gaps: Gap[], at: number): void {
  const tried = triesOf(tx, challenge);
  for (const [source, gap] of gaps.entries()) {
    const before = tried[source];
    tx.run(
      'INSERT OR REPLACE INTO settlement_tries VALUES (?, ?, ?, ?, ?, ?, ?)',
      challenge.seq,
      source,
      isError(gap) ? Math.min(at, before?.failingSince ?? at) : null,
      gap.gap === 'fault' ? Math.min(at, before?.faultySince ?? at) : null,
      at,
      (before?.tries ?? 0) + 1,
      gap.problem,
    );
  }
}

/** The sources that the latest try asked. Every try begins with the rule's own. */
function latestTry(db: Reader, challenge: Challenge): Tried[] {
  const tried = triesOf(db, challenge);
  return tried.filter(({ lastAt }) => lastAt === tried[0]?.lastAt);
}

export function isTimeToTry(db: Reader, challenge: Challenge, now: number): boolean {
  const asked = latestTry(db, challenge);
  const [own] = asked;
  if (!own || now < own.lastAt) return true;
  const sources = sourcesOf(challenge.terms);
  const slowest = Math.max(...asked.map(({ source }) => feedOf(required(sources[source], 'source'))?.retryMs ?? 0));
  const wait = slowest || backOff(own.tries - 1, FIRST_RETRY, LONGEST_RETRY);
  const end = retryEnd(challenge.terms);
  return now >= own.lastAt + wait || (own.lastAt < end && now >= end);
}

export function waitingFor(db: Reader, challenge: Challenge): ChallengeDetail['waiting'] {
  const asked = latestTry(db, challenge);
  const [own] = asked;
  if (!own) return null;
  return { problem: asked.map(({ problem }) => problem).join(' '), tries: own.tries, lastTryAt: toInstant(own.lastAt) };
}
