import type { BundleContents, CheckedCheckpoint, Withholding } from '../contract/bundles.ts';
import type { ScoreFilter } from '../contract/scores.ts';
import { countOf } from '../model/format.ts';

export const WITHHOLDING_WORDS: Record<Withholding, string> = {
  sources: 'Article text',
  replies: 'Raw requests and replies',
  notes: 'Private notes',
};

/** Empty for a filter that lets everything through. */
export function filterInWords(filter: ScoreFilter): string {
  return Object.entries(filter)
    .flatMap(([name, only]) => (only?.length ? `${name}: ${[only].flat().join(', ')}` : []))
    .join('; ');
}

export function questionsLeftOut({ openChallengesLeftOut, privateQuestionsLeftOut = 0 }: BundleContents): string[] {
  const counts = { 'open challenge': openChallengesLeftOut, 'private question': privateQuestionsLeftOut };
  return Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${countOf(count, what)} left out` : []));
}

/** A checkpoint is evidence if someone other than its signer vouches for it. */
export function isEvidence({ from, matches, timestamp }: CheckedCheckpoint): boolean {
  return matches && (from === 'reader' || timestamp?.trusted === true);
}
