import { required, UserError } from '../../shared/errors.ts';
import type { Feed } from '../../shared/model/challenge.ts';
import type { Settlement } from '../../shared/model/settlement.ts';
import { HOUR, MINUTE, toMillis } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import { readEntry } from '../ledger/entries.ts';
import type { Transaction } from '../ledger/ledger.ts';
import type { Reader } from '../ledger/sql.ts';
import type { Gap } from './feeds/feed.ts';
import { readFeed } from './feeds/index.ts';
import { outcomeOf } from './outcome.ts';
import { type Challenge, retryEnd, settlementOf } from './store.ts';

const FIRST_RETRY = 5 * MINUTE;
const LONGEST_RETRY = HOUR;
/** Without a key BLS answers 25 requests a day. */
const BLS_RETRY = 3 * HOUR;
/** The app may have been closed through the window, and a passing error must not change the source that settles. */
const ERRORS_BEFORE_FALLBACK = HOUR;
const NOT_FAILING = Number.MAX_SAFE_INTEGER;

type Miss = Gap & { raw?: string };
interface Reading {
  value: string;
  reference: string | undefined;
  raw: string;
}

interface Tries {
  /** When the present run of errors began. */
  firstAt: number;
  lastAt: number;
  tries: number;
}

function triesOf(db: Reader, { seq }: Challenge): Tries | undefined {
  return db.get<Tries>(
    'SELECT first_at AS firstAt, last_at AS lastAt, tries FROM settlement_tries WHERE challenge = ?',
    seq,
  );
}

function isError({ gap }: Miss): boolean {
  return gap === 'fault' || gap === 'unreachable';
}

/** Whether every try has met an error for as long as the retry window, or for `enough` if that is shorter. */
function hasErrorLasted(db: Reader, challenge: Challenge, at: number, enough = Infinity): boolean {
  const failingFor = Math.max(0, at - (triesOf(db, challenge)?.firstAt ?? at));
  return failingFor >= Math.min(enough, retryEnd(challenge.body) - toMillis(challenge.body.settlesAt));
}

async function observe(
  deps: Dependencies,
  { body }: Challenge,
  feed: Feed,
  signal?: AbortSignal,
): Promise<Reading | Miss> {
  const period = required(body.period, 'period');
  const reference = body.rule.shape === 'direction' ? body.rule.reference : undefined;
  const from = reference && 'period' in reference ? reference.period : period;
  const page = await readFeed({ deps, from, to: period, signal }, feed);
  if ('gap' in page) return page;
  const { raw } = page;
  const seen = page.observe(period);
  if ('gap' in seen) return { ...seen, raw };
  if (seen.publicBy !== undefined && seen.publicBy <= toMillis(body.deadline)) {
    return { gap: 'known', problem: 'The value was public before the deadline.', raw };
  }
  const base = reference && 'period' in reference ? page.observe(from) : reference;
  return base && 'gap' in base ? { ...base, raw } : { value: seen.value, reference: base?.value, raw };
}

/** Appends a settlement or a cancellation, and ends the retries. */
export function conclude(tx: Transaction, challenge: Challenge, body: Omit<Settlement, 'challenge'>): void {
  tx.append('settlement', { ...body, challenge: challenge.id });
  tx.run('DELETE FROM settlement_tries WHERE challenge = ?', challenge.seq);
}

/**
 * A source's word that it has no value is final once the window has passed. An error must have lasted as long as the
 * window, since the app may have been closed through it. Being offline never cancels anything.
 */
function reasonToCancel(db: Reader, challenge: Challenge, misses: Miss[], at: number): string | undefined {
  const known = misses.find(({ gap }) => gap === 'known');
  if (known) return known.problem;
  const end = retryEnd(challenge.body);
  const hasLasted = hasErrorLasted(db, challenge, at);
  const isFinal = at >= end && misses.every(({ gap }) => gap === 'absent' || (gap === 'fault' && hasLasted));
  return isFinal ? 'No source had a value by the end of the retry window.' : undefined;
}

function noteTry(tx: Transaction, challenge: Challenge, misses: Miss[], at: number): void {
  const sql = `INSERT INTO settlement_tries VALUES (?, ?, ?, 1, ?)
    ON CONFLICT DO UPDATE SET first_at = excluded.first_at, last_at = excluded.last_at, tries = tries + 1, problem = excluded.problem`;
  const firstAt = misses.some(isError) ? Math.min(at, triesOf(tx, challenge)?.firstAt ?? at) : NOT_FAILING;
  tx.run(sql, challenge.seq, firstAt, at, misses.map(({ problem }) => problem).join(' '));
}

