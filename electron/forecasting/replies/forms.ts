import type { Rule } from '../../../shared/shapes/index.ts';
import { type JsonSchema, PROBABILITY } from '../../../shared/shapes/reply.ts';

/** Another way to ask than for the probability of YES: for that of NO, or for a plain YES or NO. */
export type Form = 'no' | 'vote';

/** What a reply has to answer. */
export interface Asked {
  /** Of the markets. */
  names: string[];
  form?: Form | null;
  /** Of a question that has a shape. */
  rule?: Rule | null;
}

interface Wording {
  /** The reply's field. Each form has its own, so that an answer to one is never read as an answer to another. */
  field: string;
  /** What each market is mapped to, in words and as a schema. */
  value: string;
  schema: JsonSchema;
}

export const USUAL_FORM: Wording = { field: 'probabilities', value: 'a decimal between 0 and 1', schema: PROBABILITY };

export const FORMS: Record<Form, Wording> = {
  no: {
    field: 'probabilities_of_no',
    value: 'the probability that it resolves NO, as a decimal between 0 and 1',
    schema: PROBABILITY,
  },
  vote: { field: 'votes', value: '"YES" or "NO"', schema: { type: 'string', enum: ['YES', 'NO'] } },
};
