import type { Entry } from '../../../../shared/model/entry.ts';
import { type EventTerms, eventTerms } from '../../../../shared/model/question.ts';
import { readVersion } from '../../../ledger/entries.ts';
import { canonicalJson } from '../../../ledger/hash.ts';
import type { EventRow } from '../../../ledger/queries/events.ts';
import { publishedRounds } from '../question-sets.ts';
import type { StagedEvent } from '../staged.ts';
import type { Plan } from './plan.ts';

export interface Version {
  version: string;
  terms: EventTerms;
}

function versionOf({ id, body }: Entry<'question' | 'amendment'>): Version {
  return { version: id, terms: eventTerms.strip().parse(body) };
}

/**
 * The version for a round at `wordedAt`. Each round keeps the wording of its own time, since a later one may tell
 * what happened in between. The latest wording stays the event's, in whatever order the files come.
 */
export function planWording(plan: Plan, staged: StagedEvent, wordedAt: number, held: EventRow): Version {
  const rounds = publishedRounds(plan.db, held.seq);
  const own = rounds.find(({ takenAt }) => takenAt === wordedAt);
  if (own) return versionOf(readVersion(plan.db, own.version));
  const current = versionOf(readVersion(plan.db, held.version));
  const { event, title, markets } = current.terms;
  const terms = { event, title, markets, ...staged.terms };
  if (canonicalJson(terms) === canonicalJson(current.terms)) return current;
  plan.counts.amendedEvents += 1;
  const version = plan.add('amendment', { ...terms, amends: current.version });
  if (rounds.some(({ takenAt }) => takenAt > wordedAt)) plan.add('amendment', { ...current.terms, amends: version });
  return { version, terms };
}