async function consult(
  deps: Dependencies,
  challenge: Challenge,
  feeds: Feed[],
  waitsOutError: boolean,
  signal?: AbortSignal,
): Promise<{ reading?: Reading; misses: Miss[] }> {
  const misses: Miss[] = [];
  for (const feed of feeds) {
    const found = await observe(deps, challenge, feed, signal);
    if ('value' in found) return { reading: found, misses };
    misses.push(found);
    if (found.gap === 'early' || found.gap === 'known') break;
    if (waitsOutError && feed === feeds[0] && isError(found)) break;
  }
  return { misses };
}

/**
 * Tries once to settle a challenge from its frozen rule. Returns whether this call settled or cancelled it.
 * The last try, before a person cancels it, goes on to the fallbacks at once.
 */
export async function settleByRule(
  deps: Dependencies,
  challenge: Challenge,
  signal?: AbortSignal,
  { isLastTry = false }: { isLastTry?: boolean } = {},
): Promise<boolean> {
  const { ledger } = deps;
  const { source, fallbacks, rule, settlesAt, written } = challenge.body;
  const at = ledger.now();
  if (settlementOf(ledger.db, challenge)) return false;
  if (written.author !== ledger.author) throw new UserError('Only its publisher can settle a challenge.');
  if (source.kind === 'manual') throw new UserError('A person settles this challenge, with evidence.');
  if (at < toMillis(settlesAt)) throw new UserError(`This challenge settles from ${settlesAt}.`);
  const feeds = at >= retryEnd(challenge.body) ? [source, ...fallbacks] : [source];
  const waitsOutError = !isLastTry && !hasErrorLasted(ledger.db, challenge, at, ERRORS_BEFORE_FALLBACK);
  const { reading, misses } = await consult(deps, challenge, feeds, waitsOutError, signal);
  return ledger.write((tx) => {
    if (settlementOf(tx, challenge)) return false;
    const reason = reading ? undefined : reasonToCancel(tx, challenge, misses, at);
    if (!reading && !reason) {
      noteTry(tx, challenge, misses, at);
      return false;
    }
    const keep = (raw: string | undefined): string | undefined =>
      raw === undefined ? undefined : tx.putBlob(raw, 'public');
    const passedOver = misses.map(({ problem, raw }, index) => ({ source: index, problem, evidence: keep(raw) }));
    conclude(tx, challenge, {
      status: reading ? 'settled' : 'cancelled',
      by: 'rule',
      outcome: reading && outcomeOf(rule, reading.value, reading.reference),
      value: reading?.value,
      reference: reading?.reference,
      source: reading && misses.length,
      evidence: keep(reading?.raw),
      reason,
      passedOver: passedOver.length > 0 ? passedOver : undefined,
      written: ledger.stamp(),
    });
    return true;
  });
}

function isTimeToTry(db: Reader, challenge: Challenge, now: number): boolean {
  const tried = triesOf(db, challenge);
  if (!tried || now < tried.lastAt) return true;
  const wait =
    challenge.body.source.kind === 'bls' ? BLS_RETRY : Math.min(FIRST_RETRY * 2 ** (tried.tries - 1), LONGEST_RETRY);
  const end = retryEnd(challenge.body);
  return now >= tried.lastAt + wait || (tried.lastAt < end && now >= end);
}

/** Tries each due challenge that has a feed, unless it was tried a short while ago. Returns the ids of those that ended. */
export async function settleDue(
  deps: Dependencies,
  { signal, isForced = false }: { signal?: AbortSignal; isForced?: boolean } = {},
): Promise<string[]> {
  const { ledger } = deps;
  const sql =
    'SELECT seq FROM challenges WHERE settlement IS NULL AND settles_at <= ? AND signer = ? ORDER BY settles_at';
  const ended: string[] = [];
  for (const { seq } of ledger.db.all<{ seq: number }>(sql, ledger.now(), ledger.author)) {
    const challenge = readEntry(ledger.db, seq, 'challenge');
    if (challenge.body.source.kind === 'manual' || !(isForced || isTimeToTry(ledger.db, challenge, ledger.now())))
      continue;
    if (await settleByRule(deps, challenge, signal)) ended.push(challenge.id);
  }
  return ended;
}
