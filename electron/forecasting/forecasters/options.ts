import type { ForecasterDraft, Launch, Price } from '../../../shared/contract/forecasters.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import type { ForecasterOptions } from '../../../shared/contract/experiment-file.ts';
import type { ModelSetup } from '../calls/model.ts';
import { PRESETS } from './presets.ts';

/** Its message spells options as the command line does. */
type Refuse = (message: string) => never;

export function priceFrom(options: ForecasterOptions, refuse: Refuse): Price | undefined {
  const { inputPrice, outputPrice, cacheReadPrice, cacheWritePrice, callPrice, free } = options;
  if (inputPrice === undefined && (cacheReadPrice ?? cacheWritePrice) !== undefined) refuse('give --input-price too');
  if ((inputPrice === undefined) !== (outputPrice === undefined)) refuse('give both --input-price and --output-price');
  if (free && (inputPrice ?? callPrice) !== undefined) refuse('give a price or --free, not both');
  if (!free && inputPrice === undefined && callPrice === undefined) return undefined;
  const cache = { cacheReadPerMillion: cacheReadPrice, cacheWritePerMillion: cacheWritePrice };
  return { inputPerMillion: inputPrice ?? 0, outputPerMillion: outputPrice ?? 0, ...cache, perCall: callPrice };
}

/** What `forecasters add`, or an experiment's file, says of a forecaster. `uses` is passed on as it is. */
export function draftFrom(
  name: string,
  options: ForecasterOptions,
  place: Pick<Partial<Launch>, 'folder' | 'path'>,
  refuse: Refuse,
): ForecasterDraft {
  const preset = PRESETS.find(({ id }) => id === options.preset);
  if (options.preset && !preset) refuse(`--preset must be one of ${PRESETS.map(({ id }) => id).join(', ')}`);
  const provider = options.provider ?? preset?.provider ?? refuse('give --provider or --preset');
  const usual = (preset ?? PRESETS.find(({ id }) => id === provider))?.baseUrl;
  const baseUrl = options.baseUrl ?? usual ?? refuse(`${provider} needs --base-url`);
  const { model, cutoff, temperature, reasoning, maxOutputTokens, maxSteps, command, uses } = options;
  const contextTokens = options.contextTokens ?? preset?.contextTokens;
  const structuredOutput = options.structuredOutput ?? (preset?.structuredOutput || undefined);
  const samples = options.samples === 1 ? undefined : options.samples;
  const limits = { maxOutputTokens, contextTokens, structuredOutput, samples, maxSteps };
  const [agent, quantiles] = [options.agent || undefined, options.quantiles || undefined];
  return {
    name,
    settings: { provider, baseUrl, model, cutoff, temperature, reasoning, ...limits, quantiles, agent, command, uses },
    launch: { ...place, allowOpen: options.allowOpen ?? false },
    keyEnv: options.keyEnv,
    price: priceFrom(options, refuse) ?? preset?.price ?? undefined,
    concurrency: options.concurrency ?? preset?.concurrency,
    timeoutSeconds: options.timeout,
  };
}

/** The options that would add this forecaster again. */
export function optionsOf({ settings, options, used }: ModelSetup): ForecasterOptions {
  const { files: _, ...typed } = settings;
  const { keyEnv, price, concurrency, timeoutSeconds: timeout, launch } = options;
  return {
    ...typed,
    command: launch?.line,
    allowOpen: launch?.allowOpen,
    uses: used?.name,
    keyEnv: keyEnv ?? undefined,
    concurrency,
    timeout,
    inputPrice: price?.inputPerMillion,
    outputPrice: price?.outputPerMillion,
    cacheReadPrice: price?.cacheReadPerMillion,
    cacheWritePrice: price?.cacheWritePerMillion,
    callPrice: price?.perCall,
  };
}

/** A local model's file fills in what was not typed. */
export function overFile(ofFile: ModelSettings, typed: ModelSettings): ModelSettings {
  const given = Object.entries(typed).filter(([, value]) => value !== undefined);
  return { ...ofFile, ...Object.fromEntries(given), model: ofFile.model };
}
