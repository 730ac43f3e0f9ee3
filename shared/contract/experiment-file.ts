import { z } from 'zod';
import { askedMode } from '../model/common.ts';
import { experiment } from '../model/experiment.ts';
import { modelSettings } from '../model/forecaster.ts';
import { eventChoice, moment } from './event-choice.ts';
import { callOptions } from './forecasters.ts';

const text = z.string().trim().min(1);
const name = text.max(80);
const usd = z.number().nonnegative();

function keyed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const fold = (key: string): string => key.toLowerCase().replace(/[-_ ]|s$/g, '');
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const [key = ''] = issue.keys;
      const meant = Object.keys(shape).find((one) => fold(one) === fold(key));
      const hint = meant ? `It is spelt "${meant}"` : `The keys here are ${Object.keys(shape).join(', ')}`;
      return `There is no key "${key.slice(0, 40)}". ${hint}`;
    },
  });
}

function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> {
  return z.union([item, z.array(item).min(1).max(100)]);
}

export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

const { shape: settings } = modelSettings;

/** Those of `forecasters add`. */
export const forecasterOptions = z
  .object({
    provider: settings.provider.describe('The kind of server'),
    preset: text.describe('Fills in the provider, base URL and defaults, such as ollama or openrouter'),
    baseUrl: text.describe("The server's address. The provider's own if absent"),
    model: text.describe("The model's id, or for `local` the name of a model on this computer"),
    keyEnv: callOptions.shape.keyEnv.unwrap().describe('The environment variable that holds the key'),
    cutoff: settings.cutoff,
    temperature: settings.temperature,
    reasoning: settings.reasoning,
    maxOutputTokens: settings.maxOutputTokens,
    contextTokens: settings.contextTokens,
    structuredOutput: settings.structuredOutput,
    quantiles: z.boolean().describe('On a ladder, ask for one distribution that fills every market'),
    samples: z.int().min(1).max(25).describe('Ask this many times and pool the answers'),
    concurrency: callOptions.shape.concurrency,
    timeout: callOptions.shape.timeoutSeconds.describe('Seconds to wait for one reply'),
    agent: z.boolean().describe('The model searches and reads for itself before it answers'),
    maxSteps: settings.maxSteps,
    command: text
      .max(2000)
      .describe("With the provider `command`: what to start, in this file's folder, for each question"),
    uses: name.describe("The model that a command's or an HTTP agent's gateway leads to"),
    allowOpen: z.boolean().describe('Where the command cannot be sealed, its backtests run open, with no verdict'),
    inputPrice: usd.describe('Dollars for a million input tokens'),
    outputPrice: usd.describe('Dollars for a million output tokens'),
    cacheReadPrice: usd.describe('For a million input tokens read from the cache'),
    cacheWritePrice: usd.describe('For a million written to it'),
    callPrice: usd.describe('Dollars for each call'),
    free: z.boolean().describe('It costs nothing'),
  })
  .partial();
export type ForecasterOptions = z.infer<typeof forecasterOptions>;

const { shape: options } = forecasterOptions;

const defined = keyed({
  extends: name.optional().describe('Another forecaster, here or in the workspace, whose options it starts from'),
  ...options,
  price: keyed({
    input: options.inputPrice,
    output: options.outputPrice,
    cacheRead: options.cacheReadPrice,
    cacheWrite: options.cacheWritePrice,
    call: options.callPrice,
  })
    .optional()
    .describe('Short for `inputPrice`, `outputPrice` and the like'),
});
export type DefinedForecaster = z.infer<typeof defined>;

const { shape: choice } = eventChoice;

const events = keyed({
  dataset: oneOrMore(text).optional().describe('Only these data sets or venues'),
  venue: oneOrMore(text).optional().describe('The same as `dataset`'),
  category: oneOrMore(text).optional().describe('Only these categories'),
  shape: choice.shape,
  status: choice.status,
  from: moment('start').optional().describe('Only rounds from this date or time on'),
  to: moment('end').optional().describe('Only rounds up to this date or time'),
  horizon: oneOrMore(choice.horizons.unwrap().element).optional().describe('Only rounds this long before the close'),
  limit: choice.limit.describe('How many to draw. All if absent, and in a study 100'),
  seed: choice.seed.describe('Of the draw. 1 if absent'),
});

const side = text.describe('A forecaster, a prompt or a context, or several joined by `/`. A baseline may be `market`');

export const experimentFile = keyed({
  name: name.describe('Running a file of this name again goes on with it'),
  study: experiment.shape.study.describe("One of the paper's studies, which sets its own arms and comparisons"),
  events: events.optional().describe('The sample. Resolved yes/no events if it says nothing else'),
  forecasters: z
    .union([oneOrMore(name), z.record(name, z.union([defined, name, z.null()]))])
    .describe('Names of forecasters in the workspace, or each name with the options of `forecasters add`'),
  prompts: oneOrMore(text)
    .optional()
    .describe('Files, relative to this one; saved prompts, as `name` or `name@version`; or `built-in`, as if absent'),
  contexts: oneOrMore(askedMode.describe('Prices and sources, prices only, sources only, or neither'))
    .optional()
    .describe('What is shown beside the question. `both` if absent'),
  repeats: z.int().min(1).max(20).optional().describe('How often each arm is asked, to show the spread. 1 if absent'),
  maxCost: usd.optional().describe('Dollars, for all of its runs together. A paid run needs it'),
  compare: z
    .array(z.tuple([side, side], 'Each comparison is a pair, as in [[agent, plain], [agent, market]]'))
    .min(1)
    .max(1000)
    .optional()
    .describe('Pairs of a candidate and a baseline. Each arm and the first if absent, or a lone arm and the market'),
  gate: keyed({ candidate: side, baseline: side })
    .optional()
    .describe('The run fails if the candidate is worse beyond luck'),
  judge: name.optional().describe('In a judge or leak study: the model that reads the others'),
  rewordings: z.boolean().optional().describe('In an elicitation study: also ask with two built-in rewordings'),
  bothWays: z.boolean().optional().describe('In an elicitation study: also ask for the probability of NO'),
  votes: z.int().min(0).max(50).optional().describe('In an elicitation study: how often to ask for a plain YES or NO'),
}).meta({ title: 'A Reckoner experiment' });
export type ExperimentFile = z.infer<typeof experimentFile>;

/** For editors. `docs/reference/experiment.schema.json` is a copy. */
export function experimentSchema(): object {
  return z.toJSONSchema(experimentFile, { io: 'input', target: 'draft-7' });
}
