import { countOf, formatQuantity } from '../../model/format.ts';
import type { Display } from '../display.ts';
import { centreOf, type Distribution, INTERVALS, rangeOf } from './distribution.ts';

export const display: Display<{ unit?: string }, Distribution> = {
  hint: 'A value, with its spread',
  ruleFields: () => [
    { name: 'unit', label: 'Unit', kind: 'text', isOptional: true },
    { name: 'scale', label: 'Scale', kind: 'positive', hint: 'A typical miss. A CRPS of this size earns 50 points.' },
  ],
  toRule: (value) => ({ unit: value('unit') || undefined, scale: Number(value('scale')) }),
  answerFields: ({ unit }) => [
    { name: 'mean', label: unit ? `Mean, in ${unit}` : 'Mean', kind: 'decimal' },
    { name: 'deviation', label: 'Standard deviation', kind: 'positive', hint: 'Two times in three, you miss by less.' },
  ],
  toAnswer: (_, value) => ({ mean: Number(value('mean')), deviation: Number(value('deviation')) }),
  fromAnswer: (_, answer) => ('mean' in answer ? answer : {}),
  inWords(answer) {
    if ('mean' in answer) return `${answer.mean} ± ${answer.deviation}`;
    const { samples } = answer;
    return `${countOf(samples.length, 'sample')}, ${formatQuantity(Math.min(...samples))} to ${formatQuantity(Math.max(...samples))}`;
  },
  spread: (answer) => ({
    centre: centreOf(answer),
    intervals: INTERVALS.map((interval) => ({ level: interval.level, range: rangeOf(answer, interval) })),
  }),
};
