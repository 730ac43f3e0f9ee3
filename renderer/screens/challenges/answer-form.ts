import type { ChallengeDetail, SubmissionInput, SubmissionView } from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { isWebLink } from '../../../shared/model/links.ts';
import { readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';
import type { Direction } from '../../../shared/shapes/direction/index.ts';
import type { Answer, Rule } from '../../../shared/shapes/index.ts';
import { faultInAnswer, outcomesOf } from '../../../shared/shapes/index.ts';
import { linesOf, typedDecimal, typedText } from './form.ts';

export interface AnswerForm {
  name: string;
  direction: Direction | null;
  /** The confidence in a direction, or the probability of yes. */
  percent: string;
  /** One for each category. */
  percents: string[];
  mean: string;
  deviation: string;
  rationale: string;
  sources: string;
  baseRate: string;
  referenceClass: string;
  assumptions: string;
  reason: string;
}

export function lastBy({ submissions }: ChallengeDetail, name: string): SubmissionView | undefined {
  return submissions.findLast(({ forecaster }) => forecaster.type === 'person' && forecaster.name === name.trim());
}

/** A revision starts from the submission that it revises. */
export function initialAnswer(challenge: ChallengeDetail, name: string): AnswerForm {
  const last = lastBy(challenge, name);
  const said: Partial<{
    direction: Direction;
    confidence: number;
    probability: number;
    probabilities: Record<string, number>;
    mean: number;
    deviation: number;
    samples: number[];
  }> = last?.answer ?? {};
  const spell = (probability: number | undefined): string =>
    probability === undefined ? '' : spellPercent(probability);
  return {
    name,
    direction: said.direction ?? null,
    percent: spell(said.confidence ?? said.probability),
    percents: outcomesOf(challenge.rule).map((outcome) => spell(said.probabilities?.[outcome])),
    mean: said.mean?.toString() ?? '',
    deviation: said.deviation?.toString() ?? '',
    rationale: '',
    sources: last?.sources.map(({ url, title }) => url ?? title).join('\n') ?? '',
    baseRate: spell(last?.baseRate?.probability),
    referenceClass: last?.baseRate?.referenceClass ?? '',
    assumptions: last?.assumptions.join('\n') ?? '',
    reason: '',
  };
}

function typedPercent(text: string, name: string): number {
  const probability = readTypedPercent(typedText(text, name));
  if (probability === null || Number.isNaN(probability))
    throw new UserError(`Write ${name} as a number from 0 to 100.`);
  return probability;
}

function answerOf(rule: Rule, form: AnswerForm): Answer {
  switch (rule.shape) {
    case 'direction':
      if (!form.direction) throw new UserError('Choose a direction.');
      return { direction: form.direction, confidence: typedPercent(form.percent, 'the confidence') };
    case 'binary':
      return { probability: typedPercent(form.percent, 'the probability') };
    case 'number': {
      const mean = Number(typedDecimal(form.mean, 'the mean'));
      const deviation = Number(typedDecimal(form.deviation, 'the deviation'));
      if (deviation <= 0) throw new UserError('The deviation must be above 0.');
      return { mean, deviation };
    }
    case 'category':
      return {
        probabilities: Object.fromEntries(
          rule.categories.map((name, index) => [name, typedPercent(form.percents[index] ?? '', `"${name}"`)]),
        ),
      };
  }
}

/** Throws a `UserError` that names the first thing missing. */
export function submissionOf(challenge: ChallengeDetail, form: AnswerForm): SubmissionInput & { name: string } {
  const answer = answerOf(challenge.rule, form);
  const fault = faultInAnswer(challenge.rule, answer);
  if (fault) throw new UserError(fault);
  const hasBaseRate = (form.baseRate + form.referenceClass).trim() !== '';
  return {
    challenge: challenge.id,
    name: typedText(form.name, 'your name'),
    answer,
    reason: lastBy(challenge, form.name) && typedText(form.reason, 'the reason'),
    rationale: form.rationale.trim() || undefined,
    sources: linesOf(form.sources).map((line) => (isWebLink(line) ? { url: line } : { title: line })),
    baseRate: hasBaseRate
      ? {
          probability: typedPercent(form.baseRate, 'the base rate'),
          referenceClass: typedText(form.referenceClass, 'the reference class'),
        }
      : undefined,
    assumptions: linesOf(form.assumptions),
  };
}
