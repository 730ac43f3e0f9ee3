import { BUILT_IN_TEMPLATE } from './built-in.ts';

/** Another way to ask than for the probability of YES: for that of NO, or for a plain YES or NO. */
export type Form = 'no' | 'vote';

interface Wording {
  /** The reply's field. Each form has its own, so that an answer to one is never read as an answer to another. */
  field: string;
  /** What each market is mapped to. */
  value: string;
  template: string;
}

/** These are no saved prompts: made the active one, they would turn an ordinary run's numbers upside down. */
export const FORMS: Record<Form, Wording> = {
  no: {
    field: 'probabilities_of_no',
    value: 'the probability that it resolves NO, as a decimal between 0 and 1',
    template: BUILT_IN_TEMPLATE.replace('that it resolves YES.', 'that it resolves NO.'),
  },
  vote: {
    field: 'votes',
    value: '"YES" or "NO"',
    template: BUILT_IN_TEMPLATE.replace(
      /give the probability[^]*?believe\./,
      'say whether it will resolve YES or NO.',
    ).replace(/5\. Check.*/, '5. Check that your answers agree with each other.'),
  },
};
