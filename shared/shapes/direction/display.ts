import { formatPercent } from '../../model/format.ts';
import type { Display, Field } from '../display.ts';
import { chancesInWords } from '../outcomes.ts';

type Direction = 'bullish' | 'neutral' | 'bearish';
type Answer = { direction: Direction; confidence: number } | { probabilities: Record<string, number> };

export const display: Display<unknown, Answer> = {
  hint: 'Up, flat or down',
  ruleFields: (typed): Field[] => [
    {
      name: 'from',
      label: 'Measured from',
      kind: 'menu',
      choices: { period: "An earlier day's value", value: 'A stated value' },
    },
    typed('from') === 'value'
      ? { name: 'value', label: 'Reference value', kind: 'decimal' }
      : { name: 'period', label: 'Reference day', kind: 'date' },
    { name: 'band', label: 'Neutral band, ± percent', kind: 'decimal' },
    {
      name: 'boundary',
      label: 'Exactly on the band is',
      kind: 'menu',
      choices: { neutral: 'Neutral', move: 'A move' },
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
      kind: 'buttons',
      choices: { bullish: 'Bullish', neutral: 'Neutral', bearish: 'Bearish' },
    },
    {
      name: 'confidence',
      label: 'Confidence, in percent',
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
