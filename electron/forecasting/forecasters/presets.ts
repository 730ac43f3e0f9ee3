import type { CallOptions, Preset } from '../../../shared/contract/forecasters.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';

const FREE = { inputPerMillion: 0, outputPerMillion: 0 };

/** Hosted prices change without notice, so none is built in. */
const hosted = {
  needsKey: true,
  needsModel: true,
  structuredOutput: false,
  price: null,
  concurrency: 8,
  timeoutSeconds: 300,
};
const local = {
  provider: 'openai-compatible',
  needsKey: false,
  needsModel: true,
  structuredOutput: true,
  keyEnv: null,
  price: FREE,
  concurrency: 1,
  timeoutSeconds: 600,
} as const;
const other = { ...hosted, baseUrl: null, needsKey: false, keyEnv: null, concurrency: 4 };

export const PRESETS: Preset[] = [
  {
    ...hosted,
    id: 'openai',
    label: 'OpenAI',
    provider: 'openai',
    baseUrl: 'https://api.openai.com/v1',
    keyEnv: 'OPENAI_API_KEY',
    hint: 'A dated model id keeps results reproducible.',
  },
  {
    ...hosted,
    id: 'anthropic',
    label: 'Anthropic',
    provider: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyEnv: 'ANTHROPIC_API_KEY',
    hint: 'Use the model id from the Anthropic console.',
  },
  {
    ...hosted,
    id: 'google',
    label: 'Google',
    provider: 'google',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyEnv: 'GOOGLE_GENERATIVE_AI_API_KEY',
    hint: 'Takes a Gemini API key from Google AI Studio.',
  },
  {
    ...local,
    id: 'ollama',
    label: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    hint: 'Ollama cuts a long prompt without saying so: set the context window to the size that it runs with.',
  },
  {
    ...local,
    id: 'lm-studio',
    label: 'LM Studio',
    baseUrl: 'http://127.0.0.1:1234/v1',
    hint: 'Load a model and start its local server first.',
  },
  {
    ...local,
    id: 'llama.cpp',
    label: 'llama.cpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    hint: 'Start llama-server first. Give the name of the model that it has loaded.',
  },
  {
    ...local,
    id: 'vllm',
    label: 'vLLM',
    baseUrl: 'http://127.0.0.1:8000/v1',
    concurrency: 8,
    hint: 'The model is the name that the server was started with.',
  },
  {
    ...hosted,
    id: 'openrouter',
    label: 'OpenRouter',
    provider: 'openai-compatible',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyEnv: 'OPENROUTER_API_KEY',
    hint: 'Model ids have the form maker/model.',
  },
  {
    ...other,
    id: 'openai-compatible',
    label: 'Other OpenAI-compatible',
    provider: 'openai-compatible',
    hint: 'Any server with /chat/completions. Its base URL usually ends in /v1.',
  },
  {
    ...other,
    id: 'prophet-agent',
    label: 'Prophet Arena agent',
    provider: 'prophet-agent',
    needsModel: false,
    timeoutSeconds: 600,
    hint: 'An agent that answers at /predict or /chat/completions. It may search the web, so its backtests may leak.',
  },
];

/** The preset whose own server these settings point at. */
export function presetAt({ provider, baseUrl }: ModelSettings): Preset | undefined {
  return PRESETS.find((preset) => preset.provider === provider && preset.baseUrl === baseUrl);
}

/** A provider's usual key variable is read only for that provider's own address. */
export function defaultOptions(settings: ModelSettings): CallOptions {
  const preset = presetAt(settings);
  return {
    keyEnv: preset?.keyEnv ?? null,
    // A paid gateway may listen on a local model's port, so only the user's choice of a preset makes a model free.
    price: null,
    concurrency: preset?.concurrency ?? other.concurrency,
    timeoutSeconds: preset?.timeoutSeconds ?? local.timeoutSeconds,
  };
}
