import { shapeOf } from '../../../shared/shapes/index.ts';
import { type JsonSchema, objectOf, PROBABILITY, type ReplyField, schemaByMarket } from '../../../shared/shapes/reply.ts';
import { type Asked, FORMS, USUAL_FORM } from './forms.ts';

function textOf(maxLength: number): JsonSchema {
  return { type: 'string', maxLength };
}

/** The fields that hold a reply's answer: a form's, a shape's, or a probability for each market. */
export function answerFields({ names, form, rule }: Asked): Record<string, ReplyField> {
  if (rule) return shapeOf(rule).reply.fields(names);
  const { field, value, schema } = form ? FORMS[form] : USUAL_FORM;
  const wording = `an object that maps the name of every market, exactly as quoted above, to ${value}`;
  return { [field]: { wording, schema: schemaByMarket(names, schema) } };
}

export function replySchema(asked: Asked): JsonSchema {
  const notes = {
    base_rate: { anyOf: [objectOf({ probability: PROBABILITY, reference_class: textOf(160) }), { type: 'null' }] },
    assumptions: { type: 'array', items: textOf(160), maxItems: 3 },
  };
  const own = Object.entries(answerFields(asked)).map(([name, { schema }]) => [name, schema] as const);
  return objectOf({ rationale: textOf(1200), ...(!asked.form && notes), ...Object.fromEntries(own) });
}
