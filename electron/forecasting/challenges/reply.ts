import type { SubmissionInput } from '../../../shared/contract/challenges.ts';
import type { Answer, Rule } from '../../../shared/shapes/index.ts';
import { answer as answerSchema, faultInAnswer, outcomesOf } from '../../../shared/shapes/index.ts';
import { isObject, type LooseObject } from '../replies/loose-json.ts';
import { readProbability, Unreadable, valuesOf } from '../replies/probabilities.ts';
import { objectIn, readReply, textOf } from '../replies/read.ts';

type Said = Pick<SubmissionInput, 'answer' | 'rationale' | 'baseRate' | 'assumptions'>;

function numberIn(object: LooseObject, field: string): number {
  const [stated = '', other] = new Set(valuesOf(object, field).map(textOf));
  const isPlain = other === undefined && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(stated);
  if (!isPlain) throw new Unreadable(`The reply's "${field}" is not one plain number.`);
  return Number(stated);
}

function readNumber(reply: string): Said {
  const object = objectIn(reply, 'mean');
  const answer = answerSchema.safeParse({
    mean: numberIn(object, 'mean'),
    deviation: numberIn(object, 'deviation'),
  }).data;
  if (!answer) throw new Unreadable('The deviation must be above 0, and both numbers of a plausible size.');
  const [assumptions] = valuesOf(object, 'assumptions');
  const [rate] = valuesOf(object, 'baserate');
  const probability = isObject(rate) ? readProbability(valuesOf(rate, 'probability')[0]) : null;
  const referenceClass = isObject(rate) ? textOf(valuesOf(rate, 'referenceclass')[0]) : '';
  return {
    answer,
    rationale: textOf(valuesOf(object, 'rationale')[0]),
    baseRate: probability !== null && referenceClass ? { probability, referenceClass } : undefined,
    assumptions: (Array.isArray(assumptions) ? assumptions : [assumptions]).map(textOf).filter(Boolean),
  };
}

function readOutcomes(rule: Rule, reply: string): Said {
  const names = rule.shape === 'binary' ? ['yes'] : outcomesOf(rule);
  const read = readReply(reply, names);
  if (read.problem !== null || !read.answer) throw new Unreadable(read.problem ?? '');
  const { probabilities, rationale, baseRate, assumptions } = read.answer;
  const stated = Object.fromEntries(names.map((name, index) => [name, probabilities[index]]));
  const answer: Answer = answerSchema.parse(
    rule.shape === 'binary' ? { probability: stated.yes } : { probabilities: stated },
  );
  // The rule's own message quotes a number, and a job's error is shown while answers are sealed.
  if (faultInAnswer(rule, answer)) {
    const call = rule.shape === 'direction' ? ', and one of them must be the largest' : '';
    throw new Unreadable(`The probabilities must add up to 1${call}.`);
  }
  return { answer, rationale, baseRate, assumptions };
}

/** A model's answer to a challenge. Whatever is in doubt is `Unreadable`, never a guess. */
export function readAnswer(rule: Rule, reply: string): Said {
  const said = rule.shape === 'number' ? readNumber(reply) : readOutcomes(rule, reply);
  const { rationale, baseRate, assumptions } = said;
  return {
    ...said,
    rationale: rationale?.toWellFormed(),
    baseRate: baseRate && { ...baseRate, referenceClass: baseRate.referenceClass.toWellFormed() },
    assumptions: assumptions?.map((assumption) => assumption.toWellFormed()),
  };
}
