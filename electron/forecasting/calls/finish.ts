import { z } from 'zod';
import { parsed } from '../../platform/reading/json.ts';
import { ANSWER_TOOL } from './bodies.ts';

/** Why a model stopped writing. Only after `stop` are its words an answer. */
export interface Finish {
  kind: 'stop' | 'length' | 'refusal' | 'tools' | 'other';
  /** The provider's own word for it. */
  reason: string;
}

const word = z.string().nullish();
const blocks = z.array(z.object({ type: word, name: word }));

const chat = z
  .object({ choices: z.array(z.object({ finish_reason: word, message: z.object({ refusal: word }).nullish() })) })
  .transform(({ choices: [first] }) => (first?.message?.refusal ? 'refusal' : first?.finish_reason));

const anthropic = z
  .object({ content: blocks, stop_reason: word })
  .transform(({ content, stop_reason: reason }) =>
    reason === 'tool_use' && content.some(({ name }) => name === ANSWER_TOOL) ? 'stop' : reason,
  );

const responses = z
  .object({
    output: z.array(z.object({ type: word, content: blocks.nullish() })),
    status: word,
    incomplete_details: z.object({ reason: word }).nullish(),
  })
  .transform(({ output, status, incomplete_details: details }) => {
    const types = output.flatMap(({ type, content }) => [type, ...(content ?? []).map((part) => part.type)]);
    return details?.reason ?? types.find((type) => type === 'refusal' || type === 'function_call') ?? status;
  });

const gemini = z
  .object({
    candidates: z.array(z.object({ finishReason: word })).nullish(),
    promptFeedback: z.object({ blockReason: word }).nullish(),
  })
  .transform(({ candidates, promptFeedback }) =>
    promptFeedback?.blockReason ? `prompt blocked: ${promptFeedback.blockReason}` : candidates?.[0]?.finishReason,
  );

const stated = z.union([chat, anthropic, responses, gemini]);

const KINDS: [Finish['kind'], RegExp][] = [
  ['stop', /^(stop|stop_sequence|end_turn|completed|eos|eos_token)$/i],
  ['length', /^(length|model_length|max_(output_)?tokens|model_context_window_exceeded|continuation)$/i],
  ['refusal', /^(refusal|content_filter|safety|recitation|blocklist|prohibited_content|spii|prompt blocked.*)$/i],
  ['tools', /^(tool_calls|tool_use|function_call)$/],
];

/** Read from the raw reply, so that a stored one is judged as a new one is. Some compatible servers give no reason. */
export function finishIn(body = ''): Finish {
  const reason = (parsed(stated, body) || 'stop').slice(0, 40).replace(/[^\w :]/g, '');
  return { kind: KINDS.find(([, words]) => words.test(reason))?.[0] ?? 'other', reason };
}
