import { required } from '../../../shared/model/errors.ts';
import type { Outcome } from '../../../shared/model/resolution.ts';
import { contradict, latestBySigner, resolutionsOf, rulingOn } from '../queries/resolutions.ts';
import { resolutionAt, type Target } from './target.ts';

/**
 * The seq of the resolution that stands: the one that the owner ruled for, else the owner's own, else the fullest of
 * the merged ones. Null where merged ones contradict each other. The event must have a resolution.
 */
export function chooseResolution(target: Target, event: number): number | null {
  const { db, author } = target;
  const outcomesOf = (seq: number): Outcome[] => resolutionAt(target, seq).outcomes;
  const all = resolutionsOf(db, event, author);
  const last = latestBySigner(all);
  const own = last.find(({ signer }) => signer === author);
  const ruling = rulingOn(db, event, own);
  if (ruling) {
    // A ruling follows its signer as further markets settle, but not if they change their mind.
    const signer = all.find(({ seq }) => seq === ruling.stands)?.signer;
    const { seq: latest } = required(
      last.find((one) => one.signer === signer),
      'resolution',
    );
    return contradict(outcomesOf(ruling.stands), outcomesOf(latest)) ? ruling.stands : latest;
  }
  if (own) return own.seq;
  const merged = last.map(({ seq }) => ({ seq, outcomes: outcomesOf(seq) }));
  if (merged.some((one) => merged.some((other) => contradict(one.outcomes, other.outcomes)))) return null;
  return merged.reduce((best, one) => (one.outcomes.length > best.outcomes.length ? one : best)).seq;
}
