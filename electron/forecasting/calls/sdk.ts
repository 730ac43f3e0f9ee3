import { AsyncLocalStorage } from 'node:async_hooks';
import type { LanguageModelV4, LanguageModelV4Usage } from '@ai-sdk/provider';
import { z } from 'zod';
import { required } from '../../../shared/model/errors.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import type { Completion, ModelCall } from './call.ts';

const LEAST_THINKING_TOKENS = 1024;
const budgetedThinking = z.looseObject({ thinking: z.looseObject({ budget_tokens: z.number() }) });

/** The SDK adds Anthropic's thinking budget on top of the reply limit, where no reservation would cover it. */
function withinLimit(send: typeof fetch, limit: number): typeof fetch {
  return (url, init) => {
    const { data } = budgetedThinking.safeParse(typeof init?.body === 'string' ? JSON.parse(init.body) : null);
    if (!data) return send(url, init);
    const budget = Math.max(LEAST_THINKING_TOKENS, Math.min(data.thinking.budget_tokens, Math.floor(limit * 0.75)));
    const body = { ...data, max_tokens: limit, thinking: { ...data.thinking, budget_tokens: budget } };
    return send(url, { ...init, body: JSON.stringify(body) });
  };
}

const COMPATIBLE = 'compatible';
const ownFetch = new AsyncLocalStorage<typeof fetch>();
const compatibleModels = new Map<string, LanguageModelV4>();

/** Making one costs a tenth of a call's work, so it is kept. It holds no key, and finds each call's `fetch` by itself. */
async function compatibleModel(baseURL: string, name: string): Promise<LanguageModelV4> {
  const known = compatibleModels.get(`${baseURL} ${name}`);
  if (known) return known;
  const model = (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
    name: COMPATIBLE,
    baseURL,
    fetch: (url, init) => required(ownFetch.getStore(), 'fetch')(url, init),
    supportsStructuredOutputs: true,
  })(name);
  compatibleModels.set(`${baseURL} ${name}`, model);
  return model;
}

/** Each SDK is loaded on first use. An empty key keeps it from looking in the environment by itself. */
async function modelFor(
  settings: ModelSettings,
  key: string | undefined,
  call: ModelCall,
  send: typeof fetch,
): Promise<LanguageModelV4> {
  const { provider, baseUrl, model = 'agent' } = settings;
  const options = { baseURL: baseUrl, apiKey: key ?? '', fetch: send };
  switch (provider) {
    case 'openai': {
      const openai = (await import('@ai-sdk/openai')).createOpenAI(options);
      return call.viaChat ? openai.chat(model) : openai.responses(model);
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ ...options, fetch: withinLimit(send, call.maxOutputTokens) })(model);
    }
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model);
    case 'openai-compatible':
    case 'prophet-agent':
      return compatibleModel(baseUrl.replace(/\/chat\/completions$/, ''), model);
  }
}

const tokenCount = z.int().nonnegative().optional().catch(undefined);

/** Servers that do not count report zeros, which must not pass for a free call. */
function tokensOf({ inputTokens, outputTokens, raw }: LanguageModelV4Usage, text: string): Partial<Completion> {
  const [input, output] = [tokenCount.parse(inputTokens.total), tokenCount.parse(outputTokens.total)];
  if (!input || output === undefined || (text && !output)) return {};
  // Some compatible servers count reasoning in the total alone.
  return { inputTokens: input, outputTokens: Math.max(output, (tokenCount.parse(raw?.total_tokens) ?? 0) - input) };
}

/** Calls the provider directly: the queue does the retrying, and every reply meets the same reader, with a schema or without. */
export async function complete(
  settings: ModelSettings,
  key: string | undefined,
  call: ModelCall,
  send: typeof fetch,
): Promise<Completion> {
  const { schema, messages, maxOutputTokens } = call;
  const model = await modelFor(settings, key, call, send);
  const { content, finishReason, usage } = await ownFetch.run(send, () =>
    model.doGenerate({
      prompt: messages.map(({ role, content: text }) => ({ role, content: [{ type: 'text', text }] })),
      responseFormat: schema && { type: 'json', name: 'forecast', schema },
      headers: model.provider.startsWith(COMPATIBLE) && key ? { authorization: `Bearer ${key}` } : undefined,
      maxOutputTokens,
      temperature: settings.temperature,
      reasoning: settings.reasoning,
      providerOptions: { openai: { store: false } },
    }),
  );
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { wasCutOff: finishReason.unified === 'length', ...tokensOf(usage, text) };
}
