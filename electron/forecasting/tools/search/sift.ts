import type { DropReason } from '../../../../shared/contract/research.ts';
import type { Search } from '../../../../shared/model/context.ts';
import { pageKey } from '../../../../shared/model/links.ts';
import { getRound } from '../../../ledger/queries/rounds.ts';
import type { ToolCall } from '../tool.ts';
import { isWithheldPage } from '../venue-pages.ts';
import type { BackEndAnswer, Result } from './back-ends/back-end.ts';
import { currentContext, isOwn as isUsers, removedSources } from './contexts.ts';
import { isAmong, type Named, storyKeys } from './identity.ts';

interface Candidate extends Result {
  via: string;
}

export type Dropped = Search['dropped'];

interface Sieve {
  moment: number;
  retrospective: boolean;
  removed: Named[];
  /** The user's own sources, which a result must not repeat. */
  own: Named[];
  isVenue(url: string): boolean;
}

export interface Sifted {
  candidates: Candidate[];
  dropped: Dropped;
}

export function sieveFor(call: ToolCall, retrospective: boolean): Sieve {
  const { db, author } = call.deps.ledger;
  return {
    moment: call.asOf,
    retrospective,
    removed: removedSources(db, author, getRound(db, call.round).event),
    own: call.agent ? [] : currentContext(db, call.round).sources.filter(isUsers),
    isVenue: (url) => isWithheldPage(call, url),
  };
}

export function countDropped(dropped: Dropped, reason: DropReason, count = 1): void {
  if (count > 0) dropped[reason] = (dropped[reason] ?? 0) + count;
}

/** Each page's first result, then each one's second, so that no back end or query crowds out the rest. */
function interleave(answers: BackEndAnswer[]): Candidate[] {
  const lists = answers.flatMap(({ name, pages }) => pages.map(({ results }) => ({ results, via: name })));
  return lists
    .flatMap(({ results, via }) => results.map((result, rank) => ({ rank, candidate: { ...result, via } })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ candidate }) => candidate);
}

function worth({ text, date }: Candidate): number {
  return (text ? 2 : 0) + (date ? 1 : 0);
}

/** The copy with text and a date stands for a story. A date is lent only between copies of the very same page. */
function better(first: Candidate, second: Candidate): Candidate {
  const [best, other] = worth(second) > worth(first) ? [second, first] : [first, second];
  return pageKey(best.url) === pageKey(other.url) ? { ...best, date: best.date ?? other.date } : best;
}

function deduplicate(candidates: Candidate[]): Candidate[] {
  const stories: { best: Candidate }[] = [];
  const byKey = new Map<string, { best: Candidate }>();
  for (const candidate of candidates) {
    const keys = storyKeys(candidate);
    const known = keys.map((key) => byKey.get(key)).find(Boolean);
    const story = known ?? { best: candidate };
    if (known) known.best = better(known.best, candidate);
    else stories.push(story);
    for (const key of keys) byKey.set(key, story);
  }
  return stories.map(({ best }) => best);
}

/** The results that a forecaster may be given, each story once, and a count of the rest by reason. */
export function sift(answers: BackEndAnswer[], sieve: Sieve): Sifted {
  const { moment, retrospective } = sieve;
  const dropped: Dropped = {};
  for (const { unreadable } of answers.flatMap(({ pages }) => pages)) countDropped(dropped, 'unreadable', unreadable);
  const all = interleave(answers);
  // If any back end dates a page after the round, it has been edited since, whatever the others say.
  const late = all.filter(({ date }) => date !== null && (retrospective ? date.latest : date.at) > moment);
  const latePages = new Set(late.map(({ url }) => pageKey(url)));
  const [wasRemoved, isOwn] = [isAmong(sieve.removed), isAmong(sieve.own)];
  const reasonToDrop = (candidate: Candidate): DropReason | null => {
    if (latePages.has(pageKey(candidate.url))) return 'later';
    if (retrospective && candidate.date === null) return 'undated';
    if (sieve.isVenue(candidate.url)) return 'venue';
    if (isOwn(candidate)) return 'duplicate';
    return wasRemoved(candidate) ? 'removed' : null;
  };
  const allowed = all.filter((candidate) => {
    const reason = reasonToDrop(candidate);
    if (reason) countDropped(dropped, reason);
    return reason === null;
  });
  const candidates = deduplicate(allowed);
  countDropped(dropped, 'duplicate', allowed.length - candidates.length);
  return { candidates, dropped };
}
