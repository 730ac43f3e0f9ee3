import { DIMENSION_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import { RECALL_WORDS } from '../../../../shared/scoring/recall.ts';
import { BRIER_CONVENTION } from '../../../../shared/scoring/wording.ts';

/** What each column of a study's tables measures, by its header. */
export const MEANINGS: Record<string, string | undefined> = {
  Arm: 'One way of asking.',
  Events: 'Events of the sample that count here. Each weighs the same.',
  Brier: `Lower is better. ${BRIER_CONVENTION}`,
  SD: 'The standard deviation of the events’ Brier scores.',
  'Middle half': 'From the first to the third quartile of the events’ Brier scores.',
  Difference: 'The first minus the second, on what both answered, with its 95% interval.',
  'Holm p': 'The p-value after Holm’s correction for every comparison in this table.',
  Mean: 'The mean of the five scores, from 1 to 5. They are model-labelled.',
  [RECALL_WORDS.right]: 'The share of events whose outcome it stated, and stated rightly.',
  [RECALL_WORDS.wrong]: 'The share of events whose outcome it stated, wrongly or only in part.',
  [RECALL_WORDS.unrecognised]: 'The share of events for which it stated no outcome.',
  ...Object.fromEntries(Object.values(DIMENSION_WORDS).map(({ title, meaning }) => [title, meaning])),
};
