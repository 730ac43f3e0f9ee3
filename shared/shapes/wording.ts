import { z } from 'zod';
import { FEEDS } from '../feeds/index.ts';
import { countOf } from '../model/format.ts';
import { withoutOverrides } from '../model/overrides.ts';
import type { EventTerms } from '../model/question.ts';
import type { Resolution } from '../model/resolution.ts';
import { type Resolver, sourcesOf } from '../model/resolver.ts';
import { type ChallengeTerms, challengeTermsOf } from './challenge.ts';
import { referencePeriodOf, shapeOf } from './index.ts';

export const ruleInWords = z.array(z.object({ term: z.string(), text: z.string() }));
export type RuleInWords = z.infer<typeof ruleInWords>;

export function describeSource(source: Resolver['source']): string {
  if (source.kind === 'manual') return source.name;
  if (source.kind === 'csv') return `the column "${source.series}" of the local file ${source.file}`;
  return `${FEEDS[source.kind].describe(source)}, from ${source.url}`;
}

function describeOutcome(terms: ChallengeTerms): string {
  const { rule } = terms;
  const isRevised = referencePeriodOf(rule) && sourcesOf(terms).some(({ kind }) => kind === 'fred');
  const vintage = isRevised ? ' At FRED, the reference is read from the same release as the value.' : '';
  return shapeOf(rule).describeOutcome(rule) + vintage;
}

function describeMissing({ source, fallbacks, retryHours, askedBy }: ChallengeTerms): string {
  const window = countOf(retryHours, 'hour');
  if (source.kind === 'manual' && askedBy) return 'A person may cancel it, unscored, until it is settled.';
  if (source.kind === 'manual') return `A person may cancel it, unscored, ${window} after the settlement time.`;
  const next = fallbacks.map((feed) => `then ${describeSource(feed)}; `).join('');
  return `Retried for ${window}; ${next}then cancelled, unscored.`;
}

function inUtc(instant: string): string {
  return `${instant.replace('T', ' ').replace(/(:00)?\.000Z$|Z$/, '')} UTC`;
}

export function describeRule(terms: ChallengeTerms): RuleInWords {
  const { source, period, rule, details, askedBy } = terms;
  const named = describeSource(source);
  return [
    { term: 'Outcome', text: describeOutcome(terms) },
    ...(details ? [{ term: 'Details', text: details }] : []),
    {
      term: 'Source',
      text: source.kind === 'manual' ? `Settled by a person, with evidence from: ${named}` : `For ${period}: ${named}`,
    },
    { term: 'Deadline', text: `The last submission before ${inUtc(terms.deadline)} counts.` },
    { term: 'Settlement', text: `From ${inUtc(terms.settlesAt)}.` },
    { term: 'Missing data', text: describeMissing(terms) },
    { term: 'Scoring', text: shapeOf(rule).describeScoring(rule) },
    ...(askedBy
      ? [{ term: 'Asked by', text: `The agent ${askedBy}, of itself. It counts in no record, rank or verdict.` }]
      : []),
  ].map(({ term, text }) => ({ term, text: withoutOverrides(text) }));
}

export function describeSettlement(terms: ChallengeTerms, { cancelled, by, source = 0 }: Resolution): string {
  if (cancelled) return by === 'person' ? 'Cancelled by a person' : 'Cancelled by the rule';
  const named = describeSource(sourcesOf(terms)[source] ?? terms.source);
  if (by === 'person') return `Settled by a person, from ${named}`;
  return `Settled by the rule, from ${source > 0 ? 'the fallback, ' : ''}${named}`;
}

/** What decides a question and who does, in words, whether it states them or they follow from its shape and resolver. */
export function criteriaOf(question: EventTerms): Pick<EventTerms, 'criteria' | 'resolutionSource'> {
  const terms = challengeTermsOf(question);
  if (!terms) return { criteria: question.criteria, resolutionSource: question.resolutionSource };
  const lines = describeRule(terms).map(({ term, text }) => `${term}: ${text}`);
  return { criteria: lines.join('\n'), resolutionSource: describeSource(terms.source) };
}
