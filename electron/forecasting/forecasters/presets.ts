import type { CallOptions, Preset } from '../../../shared/contract/forecasters.ts';
import { abilitiesOf, LOCAL_ADDRESS, type ModelSettings } from '../../../shared/model/forecaster.ts';

type Own = Pick<Preset, 'provider' | 'label' | 'baseUrl' | 'hint'> & Partial<Preset>;

/** Hosted prices change without notice, so none is built in. Its id is its provider's, unless it has its own. */
function hosted(own: Own): Preset {
  const limits = { price: null, concurrency: 8, timeoutSeconds: 300 };
  return {
    id: own.provider,
    needsKey: true,
    needsModel: true,
    structuredOutput: false,
    keyEnv: null,
    ...limits,
    ...own,
  };
}

/** A server on this computer is free, and takes a reply's schema. */
function local(id: string, label: string, port: number, own: Pick<Preset, 'hint'> & Partial<Preset>): Preset {
  const server = { id, label, provider: 'openai-compatible', baseUrl: `http://127.0.0.1:${port}/v1` } as const;
  const limits = { price: FREE, concurrency: 1, timeoutSeconds: LONG_TIMEOUT };
  return hosted({ ...server, ...limits, needsKey: false, structuredOutput: true, ...own });
}

const LONG_TIMEOUT = 600;
const FREE = { inputPerMillion: 0, outputPerMillion: 0 };
/** Whatever is asked for a model that Reckoner runs itself. */
export const FROM_FILE = { price: FREE, concurrency: 1, keyEnv: null };
const OTHER = { baseUrl: null, needsKey: false, concurrency: 4 };

export const PRESETS: Preset[] = [
  hosted({
    provider: 'openai',
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    keyEnv: 'OPENAI_API_KEY',
    hint: 'A dated model id keeps results reproducible.',
  }),
  hosted({
    provider: 'anthropic',
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyEnv: 'ANTHROPIC_API_KEY',
    hint: 'Use the model id from the Anthropic console.',
  }),
  hosted({
    provider: 'google',
    label: 'Google',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyEnv: 'GOOGLE_GENERATIVE_AI_API_KEY',
    hint: 'Takes a Gemini API key from Google AI Studio.',
  }),
  hosted({
    ...FROM_FILE,
    provider: 'local',
    label: 'Local model',
    baseUrl: LOCAL_ADDRESS,
    needsKey: false,
    structuredOutput: true,
    timeoutSeconds: 3 * LONG_TIMEOUT,
    hint: 'Reckoner runs it on this computer, with no key and no server.',
  }),
  local('ollama', 'Ollama', 11434, {
    // Its least default. It cuts a longer prompt without saying so.
    contextTokens: 4096,
    hint: 'Raise the context window only as far as "ollama ps" shows it.',
  }),
  local('lm-studio', 'LM Studio', 1234, { hint: 'Load a model and start its local server first.' }),
  local('llama.cpp', 'llama.cpp', 8080, {
    hint: 'Start llama-server first. Give the name of the model that it has loaded.',
  }),
  local('vllm', 'vLLM', 8000, { hint: 'The model is the name that the server was started with.', concurrency: 8 }),
  hosted({
    id: 'openrouter',
    provider: 'openai-compatible',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyEnv: 'OPENROUTER_API_KEY',
    hint: 'Model ids have the form maker/model.',
  }),
  hosted({
    ...OTHER,
    provider: 'openai-compatible',
    label: 'Other OpenAI-compatible',
    hint: 'Any server with /chat/completions. Its base URL usually ends in /v1.',
  }),
  hosted({
    ...OTHER,
    provider: 'prophet-agent',
    label: 'Prophet Arena agent',
    needsModel: false,
    timeoutSeconds: LONG_TIMEOUT,
    hint: 'An agent that answers at /predict or /chat/completions. It may search the web, so its backtests may leak.',
  }),
  hosted({
    ...OTHER,
    provider: 'command',
    label: 'A command of your own',
    baseUrl: 'reckoner://command',
    needsModel: false,
    price: { inputPerMillion: 0, outputPerMillion: 0 },
    timeoutSeconds: LONG_TIMEOUT,
    hint: 'It is started for each question, reads it as JSON on stdin, and prints its answer as JSON.',
  }),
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
    // A command costs only what it calls.
    price: abilitiesOf(settings).isCommand ? (preset?.price ?? null) : null,
    concurrency: preset?.concurrency ?? OTHER.concurrency,
    timeoutSeconds: preset?.timeoutSeconds ?? LONG_TIMEOUT,
  };
}
