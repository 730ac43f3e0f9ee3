import { UserError } from '../../model/errors.ts';
import { type Display, type Field, NAMED_BY_HAND } from '../display.ts';
import { chancesInWords } from '../outcomes.ts';

export const display: Display<{ categories: string[] }, { probabilities: Record<string, number> }> = {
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
  answerFields: ({ categories }) => categories.map((name) => ({ name, label: `${name}, in percent`, kind: 'percent' })),
  toAnswer: ({ categories }, value) => ({
    probabilities: Object.fromEntries(categories.map((name) => [name, Number(value(name))])),
  }),
  fromAnswer: (_, { probabilities }) => probabilities,
  inWords: ({ probabilities }) => chancesInWords(probabilities),
};
