import { required, UserError } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { shapeOf } from '../../../shared/shapes/index.ts';
import { marketOutcomes } from '../../../shared/shapes/markets.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Gap } from '../feeds/feed.ts';
import { readFeed } from '../feeds/index.ts';
import { type Challenge, challengesWhere, OWN_CHALLENGES, retryEnd, settlementOf } from './store.ts';
import { areFinal, forgetTries, givesWay, isError, isTimeToTry, noteTry } from './tries.ts';

type Miss = Gap & { raw?: string };
interface Reading {
  value: string;
  reference: string | undefined;
  raw: string;
}

async function observe(
  deps: Dependencies,
  { terms }: Challenge,
  feed: Feed,
  signal?: AbortSignal,
): Promise<Reading | Miss> {
  const period = required(terms.period, 'period');
  const reference = shapeOf(terms.rule).reference?.(terms.rule);
  const from = reference && 'period' in reference ? reference.period : period;
  const page = await readFeed({ deps, from, to: period, signal }, feed);
  if ('gap' in page) return page;
  const { raw } = page;
  const seen = page.observe(period);
  if ('gap' in seen) return { ...seen, raw };
  if (seen.publicBy !== undefined && seen.publicBy <= toMillis(terms.deadline)) {
    return { gap: 'known', problem: 'The value was public before the deadline.', raw };
  }
  const base = reference && 'period' in reference ? page.observe(from, period) : reference;
  return base && 'gap' in base ? { ...base, raw } : { value: seen.value, reference: base?.value, raw };
}

/** Appends a settlement or a cancellation, and ends the retries. */
export function conclude(tx: Transaction, challenge: Challenge, body: Omit<Resolution, 'question' | 'outcomes'>): void {
  tx.append('resolution', {
    ...body,
    question: challenge.question,
    outcomes: marketOutcomes(challenge.terms.rule, body),
  });
  forgetTries(tx, challenge);
}

function reasonToCancel(db: Reader, challenge: Challenge, misses: Miss[], at: number): string | undefined {
  const known = misses.find(({ gap }) => gap === 'known');
  if (known) return known.problem;
  return areFinal(db, challenge, misses, at) ? 'No source had a value by the end of the retry window.' : undefined;
}

async function consult(
  deps: Dependencies,
  challenge: Challenge,
  feeds: Feed[],
  mayPassOver: (source: number) => boolean,
  signal?: AbortSignal,
): Promise<{ reading?: Reading; misses: Miss[] }> {
  const misses: Miss[] = [];
  for (const [source, feed] of feeds.entries()) {
    const found = await observe(deps, challenge, feed, signal);
    if ('value' in found) return { reading: found, misses };
    misses.push(found);
    if (found.gap === 'early' || found.gap === 'known') break;
    if (isError(found) && !mayPassOver(source)) break;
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
  const { source, fallbacks, rule, settlesAt } = challenge.terms;
  const at = ledger.now();
  if (settlementOf(ledger.db, challenge)) return false;
  if (challenge.written.author !== ledger.author) throw new UserError('Only its publisher can settle a challenge.');
  if (source.kind === 'manual') throw new UserError('A person settles this challenge, with evidence.');
  if (at < toMillis(settlesAt)) throw new UserError(`This challenge settles from ${settlesAt}.`);
  const feeds = at >= retryEnd(challenge.terms) ? [source, ...fallbacks] : [source];
  const mayPassOver = (index: number): boolean => isLastTry || givesWay(ledger.db, challenge, index, at);
  const { reading, misses } = await consult(deps, challenge, feeds, mayPassOver, signal);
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
      cancelled: reading ? undefined : true,
      by: 'rule',
      outcome: reading && shapeOf(rule).outcomeOf(rule, reading.value, reading.reference),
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

/** Tries each due challenge that has a feed, unless it was tried a short while ago. Returns the ids of those that ended. */
export async function settleDue(
  deps: Dependencies,
  { signal, isForced = false }: { signal?: AbortSignal; isForced?: boolean } = {},
): Promise<string[]> {
  const { ledger } = deps;
  const sql = `${OWN_CHALLENGES} AND resolution IS NULL AND settles_at <= ? ORDER BY settles_at`;
  const ended: string[] = [];
  for (const challenge of challengesWhere(ledger.db, sql, ledger.now())) {
    if (challenge.terms.source.kind === 'manual' || !(isForced || isTimeToTry(ledger.db, challenge, ledger.now())))
      continue;
    if (await settleByRule(deps, challenge, signal)) ended.push(challenge.id);
  }
  return ended;
}
