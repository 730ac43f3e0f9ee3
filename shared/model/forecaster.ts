import { z } from 'zod';
import { modelId, serverAddress } from './addresses.ts';
import { blobHash, digest, entryId, label, stamp, storedText } from './common.ts';

export const provider = z.enum([
  'openai',
  'anthropic',
  'google',
  'openai-compatible',
  'prophet-agent',
  'command',
  'local',
]);
export type Provider = z.infer<typeof provider>;

/** What sets a provider's forecasters apart. Ask this, never a provider's name. */
interface Abilities {
  /** It answers any text. One that does not is an agent: it brings its own prompt and model, and may search the web. */
  takesPrompt: boolean;
  /** It is asked at /chat/completions where its server lacks the provider's first choice. */
  fallsBackToChat: boolean;
  /** Unless told otherwise, it gets the reply's schema with a repair: small models need it, but not all servers take it. */
  triesSchemaOnRepair: boolean;
  /** Reckoner starts it, so it has no address of its own, and this stands as its base URL. */
  address?: `reckoner://${string}`;
  /** It is the owner's own program, which answers every shape of question and can be sealed in a backtest. */
  isCommand?: true;
  /** Reckoner runs it from a file on this computer, so it is free, takes no key and answers one call at a time. */
  runsFromFile?: true;
  /** Its provider has a batch API, at a discount. */
  batches?: { discountsCacheReads: boolean };
}

export const LOCAL_ADDRESS = 'reckoner://local';

const HOSTED = { takesPrompt: true, fallsBackToChat: false, triesSchemaOnRepair: false };
const AGENT = { takesPrompt: false, fallsBackToChat: false, triesSchemaOnRepair: false };

const ABILITIES: Record<Provider, Abilities> = {
  openai: { ...HOSTED, fallsBackToChat: true, batches: { discountsCacheReads: true } },
  anthropic: { ...HOSTED, batches: { discountsCacheReads: true } },
  google: { ...HOSTED, batches: { discountsCacheReads: false } },
  'openai-compatible': { ...HOSTED, triesSchemaOnRepair: true },
  'prophet-agent': AGENT,
  command: { ...AGENT, address: 'reckoner://command', isCommand: true },
  local: { ...HOSTED, triesSchemaOnRepair: true, address: LOCAL_ADDRESS, runsFromFile: true },
};

export function abilitiesOf(settings: { provider: Provider }): Abilities {
  return ABILITIES[settings.provider];
}

/** All that can change a model's answers, and its cutoff. Keys, prices and concurrency cannot, and are settings instead. */
export const modelSettings = z.strictObject({
  provider,
  baseUrl: serverAddress.describe('Holds no credentials'),
  model: modelId.optional().describe('Absent for an agent'),
  cutoff: z.iso.date().optional().describe("The model's knowledge cutoff; absent if unknown"),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: z.enum(['none', 'minimal', 'low', 'medium', 'high']).optional(),
  maxOutputTokens: z.int().positive().optional(),
  contextTokens: z.int().positive().optional().describe("The size of the model's context window"),
  structuredOutput: z.boolean().optional().describe("Send the reply's JSON schema with the request"),
  samples: z.int().min(2).max(25).optional().describe('Ask this many times and pool the answers'),
  quantiles: z
    .literal(true)
    .optional()
    .describe('On a ladder, ask for one distribution in place of a probability for each market'),
  agent: z.literal(true).optional().describe("The model searches and reads for itself, as Reckoner's built-in agent"),
  maxSteps: z
    .int()
    .min(1)
    .max(50)
    .optional()
    .describe(
      "The most steps of research in one of that agent's trials, or an outside agent's most model calls for an answer",
    ),
  command: storedText
    .optional()
    .describe("A command line. The ledger's has no folder of the owner's machine, and is never run"),
  files: digest.optional().describe('Of the files that the command names'),
  uses: entryId.optional().describe("The version of the model that an outside agent's gateway leads to"),
});
export type ModelSettings = z.infer<typeof modelSettings>;

/** Why its calls cannot go in batches, or null if they can. */
export function reasonAgainstBatch(settings: ModelSettings): string | null {
  const { takesPrompt, batches } = abilitiesOf(settings);
  if (settings.agent || !takesPrompt) return 'it is an agent';
  return batches ? null : 'only the providers openai, anthropic and google take batches';
}

export const DEFAULT_STEPS = 8;
export const DEFAULT_GATEWAY_CALLS = 20;

export function stepsOf({ maxSteps, uses }: ModelSettings): number {
  return maxSteps ?? (uses ? DEFAULT_GATEWAY_CALLS : DEFAULT_STEPS);
}

export const forecasterType = z.enum(['model', 'person', 'agent', 'imported', 'simulated']);

const BASELINE_NAME = 'market';

/** No forecaster may have it, in any case. */
export function isBaselineName(name: string): boolean {
  return name.length === BASELINE_NAME.length && name.toLowerCase() === BASELINE_NAME;
}

const CROWD = ' (unnamed members)';

export function crowdName(name: string): string {
  return name + CROWD;
}

/** Each of a crowd's forecasts is by another member, so none revises another. */
export function isCrowd(forecaster: { name: string; type: string } | null): boolean {
  return forecaster?.type === 'imported' && forecaster.name.endsWith(CROWD);
}

/** Under one signer, "Me" and "me" are one person. */
export function isSamePerson(name: string, other: string): boolean {
  const fold = (text: string): string => text.trim().normalize().toLowerCase();
  return fold(name) === fold(other);
}

/** One version of a forecaster. Under one signer, a later entry with the same name and type is the next version. */
export const forecaster = z
  .strictObject({
    name: label.refine((name) => !isBaselineName(name.trim()), '"market" is the name of the baseline'),
    type: forecasterType,
    settings: modelSettings.optional(),
    written: stamp.optional(),
  })
  .refine(
    (body) => (body.type === 'model') === (body.settings !== undefined),
    'a model, and only a model, has settings',
  );
export type Forecaster = z.infer<typeof forecaster>;

/** Corrects a version's knowledge cutoff, for the answers that it has given too. Only that version's signer can. */
export const cutoffCorrection = z.strictObject({
  forecaster: entryId,
  cutoff: modelSettings.shape.cutoff,
  written: stamp,
});

/** One version of a prompt template. A later entry with the same name is the next version. */
export const prompt = z.strictObject({
  name: label,
  template: blobHash,
  written: stamp.optional(),
});
