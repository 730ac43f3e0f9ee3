import { formatPercent } from '../../model/format.ts';
import { type Display, NAMED_BY_HAND } from '../display.ts';

export const display: Display<unknown, { probability: number }> = {
  hint: 'One probability',
  ruleFields: (_, isManual) => [
    {
      name: 'threshold',
      label: 'Yes if above',
      kind: 'decimal',
      isOptional: isManual,
      hint: isManual ? NAMED_BY_HAND : undefined,
    },
    { name: 'boundary', label: 'Exactly on it is', kind: 'menu', choices: { no: 'No', yes: 'Yes' } },
  ],
  toRule: (value) =>
    value('threshold') ? { threshold: { value: value('threshold'), boundary: value('boundary') } } : {},
  answerFields: () => [{ name: 'probability', label: 'Probability of yes, in percent', kind: 'percent' }],
  toAnswer: (_, value) => ({ probability: Number(value('probability')) }),
  fromAnswer: (_, answer) => answer,
  inWords: ({ probability }) => `yes ${formatPercent(probability)}`,
};
