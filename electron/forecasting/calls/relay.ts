import { z } from 'zod';
import { abilitiesOf, type ModelSettings, type Provider } from '../../../shared/model/forecaster.ts';
import { parsed } from '../../platform/reading/json.ts';
import { wordsIn } from './bodies.ts';
import type { RelayedCall, Usage } from './call.ts';
import { tokensOf } from './sdk.ts';

/** How a provider speaks OpenAI's formats. */
interface Dialect {
  /** What stands between its base URL and an endpoint. */
  prefix: string;
  /** The field of a chat request that limits the reply. */
  limitField: 'max_tokens' | 'max_completion_tokens';
  hasResponses: boolean;
}

const COMPATIBLE: Dialect = { prefix: '', limitField: 'max_tokens', hasResponses: true };

const DIALECTS: Partial<Record<Provider, Dialect>> = {
  openai: { ...COMPATIBLE, limitField: 'max_completion_tokens' },
  anthropic: { ...COMPATIBLE, hasResponses: false },
  google: { ...COMPATIBLE, prefix: '/openai', hasResponses: false },
  local: { ...COMPATIBLE, hasResponses: false },
};

export function dialectOf({ provider }: ModelSettings): Dialect {
  // A model that Reckoner runs itself has no server, and takes only chat requests.
  return DIALECTS[provider] ?? { ...COMPATIBLE, hasResponses: !abilitiesOf({ provider }).address };
}

const count = z.number().optional().catch(undefined);
const details = z.object({ cached_tokens: count, cache_write_tokens: count, reasoning_tokens: count }).nullish();

const completion = z
  .object({
    choices: z.array(z.object({ message: z.object({}) })).optional(),
    output: z.array(z.object({})).optional(),
    usage: z
      .object({
        prompt_tokens: count,
        input_tokens: count,
        completion_tokens: count,
        output_tokens: count,
        total_tokens: count,
        prompt_tokens_details: details,
        input_tokens_details: details,
        completion_tokens_details: details,
        output_tokens_details: details,
      })
      .nullish(),
  })
  .refine(({ choices, output }) => choices ?? output);

/** Sends an outside agent's request as it stands, and reads only the usage from the reply. */
export async function relay(
  settings: ModelSettings,
  key: string | undefined,
  call: RelayedCall,
  send: typeof fetch,
): Promise<Usage> {
  const response = await send(`${settings.baseUrl}${dialectOf(settings).prefix}/${call.endpoint}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(call.relay),
  });
  const body = await response.text();
  const reply = response.ok ? parsed(completion, body) : undefined;
  if (!reply) throw new Error('No completion came');
  const usage = reply.usage ?? {};
  const input = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const output = usage.completion_tokens_details ?? usage.output_tokens_details;
  return tokensOf(
    {
      inputTokens: {
        total: usage.prompt_tokens ?? usage.input_tokens,
        noCache: undefined,
        cacheRead: input?.cached_tokens,
        cacheWrite: input?.cache_write_tokens,
      },
      outputTokens: {
        total: usage.completion_tokens ?? usage.output_tokens,
        text: undefined,
        reasoning: output?.reasoning_tokens,
      },
      raw: { total_tokens: usage.total_tokens },
    },
    Boolean(wordsIn(body)) || /"(tool_calls|function_call)"/.test(body),
  );
}
