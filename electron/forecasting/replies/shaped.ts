import { faultInAnswer, type Rule, shapeOf } from '../../../shared/shapes/index.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import { type Stated, Unreadable } from '../../../shared/shapes/reply.ts';
import { onlyValue } from './by-market.ts';
import { isObject, type Loose } from './loose-json.ts';
import { type Answer, notesIn, objectIn, type Reading, readReply, tryReading } from './read.ts';

function plain(value: Loose): Stated {
  if (isObject(value)) return Object.fromEntries(value.fields.map(([name, field]) => [name, plain(field)]));
  return Array.isArray(value) ? value.map(plain) : value;
}

/** A label that a reply made up may hold a number, and answers to a challenge are sealed. */
export function withoutLabels(problem: string): string {
  return problem.replace(/(?<=not asked):.*/s, '.');
}

/** Reads a model's words with the reader of the question's shape. Such an answer is whole, or it is none. */
export function readShapedReply(text: string, names: string[], rule: Rule): Reading {
  return tryReading((): Answer => {
    let notes = notesIn({ fields: [] });
    const shaped = shapeOf(rule).reply.read(rule, {
      probabilities() {
        const { answer, problem } = readReply(text, names);
        if (problem !== null || !answer) throw new Unreadable(withoutLabels(problem ?? ''));
        notes = answer;
        return answer.probabilities.filter((value) => value !== null);
      },
      field(name) {
        const object = objectIn(text, name.replaceAll('_', ''));
        notes = notesIn(object);
        return plain(onlyValue(object, name) ?? null);
      },
    });
    if (faultInAnswer(rule, shaped)) throw new Unreadable('The answer does not fit the question.');
    return { ...notes, shaped, probabilities: stateAnswer(rule, shaped).probabilities };
  });
}
