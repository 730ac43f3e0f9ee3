import { z } from 'zod';
import { parsed } from '../../platform/reading/json.ts';
import type { ToolUse } from './call.ts';

/** An Anthropic model with no structured output gives its answer as the input of a tool, which the SDK names so. */
export const ANSWER_TOOL = 'json';

/** Thoughts are no part of an answer. */
const parts = z
  .array(
    z.object({
      type: z.string().optional(),
      text: z.string().nullish(),
      refusal: z.string().nullish(),
      thought: z.boolean().nullish(),
      name: z.string().optional(),
      input: z.unknown().optional(),
    }),
  )
  .transform((all) => {
    const structured = all.find(({ type, name }) => type === 'tool_use' && name === ANSWER_TOOL);
    if (structured) return JSON.stringify(structured.input);
    return all
      .map(({ type = 'text', text, refusal, thought }) => (/^(output_)?text$/.test(type) && !thought ? text : refusal))
      .join('');
  });

const chatMessage = z.object({ content: z.string().or(parts).nullish(), refusal: z.string().nullish() });

const words = z.union([
  z
    .object({ choices: z.array(z.object({ message: chatMessage })) })
    .transform(({ choices: [first] }) => first?.message.refusal || (first?.message.content ?? undefined)),
  z.object({ content: parts }).transform(({ content }) => content),
  z
    .object({ output: z.array(z.object({ content: parts.nullish(), phase: z.string().nullish() })) })
    .transform(({ output }) => output.map(({ content, phase }) => (phase === 'commentary' ? '' : content)).join('')),
  z
    .object({ candidates: z.array(z.object({ content: z.object({ parts }) })) })
    .transform(({ candidates }) => candidates[0]?.content.parts),
]);

/** The model's own words within a raw reply. A job reads a new reply and a stored one alike through this. */
export function wordsIn(body = ''): string | undefined {
  return parsed(words, body)?.toWellFormed();
}

const named = z.object({ name: z.string(), arguments: z.unknown().optional() });

/** A call of a tool as each provider writes it. */
const use = z
  .union([
    z.object({ function: named }).transform((call) => call.function),
    named.extend({ type: z.literal('function_call') }),
    z
      .object({ type: z.literal('tool_use'), name: z.string(), input: z.unknown() })
      .transform(({ name, input }) => ({ name, arguments: input })),
    z
      .object({ functionCall: z.object({ name: z.string(), args: z.unknown().optional() }) })
      .transform(({ functionCall: { name, args } }) => ({ name, arguments: args })),
  ])
  .transform(({ name, arguments: given = {} }) => ({
    name,
    input: typeof given === 'string' ? given : JSON.stringify(given),
  }));

const items = z.array(z.unknown());
const mayHoldUses = z.union([
  z
    .object({ choices: z.array(z.object({ message: z.object({ tool_calls: items }) })) })
    .transform(({ choices }) => choices[0]?.message.tool_calls),
  z.object({ content: items }).transform(({ content }) => content),
  z.object({ output: items }).transform(({ output }) => output),
  z
    .object({ candidates: z.array(z.object({ content: z.object({ parts: items }) })) })
    .transform(({ candidates }) => candidates[0]?.content.parts),
]);

/** The first call of a tool within a raw reply. */
export function toolUseIn(body = ''): ToolUse | undefined {
  const uses = parsed(mayHoldUses, body)?.flatMap((item) => use.safeParse(item).data ?? []);
  return uses?.find(({ name }) => name !== ANSWER_TOOL);
}

const served = z.object({ model: z.string().optional(), modelVersion: z.string().optional() });

/** The SDK would answer with the model that was asked for where a server names none. */
export function servedModelIn(body: string): string | undefined {
  const { model, modelVersion } = parsed(served, body) ?? {};
  return (model ?? modelVersion)?.slice(0, 200).toWellFormed() || undefined;
}

/** OpenRouter's own message says only that a provider failed. That provider's words are in `metadata.raw`. */
const message = z
  .object({ message: z.string(), metadata: z.object({ raw: z.unknown().optional() }).nullish().catch(null) })
  .transform(({ message: own, metadata }): string => {
    if (!metadata?.raw) return own;
    const raw = typeof metadata.raw === 'string' ? metadata.raw : JSON.stringify(metadata.raw);
    return `${own}: ${complaintIn(raw) ?? raw}`;
  });
const withError = z.object({ error: z.string().min(1).or(message) }).transform(({ error }) => error);
const complaint = z.union([
  withError,
  z.object({ choices: z.array(withError) }).transform(({ choices }) => choices[0]),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
  message,
]);

/** The message of an error body, in any of the usual shapes. */
export function complaintIn(body: string): string | undefined {
  return parsed(complaint, body);
}
