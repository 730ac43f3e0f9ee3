import { z } from 'zod';
import { decimal, label } from '../model/common.ts';
import { required, UserError } from '../model/errors.ts';
import { Exact, isAbove } from '../model/exact.ts';
import { rankedProbability } from '../scoring/ranked-probability.ts';
import { type Field, NAMED_BY_HAND } from './display.ts';
import {
  byOutcome,
  chancesInWords,
  faultInProbabilities,
  inOrderOf,
  poolOutcomes,
  replyByOutcome,
  scoreOutcomes,
} from './outcomes.ts';
import { BRIER_LOSS, BRIER_SHOWN, defineShape } from './shape.ts';

export const categoryShape = defineShape({
  title: 'Category',
  rule: z.strictObject({
    shape: z.literal('category'),
    categories: z.array(label).min(2).max(100),
    ordered: z.boolean(),
    cuts: z
      .strictObject({
        values: z.array(decimal).describe('Rising, one between each two categories'),
        boundary: z.enum(['lower', 'upper']).describe('Which category owns a value exactly on a cut'),
      })
      .optional()
      .describe('Absent where a person names the outcome'),
  }),
  answers: [byOutcome],
  forms: '{probabilities: {category: probability}}',
  reply: replyByOutcome<{ categories: string[] }>(({ categories }) => categories),
  scoring: 'brier',
  faultInRule({ categories, cuts, ordered }) {
    if (new Set(categories.map((name) => name.trim().toLowerCase())).size < categories.length)
      return 'Categories must differ.';
    if (categories.includes('__proto__')) return 'A category cannot be named __proto__.';
    if (!cuts) return null;
    if (!ordered) return 'Categories that are cut from a number are ordered.';
    const wanted = categories.length - 1;
    if (cuts.values.length !== wanted) return `Give one cut between each two categories: ${wanted} in all.`;
    const rises = cuts.values.every((cut, index) => new Exact(cut).gt(cuts.values[index - 1] ?? -Infinity));
    return rises ? null : 'Each cut must be above the one before.';
  },
  faultInAnswer: ({ categories }, answer) => faultInProbabilities(categories, answer.probabilities),
  outcomes: ({ categories }) => categories,
  probabilities: ({ categories }, answer) => inOrderOf(categories, answer.probabilities),
  needsValue: ({ cuts }) => cuts !== undefined,
  outcomeOf({ categories, cuts }, value) {
    const { values, boundary } = required(cuts, 'cuts');
    return categories[values.filter((cut) => isAbove(value, cut, boundary === 'upper')).length];
  },
  score({ categories, ordered }, answer, { outcome }) {
    const stated = inOrderOf(categories, answer.probabilities);
    const happened = categories.indexOf(required(outcome, 'outcome'));
    return {
      ...scoreOutcomes(stated, happened),
      rankedProbability: ordered ? rankedProbability(stated, happened) : null,
    };
  },
  measures: {
    loss: BRIER_LOSS,
    shown: [
      BRIER_SHOWN,
      {
        field: 'rankedProbability',
        name: 'RPS',
        meaning:
          'The ranked probability score, over ordered categories alone: a near miss costs less. Lower is better.',
      },
    ],
    pool({ categories }, answers, method) {
      const stated = answers.map((one) => inOrderOf(categories, one.probabilities));
      return poolOutcomes(categories, stated, method);
    },
  },
  describeOutcome({ categories, cuts, ordered }) {
    if (!cuts) return `One of${ordered ? ', in this order' : ''}: ${categories.map((name) => `"${name}"`).join(', ')}.`;
    const [over, under] = cuts.boundary === 'upper' ? ['at least', 'under'] : ['over', 'at most'];
    const ranges = categories.map((name, index) => {
      const [low, high] = [cuts.values[index - 1], cuts.values[index]];
      return `"${name}" if ${[low && `${over} ${low}`, high && `${under} ${high}`].filter(Boolean).join(' and ')}`;
    });
    return `${ranges.join('; ')}.`;
  },
  describeScoring: ({ ordered }) => (ordered ? 'Brier, with the ranked probability score beside it.' : 'Brier.'),
  display: {
    hint: 'One of several outcomes',
    ruleFields: (typed, isManual): Field[] => [
      { name: 'categories', label: 'Categories', kind: 'lines', placeholder: 'One to a line, lowest first' },
      {
        name: 'cuts',
        label: 'Cuts',
        kind: 'decimals',
        isOptional: true,
        placeholder: 'The values between them, one to a line',
        hint: isManual ? NAMED_BY_HAND : undefined,
      },
      typed('cuts')
        ? {
            name: 'boundary',
            label: 'Exactly on a cut is',
            kind: 'menu',
            choices: { upper: 'The upper category', lower: 'The lower category' },
          }
        : { name: 'order', label: 'Order', kind: 'menu', choices: { none: 'They have none', listed: 'As listed' } },
    ],
    toRule(value) {
      const categories = value('categories').split('\n');
      if (categories.length < 2) throw new UserError('Name at least two categories.');
      if (!value('cuts')) return { categories, ordered: value('order') === 'listed' };
      return { categories, ordered: true, cuts: { values: value('cuts').split('\n'), boundary: value('boundary') } };
    },
    answerFields: ({ categories }) =>
      categories.map((name) => ({ name, label: `${name}, in percent`, kind: 'percent' })),
    toAnswer: ({ categories }, value) => ({
      probabilities: Object.fromEntries(categories.map((name) => [name, Number(value(name))])),
    }),
    fromAnswer: (_, { probabilities }) => probabilities,
    inWords: ({ probabilities }) => chancesInWords(probabilities),
  },
});
