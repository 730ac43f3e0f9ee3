import { z } from 'zod';
import { instant, label } from '../model/common.ts';
import { CHALLENGE_NAMESPACE, isChallenge } from '../model/event-key.ts';
import type { EventTerms } from '../model/question.ts';
import { resolver } from '../model/resolver.ts';
import { scoringRule, shapeOf, shapeRule } from './index.ts';
import { marketsOf, ruleOf } from './markets.ts';

const { settlesAt, ...reading } = resolver.shape;

/** A challenge as people and agents write and read it. The ledger holds it as a question. */
export const challengeTerms = z.strictObject({
  title: label.describe('The question'),
  details: label.optional().describe('Further criteria, in words'),
  deadline: instant.describe('A submission counts if it is stamped before this'),
  settlesAt,
  rule: shapeRule,
  scoring: scoringRule,
  ...reading,
  template: label.optional().describe('The recurring template that it came from'),
  askedBy: label.optional().describe('The agent that set itself this question. It counts in no record'),
});
export type ChallengeTerms = z.infer<typeof challengeTerms>;

/** All of a challenge's question but its key. */
export function questionOf(terms: ChallengeTerms): Omit<EventTerms, 'event'> {
  const { title, details, deadline, rule, scoring: _, template, askedBy, ...resolvedBy } = terms;
  const markets = marketsOf(rule);
  return {
    title,
    criteria: details,
    scheduledClose: deadline,
    markets,
    structure: markets.length > 1 ? 'exclusive' : undefined,
    // Challenges about one day move together.
    cluster: `${CHALLENGE_NAMESPACE}/${terms.period ?? terms.settlesAt.slice(0, 10)}`,
    rule,
    resolver: resolvedBy,
    policy: { frozen: true, sealed: true },
    template,
    askedBy,
  };
}

/** Null for any other question. */
export function challengeTermsOf(question: EventTerms): ChallengeTerms | null {
  const { event, title, criteria, scheduledClose, resolver: resolvedBy, template, askedBy } = question;
  const rule = ruleOf(question);
  if (!isChallenge(event) || !rule || !resolvedBy || !scheduledClose) return null;
  const { scoring } = shapeOf(rule);
  return { title, details: criteria, deadline: scheduledClose, rule, scoring, ...resolvedBy, template, askedBy };
}
