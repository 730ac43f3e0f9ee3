import type { ManualSettlement } from '../../../shared/contract/challenges.ts';
import type { Gap } from '../../../shared/feeds/feed.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { ChallengeTerms } from '../../../shared/shapes/challenge.ts';
import { needsValue, outcomesOf, referencePeriodOf, type Rule, shapeOf } from '../../../shared/shapes/index.ts';
import { marketOutcomes } from '../../../shared/shapes/markets.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readFeed } from '../feeds/read.ts';
import {
  ASKED_BY_AGENTS,
  type Challenge,
  challengesWhere,
  findChallenge,
  OWN_CHALLENGES,
  retryEnd,
  settlementOf,
} from './store.ts';
import { areFinal, givesWay, isError, isTimeToTry, noteTry } from './tries.ts';

type Miss = Gap & { raw?: string };
type Reading = { value: string; reference: string | undefined; raw: string };
type Found = Reading | Miss;

async function observe(deps: Dependencies, terms: ChallengeTerms, feed: Feed, signal?: AbortSignal): Promise<Found> {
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
function conclude(tx: Transaction, challenge: Challenge, body: Omit<Resolution, 'question' | 'outcomes'>): void {
  const outcomes = marketOutcomes(challenge.terms.rule, body);
  tx.append('resolution', { ...body, question: challenge.question, outcomes });
  tx.run('DELETE FROM settlement_tries WHERE challenge = ?', challenge.seq);
}

function reasonToCancel(db: Reader, challenge: Challenge, misses: Miss[], at: number): string | undefined {
  const known = misses.find(({ gap }) => gap === 'known');
  if (known) return known.problem;
  return areFinal(db, challenge, misses, at) ? 'No source had a value by the end of the retry window.' : undefined;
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
  const misses: Miss[] = [];
  let reading: Reading | undefined;
  for (const [index, feed] of feeds.entries()) {
    const found = await observe(deps, challenge.terms, feed, signal);
    if ('value' in found) {
      reading = found;
      break;
    }
    misses.push(found);
    if (found.gap === 'early' || found.gap === 'known') break;
    if (isError(found) && !isLastTry && !givesWay(ledger.db, challenge, index, at)) break;
  }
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

/** So that agents' own questions hold up no challenge, and flood no feed. */
const AGENTS_A_PASS = 5;

/** Tries each due challenge that has a feed, unless it was tried a short while ago. Returns the ids of those that ended. */
export async function settleDue(
  deps: Dependencies,
  { signal, isForced = false }: { signal?: AbortSignal; isForced?: boolean } = {},
): Promise<string[]> {
  const { ledger } = deps;
  const dueAmong = (sql: string): Challenge[] =>
    challengesWhere(
      ledger.db,
      `${sql} AND resolution IS NULL AND settles_at <= ? ORDER BY settles_at`,
      ledger.now(),
    ).filter((one) => one.terms.source.kind !== 'manual' && (isForced || isTimeToTry(ledger.db, one, ledger.now())));
  const ended: string[] = [];
  for (const challenge of [
    ...dueAmong(OWN_CHALLENGES),
    ...dueAmong(ASKED_BY_AGENTS).slice(0, isForced ? Infinity : AGENTS_A_PASS),
  ]) {
    if (await settleByRule(deps, challenge, signal)) ended.push(challenge.id);
  }
  return ended;
}

/** A person reports what the source says. Where the rule reads an outcome from a number, it still does. */
function resultOf(
  rule: Rule,
  { value, outcome, reference: given }: ManualSettlement,
): Pick<Resolution, 'outcome' | 'value' | 'reference'> {
  const stated = shapeOf(rule).reference?.(rule);
  const frozen = stated && 'value' in stated ? stated.value : undefined;
  if (given !== undefined && !referencePeriodOf(rule)) {
    throw new UserError('This challenge takes no reference value at settlement.');
  }
  if (needsValue(rule)) {
    if (value === undefined || outcome !== undefined)
      throw new UserError('Give the observed value alone: the rule decides the outcome.');
    const reference = frozen ?? given;
    return { value, reference, outcome: shapeOf(rule).outcomeOf(rule, value, reference) };
  }
  if (value === undefined && outcome !== undefined && outcomesOf(rule).includes(outcome)) return { outcome };
  throw new UserError(`Name the outcome: one of ${outcomesOf(rule).join(', ')}.`);
}

export function recordSettlement(tx: Transaction, input: ManualSettlement, written: Stamp): void {
  const challenge = findChallenge(tx, input.id);
  const { source, rule, settlesAt } = challenge.terms;
  if (source.kind !== 'manual') throw new UserError('Only its feeds can settle this challenge.');
  if (written.at < settlesAt) throw new UserError(`This challenge settles from ${settlesAt}.`);
  const earlier = settlementOf(tx, challenge);
  if (earlier?.body.cancelled) throw new UserError('This challenge was cancelled.');
  if (earlier && !input.reason) throw new UserError('This challenge is settled. To correct it, give a reason.');
  conclude(tx, challenge, {
    by: 'person',
    ...resultOf(rule, input),
    evidence: tx.putBlob(input.evidence, 'public'),
    replaces: earlier && input.reason ? { id: earlier.id, reason: input.reason } : undefined,
    written,
  });
}

export function settleByHand(ledger: Ledger, input: ManualSettlement): Promise<void> {
  const written = ledger.stamp();
  return ledger.write((tx) => recordSettlement(tx, input, written));
}

/**
 * So that nobody drops a challenge on seeing it go badly, it stands from its deadline until its sources have failed.
 * An agent's own question counts in nothing, and may be cancelled until it is settled.
 */
export async function cancelByHand(deps: Dependencies, id: string, reason: string): Promise<void> {
  const { ledger } = deps;
  const written = ledger.stamp();
  const challenge = findChallenge(ledger.db, id);
  const { deadline, source, askedBy } = challenge.terms;
  const end = retryEnd(challenge.terms);
  if (!askedBy && written.at >= deadline && !settlementOf(ledger.db, challenge)) {
    if (toMillis(written.at) < end) {
      throw new UserError(
        `Past its deadline, a challenge cannot be cancelled until its retry window ends at ${toInstant(end)}.`,
      );
    }
    if (source.kind !== 'manual') await settleByRule(deps, challenge, undefined, { isLastTry: true });
  }
  await ledger.write((tx) => {
    const ended = settlementOf(tx, challenge)?.body;
    if (ended) throw new UserError(`This challenge has been ${ended.cancelled ? 'cancelled' : 'settled'}.`);
    conclude(tx, challenge, { cancelled: true, by: 'person', reason, written });
  });
}
