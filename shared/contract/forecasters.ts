import { z } from 'zod';
import { modelSettings, provider } from '../model/forecaster.ts';
import { safe } from './route.ts';
import { costCeiling } from './runs.ts';

const usd = z.number().nonnegative();

export const price = z.object({
  inputPerMillion: usd.describe('Dollars for a million input tokens'),
  outputPerMillion: usd.describe('Dollars for a million output tokens, reasoning included'),
  cacheReadPerMillion: usd.optional().describe('For input read from the cache. The input price if absent'),
  cacheWritePerMillion: usd.optional().describe('For input written to the cache. 1.25 times the input price if absent'),
  perCall: usd.optional().describe('Dollars for each call. An agent reports no tokens, so this is its whole price'),
});
export type Price = z.infer<typeof price>;

/** How a forecaster is called. None of it can change an answer, so a change makes no new version. */
export const callOptions = z.object({
  keyEnv: z
    .string()
    .regex(/^[A-Za-z_][A-Za-z0-9_]{0,63}$/, 'must be the name of an environment variable, not the key itself')
    .nullable()
    .describe('The environment variable that holds its key'),
  price: price.nullable().describe('Null if unknown. A free model has a price of 0'),
  concurrency: z.int().min(1).max(512).describe('The most calls in flight at its server'),
  timeoutSeconds: z.number().positive().max(3600).describe('How long to wait for one reply'),
});
export type CallOptions = z.infer<typeof callOptions>;

/** How a command is started. It stays on this machine, so that nothing in a ledger or a bundle can be run. */
export const launch = z.object({
  line: z.string().describe('The command line, as it was typed'),
  folder: z.string().describe('Where it starts'),
  path: z.string().describe('The PATH in which its programs are found'),
  allowOpen: z.boolean().describe('Where it cannot be sealed, its backtests may run open'),
});
export type Launch = z.infer<typeof launch>;

const forecasterDraft = callOptions.partial().extend({
  launch: launch.omit({ line: true }).partial().optional().describe('For a command, whose line is `settings.command`'),
  name: z.string().trim().min(1).max(80),
  settings: modelSettings,
  key: z
    .string()
    .trim()
    .min(1)
    .nullable()
    .optional()
    .describe('Goes to the key store, bound to this base URL. Null forgets the stored key; absent keeps it'),
});
/** An absent option keeps its saved value, or else takes its default. */
export type ForecasterDraft = z.infer<typeof forecasterDraft>;

const configuredForecaster = callOptions.extend({
  id: z.string().describe('The entry of its current version'),
  name: z.string(),
  version: z.int(),
  settings: modelSettings,
  key: z.object({
    source: z.enum(['keychain', 'memory', 'environment', 'none']),
    variable: z.string().nullable().describe('The environment variable that is read, if that is the source'),
    present: z.boolean(),
    required: z.boolean().describe('It cannot be asked without one'),
  }),
  launch: launch.optional(),
  uses: z
    .object({ id: z.string(), name: z.string(), cutoff: z.string().nullable() })
    .optional()
    .describe('The model behind its gateway'),
  retired: z.boolean().describe('It is no longer asked. Its forecasts stay'),
  forecasts: z.int().describe('Over all of its versions'),
  earlierCutoffs: z.array(z.string().nullable()).describe('What each correction of its cutoff replaced, oldest first'),
});
export type ConfiguredForecaster = z.infer<typeof configuredForecaster>;

const preset = callOptions.extend({
  id: z.string(),
  label: z.string(),
  provider,
  baseUrl: z.string().nullable().describe('Null where the user must give one'),
  needsKey: z.boolean(),
  needsModel: z.boolean(),
  structuredOutput: z.boolean().describe('The value to start `settings.structuredOutput` with'),
  contextTokens: z.int().optional().describe('The value to start `settings.contextTokens` with'),
  hint: z.string().describe('One sentence of help'),
});
export type Preset = z.infer<typeof preset>;

const testResult = z.object({
  ok: z.boolean().describe('It answered a small made-up question in a form that can be read'),
  message: z.string().describe('What happened, and what to do about a failure'),
  reply: z.string().nullable().describe('The start of what it said'),
  servedModel: z.string().nullable(),
  latencyMs: z.int(),
  costUsd: z.number().nullable(),
});
export type TestResult = z.infer<typeof testResult>;

const named = z.object({ name: z.string().min(1) });

export const forecasters = {
  /** The models and agents that this workspace can ask, retired ones included. */
  list: safe.output(z.array(configuredForecaster)),
  presets: safe.output(z.array(preset)),
  /** What saving these settings would do, in sentences. Nothing is sent or saved. */
  preview: safe.input(forecasterDraft.pick({ name: true, settings: true, launch: true })).output(z.array(z.string())),
  /** Adds a forecaster, or changes the one of that name and brings it out of retirement. */
  save: safe.input(forecasterDraft).output(
    z.object({
      forecaster: configuredForecaster,
      newVersion: z.boolean().describe('False if the settings are those of an earlier version'),
      effects: z.array(z.string()).describe('What the change means for the answers already given'),
      warnings: z.array(z.string()),
    }),
  ),
  /** Also forgets its stored key. */
  retire: safe.input(named),
  /** One small real call, to a saved forecaster or with unsaved settings. Nothing is recorded. */
  test: safe.input(forecasterDraft.partial({ settings: true })).output(testResult),
  /** What `test` may cost, which it keeps to. */
  estimateTest: safe
    .input(forecasterDraft.pick({ name: true, settings: true, price: true, launch: true }).partial({ settings: true }))
    .output(costCeiling),
};
