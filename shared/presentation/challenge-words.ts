import type { Consensus, SettlementView } from '../contract/challenges.ts';
import { countOf, formatFixed, formatPercent, NO_VALUE } from '../model/format.ts';
import { withoutOverrides } from '../model/overrides.ts';
import type { Answer, Shape } from '../shapes/index.ts';
import type { AnswerScore } from '../shapes/shape.ts';

export const SHAPE_NAMES: Record<Shape, string> = {
  direction: 'Direction',
  number: 'Number',
  binary: 'Yes/no',
  category: 'Category',
};

function chanceOf(outcome: string, probability: number): string {
  return `${withoutOverrides(outcome)} ${formatPercent(probability)}`;
}

function formatQuantity(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function answerInWords(answer: Answer): string {
  if ('direction' in answer) return `${answer.direction} ${formatPercent(answer.confidence)}`;
  if ('probability' in answer) return `yes ${formatPercent(answer.probability)}`;
  if ('mean' in answer) return `${answer.mean} ± ${answer.deviation}`;
  if ('samples' in answer) {
    const { samples } = answer;
    return `${countOf(samples.length, 'sample')}, ${formatQuantity(Math.min(...samples))} to ${formatQuantity(Math.max(...samples))}`;
  }
  // The ledger keeps them by name, so the rule's order is lost. Likeliest first survives a clipped cell.
  return Object.entries(answer.probabilities)
    .sort(([, a], [, b]) => b - a)
    .map(([outcome, probability]) => chanceOf(outcome, probability))
    .join(', ');
}

export function resultInWords(settlement: SettlementView | null): string {
  if (!settlement) return NO_VALUE;
  const { outcome, value, reference, reason } = settlement;
  const observed = reference === null ? value : `${reference} → ${value}`;
  return withoutOverrides(
    reason ?? (outcome && observed ? `${outcome} (${observed})` : (outcome ?? observed ?? NO_VALUE)),
  );
}

export function scoreInWords(score: AnswerScore | null): string {
  if (!score) return NO_VALUE;
  const { points, crps, brier, rankedProbability } = score;
  return [
    points !== null && `${formatFixed(points, 1)} points`,
    crps !== null && `CRPS ${formatQuantity(crps)}`,
    brier !== null && `Brier ${formatFixed(brier, 4)}`,
    rankedProbability !== null && `RPS ${formatFixed(rankedProbability, 4)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function consensusInWords({ entrants, mean, probabilities }: Consensus): string {
  const parts = probabilities.map(({ outcome, probability }) => chanceOf(outcome, probability));
  return `Consensus of ${entrants}: ${mean === null ? parts.join(', ') : formatQuantity(mean)}.`;
}
