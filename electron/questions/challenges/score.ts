import type { ChallengeScore } from '../../../shared/contract/challenges.ts';
import { outcomesOf, type Rule } from '../../../shared/model/challenge.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Settlement } from '../../../shared/model/settlement.ts';
import type { Answer } from '../../../shared/model/submission.ts';
import { quantile } from '../../../shared/scoring/bootstrap.ts';
import { brier } from '../../../shared/scoring/brier.ts';
import { crpsPoints, empiricalCrps, normalCrps } from '../../../shared/scoring/crps.ts';
import { directionPoints } from '../../../shared/scoring/direction.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { rankedProbability } from '../../../shared/scoring/ranked-probability.ts';

/** Central intervals, with their half-widths in standard deviations. */
export const INTERVALS = [
  { level: 0.5, z: 0.6744897501960817 },
  { level: 0.8, z: 1.2815515655446004 },
  { level: 0.95, z: 1.959963984540054 },
];

const NONE = { correct: null, points: null, brier: null, rankedProbability: null, crps: null, scaledCrps: null };

/** One for each of the rule's outcomes, in its order. A call leaves (1 − c)/2 to each other direction. */
export function probabilitiesOf(rule: Rule, answer: Answer): number[] {
  if ('probability' in answer) return [answer.probability, 1 - answer.probability];
  return outcomesOf(rule).map((outcome) => {
    if ('direction' in answer) return outcome === answer.direction ? answer.confidence : (1 - answer.confidence) / 2;
    return required('probabilities' in answer ? answer.probabilities[outcome] : null, `probability of ${outcome}`);
  });
}

/** The mean of an answer to a number. */
export function centreOf(answer: Answer): number {
  return 'samples' in answer ? meanOf(answer.samples) : required('mean' in answer ? answer.mean : null, 'mean');
}

export function isInside(answer: Answer, value: number, { level, z }: (typeof INTERVALS)[number]): boolean {
  if ('mean' in answer) return Math.abs(value - answer.mean) <= z * answer.deviation;
  const samples = Float64Array.from('samples' in answer ? answer.samples : []);
  return value >= quantile(samples, (1 - level) / 2) && value <= quantile(samples, (1 + level) / 2);
}

function scoreNumber(scale: number, answer: Answer, value: number): ChallengeScore {
  const crps =
    'mean' in answer
      ? normalCrps(answer.mean, answer.deviation, value)
      : empiricalCrps(required('samples' in answer ? answer.samples : null, 'samples'), value);
  return { ...NONE, crps, scaledCrps: crps / scale, points: crpsPoints(crps, scale) };
}

export function scoreAnswer(rule: Rule, answer: Answer, { outcome, value }: Settlement): ChallengeScore {
  if (rule.shape === 'number') return scoreNumber(rule.scale, answer, Number(required(value, 'value')));
  const stated = probabilitiesOf(rule, answer);
  const happened = outcomesOf(rule).indexOf(required(outcome, 'outcome'));
  const largest = Math.max(...stated);
  const correct =
    'direction' in answer
      ? answer.direction === outcome
      : stated.indexOf(largest) === happened && stated.lastIndexOf(largest) === happened;
  return {
    ...NONE,
    correct,
    brier: meanOf(stated.map((probability, index) => brier(probability, Number(index === happened)))),
    points:
      rule.shape === 'direction'
        ? directionPoints('confidence' in answer ? answer.confidence : largest, correct)
        : null,
    rankedProbability: rule.shape === 'category' && rule.ordered ? rankedProbability(stated, happened) : null,
  };
}
