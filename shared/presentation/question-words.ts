import type { QuestionKind } from '../contract/questions.ts';

export const QUESTION_KINDS: Record<QuestionKind, string> = {
  'yes-no': 'Yes or no',
  number: 'A number',
  date: 'A date',
};

/** Where the text of a question may go once it is public. */
export const PUBLIC_MEANS = 'teammates, search services, outside agents, the webhook and exports';

export const STAYS_OUT_OF_EXPORTS = 'It stays out of exports, which would show how it was worded while it was private.';
