import { z } from 'zod';

function parsed<Value>(schema: z.ZodType<Value>, body: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(body)).data;
  } catch {
    return undefined;
  }
}

/** Thoughts are no part of an answer. Anthropic gives a structured one as the input of a tool. */
const parts = z
  .array(
    z.object({
      type: z.string().optional(),
      text: z.string().nullish(),
      thought: z.boolean().nullish(),
      input: z.unknown().optional(),
    }),
  )
  .transform((all) => {
    const structured = all.find(({ type }) => type === 'tool_use');
    if (structured) return JSON.stringify(structured.input);
    return all
      .map(({ type = 'text', text, thought }) => (/^(output_)?text$/.test(type) && !thought ? (text ?? '') : ''))
      .join('');
  });

const words = z.union([
  z
    .object({ choices: z.array(z.object({ message: z.object({ content: z.string().or(parts) }) })) })
    .transform(({ choices }) => choices[0]?.message.content),
  z.object({ content: parts }).transform(({ content }) => content),
  z
    .object({ output: z.array(z.object({ content: parts.nullish() })) })
    .transform(({ output }) => output.map(({ content }) => content ?? '').join('')),
  z
    .object({ candidates: z.array(z.object({ content: z.object({ parts }) })) })
    .transform(({ candidates }) => candidates[0]?.content.parts),
]);

/** The model's own words within a raw reply. A job reads a new reply and a stored one alike through this. */
export function wordsIn(body = ''): string | undefined {
  return parsed(words, body)?.toWellFormed();
}

const served = z.object({ model: z.string().optional(), modelVersion: z.string().optional() });

/** The SDK would answer with the model that was asked for where a server names none. */
export function servedModelIn(body: string): string | undefined {
  const { model, modelVersion } = parsed(served, body) ?? {};
  return (model ?? modelVersion)?.slice(0, 200).toWellFormed() || undefined;
}

const message = z.object({ message: z.string() }).transform((value) => value.message);
const complaint = z.union([
  z.object({ error: z.string().or(message) }).transform(({ error }) => error),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
  message,
]);

/** The message of an error body, in any of the usual shapes. */
export function complaintIn(body: string): string | undefined {
  return parsed(complaint, body);
}
