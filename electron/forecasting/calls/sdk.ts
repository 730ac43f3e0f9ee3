import type { LanguageModelUsage, wrapLanguageModel } from 'ai';
import { z } from 'zod';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import type { Completion, ModelCall } from './call.ts';
import type { Wire } from './wire.ts';

type SdkModel = Parameters<typeof wrapLanguageModel>[0]['model'];

const LEAST_THINKING_TOKENS = 1024;
const budgetedThinking = z.looseObject({ thinking: z.looseObject({ budget_tokens: z.number() }) });

/** The SDK adds Anthropic's thinking budget on top of the reply limit, where no reservation would cover it. */
function withinLimit(send: Wire['fetch'], limit: number): Wire['fetch'] {
  return (url, init) => {
    const { data } = budgetedThinking.safeParse(typeof init?.body === 'string' ? JSON.parse(init.body) : null);
    if (!data) return send(url, init);
    const budget = Math.max(LEAST_THINKING_TOKENS, Math.min(data.thinking.budget_tokens, Math.floor(limit * 0.75)));
    const body = { ...data, max_tokens: limit, thinking: { ...data.thinking, budget_tokens: budget } };
    return send(url, { ...init, body: JSON.stringify(body) });
  };
}

/** Each SDK is loaded on first use. An empty key keeps it from looking in the environment by itself. */
async function modelFor(
  settings: ModelSettings,
  key: string | undefined,
  call: ModelCall,
  wire: Wire,
): Promise<SdkModel> {
  const { provider, baseUrl, model = 'agent' } = settings;
  const options = { baseURL: baseUrl, apiKey: key ?? '', fetch: wire.fetch };
  switch (provider) {
    case 'openai': {
      const openai = (await import('@ai-sdk/openai')).createOpenAI(options);
      return call.viaChat ? openai.chat(model) : openai.responses(model);
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ ...options, fetch: withinLimit(wire.fetch, call.maxOutputTokens) })(model);
    }
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model);
    case 'openai-compatible':
    case 'prophet-agent': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      const baseURL = baseUrl.replace(/\/chat\/completions$/, '');
      return createOpenAICompatible({ ...options, baseURL, name: 'compatible', supportsStructuredOutputs: true })(
        model,
      );
    }
  }
}

/** Servers that do not count report zeros, which must not pass for a free call. */
function tokensOf({ inputTokens, outputTokens, raw }: LanguageModelUsage, text: string): Partial<Completion> {
  const { data } = z.tuple([z.int().positive(), z.int().min(text ? 1 : 0)]).safeParse([inputTokens, outputTokens]);
  if (!data) return {};
  // Some compatible servers count reasoning in the total alone.
  const total = z.int().safeParse(raw?.total_tokens).data ?? 0;
  return { inputTokens: data[0], outputTokens: Math.max(data[1], total - data[0]) };
}

export async function complete(
  settings: ModelSettings,
  key: string | undefined,
  call: ModelCall,
  wire: Wire,
): Promise<Completion> {
  const { defaultSettingsMiddleware, generateText, wrapLanguageModel } = await import('ai');
  // The SDK would print a notice on stdout. What it really sent is in the attempt.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const { schema, messages, maxOutputTokens } = call;
  const result = await generateText({
    // The schema goes in as a setting and not as an `Output`, so that every reply meets the same reader.
    model: wrapLanguageModel({
      model: await modelFor(settings, key, call, wire),
      middleware: defaultSettingsMiddleware({
        settings: schema ? { responseFormat: { type: 'json', name: 'forecast', schema } } : {},
      }),
    }),
    messages,
    maxOutputTokens,
    temperature: settings.temperature,
    reasoning: settings.reasoning,
    providerOptions: settings.provider === 'openai' ? { openai: { store: false } } : undefined,
    maxRetries: 0,
  });
  return {
    text: result.text.toWellFormed(),
    wasCutOff: result.finishReason === 'length',
    ...tokensOf(result.usage, result.text),
  };
}
