import { formatPercent } from '../../model/format.ts';
import type { Display } from '../display.ts';
import { chancesInWords } from '../outcomes.ts';

type Direction = 'bullish' | 'neutral' | 'bearish';
type Answer = { direction: Direction; confidence: number } | { probabilities: Record<string, number> };

export const display: Display<unknown, Answer> = {
  hint: 'Up, flat or down',
  ruleFields: (typed) => [
    {
      name: 'from',
      label: 'Measured from',
      called: 'the reference',
      kind: 'menu',
      choices: [
        ['period', "An earlier day's value"],
        ['value', 'A stated value'],
      ],
    },
    typed('from') === 'value'
      ? { name: 'value', label: 'Reference value', called: 'the reference value', kind: 'decimal' }
      : { name: 'period', label: 'Reference day', called: 'the reference day', kind: 'date' },
    { name: 'band', label: 'Neutral band, ± percent', called: 'the neutral band', kind: 'decimal' },
    {
      name: 'boundary',
      label: 'Exactly on the band is',
      called: 'the boundary',
      kind: 'menu',
      choices: [
        ['neutral', 'Neutral'],
        ['move', 'A move'],
      ],
    },
  ],
  toRule: (value) => ({
    reference: { [value('from')]: value(value('from')) },
    bandPercent: value('band'),
    boundary: value('boundary'),
  }),
  answerFields: () => [
    {
      name: 'direction',
      label: 'Direction',
      called: 'a direction',
      kind: 'buttons',
      choices: [
        ['bullish', 'Bullish'],
        ['neutral', 'Neutral'],
        ['bearish', 'Bearish'],
      ],
    },
    {
      name: 'confidence',
      label: 'Confidence, in percent',
      called: 'the confidence',
      kind: 'percent',
      placeholder: 'How likely your call is to be right',
    },
  ],
  toAnswer: (_, value) => ({ direction: value('direction') as Direction, confidence: Number(value('confidence')) }),
  fromAnswer: (_, answer) => ('direction' in answer ? answer : {}),
  inWords: (answer) =>
    'direction' in answer
      ? `${answer.direction} ${formatPercent(answer.confidence)}`
      : chancesInWords(answer.probabilities),
};
