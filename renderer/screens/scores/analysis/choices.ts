import { create } from 'zustand';
import type { Betting, Period } from '../../../../shared/contract/analysis.ts';

interface Choices extends Betting {
  measure: 'gap' | 'brier';
  period: Period | undefined;
  diagram: 'binned' | 'corp';
  /** The tab under a comparison. */
  comparisons: string;
}

/** Kept outside the screens, so that a look at an event and a step back loses none of them. */
export const useChoices = create<Choices>(() => ({
  measure: 'gap',
  period: undefined,
  diagram: 'binned',
  comparisons: 'disagreements',
  riskAversion: 0,
  fee: 0,
}));

export function choose(changes: Partial<Choices>): void {
  useChoices.setState(changes);
}
