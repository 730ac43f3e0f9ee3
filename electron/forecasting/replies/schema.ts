import type { JSONSchema7 } from 'ai';

/** A string, because llama.cpp enforces a pattern but not the bounds of a float. */
const PROBABILITY: JSONSchema7 = { type: 'string', pattern: '^(0\\.[0-9]{1,4}|1\\.0)$' };

/** OpenAI's strict mode wants every field required, so an optional one is nullable instead. */
function objectOf(properties: Record<string, JSONSchema7>): JSONSchema7 {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function textOf(maxLength: number): JSONSchema7 {
  return { type: 'string', maxLength };
}

export function replySchema(names: string[]): JSONSchema7 {
  return objectOf({
    rationale: textOf(1200),
    base_rate: { anyOf: [objectOf({ probability: PROBABILITY, reference_class: textOf(160) }), { type: 'null' }] },
    assumptions: { type: 'array', items: textOf(160), maxItems: 3 },
    probabilities: objectOf(Object.fromEntries(names.map((name) => [name, PROBABILITY]))),
  });
}
