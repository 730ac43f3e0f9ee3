import { create } from 'zustand';
import type { Betting, Period } from '../../../../shared/contract/analysis.ts';
import { type Bind, binder } from '../../../components/Fields.tsx';

interface Choices extends Betting {
  measure: 'gap' | 'brier';
  period: Period | undefined;
  diagram: 'binned' | 'corp';
  /** The tab under a comparison. */
  comparisons: string;
}

/** Kept outside the screens, so that a look at an event and a step back loses none of them. */
const useStored = create<Choices>(() => ({
  measure: 'gap',
  period: undefined,
  diagram: 'binned',
  comparisons: 'disagreements',
  riskAversion: 0,
  fee: 0,
}));

export function useChoices(): Choices & { bind: Bind<Choices> } {
  const choices = useStored();
  return { ...choices, bind: binder(choices, useStored.setState) };
}
