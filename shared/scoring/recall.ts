import type { Outcome } from '../model/resolution.ts';

export const RECALL_GRADES = ['right', 'wrong', 'unrecognised'] as const;
export type RecallGrade = (typeof RECALL_GRADES)[number];

export const RECALL_WORDS: Record<RecallGrade, string> = {
  right: 'Recalled rightly',
  wrong: 'Claimed but wrong',
  unrecognised: 'Not recognised',
};

/**
 * A claim is right if it contradicts no outcome and names every market that resolved YES. Where none did, it must say
 * NO to all. Saying NO to some long shots is thus no recall. Null if every market is void.
 */
export function gradeRecall(claimed: Outcome[], actual: Outcome[]): RecallGrade | null {
  const decided = actual.filter(({ result }) => result !== 'void');
  if (decided.length === 0) return null;
  const said = new Map(claimed.map(({ market, result }) => [market, result]));
  if (!decided.some(({ market }) => said.has(market))) return 'unrecognised';
  const hasWinner = decided.some(({ result }) => result === 'yes');
  const agrees = ({ market, result }: Outcome): boolean =>
    said.get(market) === result || (hasWinner && result === 'no' && !said.has(market));
  return decided.every(agrees) ? 'right' : 'wrong';
}
