import { Decimal } from 'decimal.js';
import type { Direction, Rule } from '../../../shared/model/challenge.ts';
import { required, UserError } from '../../../shared/model/errors.ts';

/** Nothing here divides, so with this many digits every result is exact. */
export const Exact = Decimal.clone({ precision: 1000 });

function directionOf(rule: Extract<Rule, { shape: 'direction' }>, value: string, reference: string): Direction {
  const move = new Exact(value).minus(reference);
  const beyondBand = move.abs().times(100).comparedTo(new Exact(reference).abs().times(rule.bandPercent));
  if (move.isZero() || beyondBand < 0 || (beyondBand === 0 && rule.boundary === 'neutral')) return 'neutral';
  return move.isPositive() ? 'bullish' : 'bearish';
}

/** The period that a direction's reference is read for at settlement, unless the rule states its value. */
export function referencePeriodOf(rule: Rule): string | undefined {
  return rule.shape === 'direction' && 'period' in rule.reference ? rule.reference.period : undefined;
}

function isAbove(value: string, cut: string, ownsBoundary: boolean): boolean {
  return ownsBoundary ? new Exact(value).gte(cut) : new Exact(value).gt(cut);
}

/** What an observed value means under a rule. A number has no outcome beyond its value. */
export function outcomeOf(rule: Rule, value: string, reference: string | undefined): string | undefined {
  switch (rule.shape) {
    case 'number':
      return undefined;
    case 'direction':
      if (reference === undefined) throw new UserError('Give the reference value too.');
      return directionOf(rule, value, reference);
    case 'binary': {
      const threshold = required(rule.threshold, 'threshold');
      return isAbove(value, threshold.value, threshold.boundary === 'yes') ? 'yes' : 'no';
    }
    case 'category': {
      const { values, boundary } = required(rule.cuts, 'cuts');
      return rule.categories[values.filter((cut) => isAbove(value, cut, boundary === 'upper')).length];
    }
  }
}
