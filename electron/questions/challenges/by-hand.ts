import type { ManualSettlement } from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { needsValue, outcomesOf, referencePeriodOf, shapeOf } from '../../../shared/shapes/index.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { conclude, settleByRule } from './settle.ts';
import { findChallenge, retryEnd, settlementOf } from './store.ts';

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

export async function settleByHand(ledger: Ledger, input: ManualSettlement): Promise<void> {
  const written = ledger.stamp();
  await ledger.write((tx) => {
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
  });
}

/** So that nobody drops a challenge on seeing it go badly, it stands from its deadline until its sources have failed. */
export async function cancelByHand(deps: Dependencies, id: string, reason: string): Promise<void> {
  const { ledger } = deps;
  const written = ledger.stamp();
  const challenge = findChallenge(ledger.db, id);
  const { deadline, source } = challenge.terms;
  const end = retryEnd(challenge.terms);
  if (written.at >= deadline && !settlementOf(ledger.db, challenge)) {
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
