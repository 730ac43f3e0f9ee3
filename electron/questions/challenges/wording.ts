import type { RuleInWords } from '../../../shared/contract/challenges.ts';
import type { ChallengeTerms, Rule } from '../../../shared/model/challenge.ts';
import { countOf } from '../../../shared/model/format.ts';
import { withoutOverrides } from '../../../shared/model/overrides.ts';
import type { Settlement } from '../../../shared/model/settlement.ts';

type Source = ChallengeTerms['source'];

export function describeSource(source: Source): string {
  if (source.kind === 'manual') return source.name;
  if (source.kind === 'csv') return `the column "${source.series}" of the local file ${source.file}`;
  const series = source.change ? `change in ${source.series}` : source.series;
  const what = {
    coinbase: `Coinbase's daily close of ${series} (UTC day)`,
    yahoo: `Yahoo's daily close of ${series} (exchange's day)`,
    fred: `FRED's first release of the ${source.change ? `${series}, both periods from that vintage` : `series ${series}`}`,
    bls: `BLS's ${source.change ? series : `series ${series}`}, while that month is its latest`,
  };
  return `${what[source.kind]}, from ${source.url}`;
}

/** 0 is the rule's own source, and the fallbacks follow. */
export function sourcesOf({ source, fallbacks }: ChallengeTerms): Source[] {
  return [source, ...fallbacks];
}

function describeOutcome(terms: ChallengeTerms): string {
  const { rule } = terms;
  switch (rule.shape) {
    case 'direction': {
      const from =
        'value' in rule.reference ? rule.reference.value : `the same source's value for ${rule.reference.period}`;
      const owner = rule.boundary === 'neutral' ? 'neutral' : 'bullish or bearish';
      const isRevised = 'period' in rule.reference && sourcesOf(terms).some(({ kind }) => kind === 'fred');
      const vintage = isRevised ? ' At FRED, the reference is read from the same release as the value.' : '';
      return `Bullish if the value is more than ${rule.bandPercent}% above ${from}, bearish if more than ${rule.bandPercent}% below, and neutral between. A move of exactly ${rule.bandPercent}% is ${owner}.${vintage}`;
    }
    case 'number':
      return `The value itself${rule.unit ? `, in ${rule.unit}` : ''}.`;
    case 'binary':
      return rule.threshold
        ? `Yes if the value is above ${rule.threshold.value}, and no if below. Exactly ${rule.threshold.value} is ${rule.threshold.boundary}.`
        : 'Yes or no.';
    case 'category': {
      const { categories, cuts } = rule;
      if (!cuts)
        return `One of${rule.ordered ? ', in this order' : ''}: ${categories.map((name) => `"${name}"`).join(', ')}.`;
      const [over, under] = cuts.boundary === 'upper' ? ['at least', 'under'] : ['over', 'at most'];
      const ranges = categories.map((name, index) => {
        const [low, high] = [cuts.values[index - 1], cuts.values[index]];
        return `"${name}" if ${[low && `${over} ${low}`, high && `${under} ${high}`].filter(Boolean).join(' and ')}`;
      });
      return `${ranges.join('; ')}.`;
    }
  }
}

function describeScoring(rule: Rule): string {
  if (rule.shape === 'direction')
    return '50 + 50 × confidence if right, 50 − 50 × confidence if wrong, with Brier beside it.';
  if (rule.shape === 'number') return `CRPS, shown as 100 × 2^(−CRPS/${rule.scale}).`;
  return rule.shape === 'category' && rule.ordered ? 'Brier, with the ranked probability score beside it.' : 'Brier.';
}

function describeMissing({ source, fallbacks, retryHours }: ChallengeTerms): string {
  const window = countOf(retryHours, 'hour');
  if (source.kind === 'manual') return `A person may cancel it, unscored, ${window} after the settlement time.`;
  const next = fallbacks.map((feed) => `then ${describeSource(feed)}; `).join('');
  return `Retried for ${window}; ${next}then cancelled, unscored.`;
}

function inUtc(instant: string): string {
  return `${instant.replace('T', ' ').replace(/(:00)?\.000Z$|Z$/, '')} UTC`;
}

export function describeRule(terms: ChallengeTerms): RuleInWords {
  const { source, period, rule, details } = terms;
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
    { term: 'Scoring', text: describeScoring(rule) },
  ].map(({ term, text }) => ({ term, text: withoutOverrides(text) }));
}

export function describeSettlement(terms: ChallengeTerms, { status, by, source = 0 }: Settlement): string {
  if (status === 'cancelled') return by === 'person' ? 'Cancelled by a person' : 'Cancelled by the rule';
  const named = describeSource(sourcesOf(terms)[source] ?? terms.source);
  if (by === 'person') return `Settled by a person, from ${named}`;
  return `Settled by the rule, from ${source > 0 ? 'the fallback, ' : ''}${named}`;
}
