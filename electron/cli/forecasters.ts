import { Option } from '@commander-js/extra-typings';
import { z } from 'zod';
import type { ConfiguredForecaster, ForecasterDraft } from '../../shared/contract/forecasters.ts';
import type { Client } from '../../shared/contract/index.ts';
import {
  abilitiesOf,
  DEFAULT_GATEWAY_CALLS,
  DEFAULT_STEPS,
  modelSettings,
  provider,
} from '../../shared/model/forecaster.ts';
import { formatUsd, NO_VALUE } from '../../shared/model/format.ts';
import { shortModelId } from '../../shared/model/local-model.ts';
import { cutoffThatCounts, priceInWords } from '../../shared/presentation/forecaster-words.ts';
import { getActiveModel } from '../forecasting/forecasters/configured.ts';
import { draftFrom, priceFrom } from '../forecasting/forecasters/options.ts';
import { PRESETS } from '../forecasting/forecasters/presets.ts';
import { type Command, misuse, numeric, parsedBy, sharedOptions } from './command.ts';
import { announceCost } from './forecast.ts';
import { withLocalModel } from './models.ts';
import { listing, warn } from './output.ts';

const count = numeric(z.int().positive());
const amount = numeric(z.number().nonnegative());

const PRICE = sharedOptions()
  .option('--input-price <usd>', 'dollars for a million input tokens', amount)
  .option('--output-price <usd>', 'dollars for a million output tokens', amount)
  .option(
    '--cache-read-price <usd>',
    'for a million input tokens read from the cache (default: the input price)',
    amount,
  )
  .option('--cache-write-price <usd>', 'for a million written to it (default: 1.25 times the input price)', amount)
  .option('--call-price <usd>', 'dollars for each call', amount)
  .addOption(new Option('--free', 'it costs nothing').conflicts(['inputPrice', 'outputPrice', 'callPrice']));

const AGENT = sharedOptions()
  .option('--agent', 'let the model search and read for itself before it answers')
  .option(
    '--max-steps <n>',
    `with --agent: the most searches and pages in one trial (default: ${DEFAULT_STEPS}); with --uses: the most model calls for one answer (default: ${DEFAULT_GATEWAY_CALLS})`,
    numeric(modelSettings.shape.maxSteps.unwrap()),
  );

const OUTSIDE = sharedOptions()
  .option('--command <line>', 'with --provider command: what to start, in this folder, for each question')
  .option('--uses <forecaster>', "the model that a command's or an HTTP agent's gateway leads to")
  .option('--allow-open', 'where the command cannot be sealed, let its backtests run open, with no verdict');

function keyInWords({ key }: ConfiguredForecaster): string {
  if (key.variable) return key.present ? key.variable : `${key.variable} (not set)`;
  return key.required && !key.present ? 'not available here' : key.source;
}

const listInWords = listing<ConfiguredForecaster>(
  'There are no forecasters yet. Add one with "reckoner forecasters add".',
  [
    { header: 'Name', value: ({ name, retired }) => (retired ? `${name} (retired)` : name) },
    { header: 'Version', value: ({ version }) => version },
    { header: 'Provider', value: ({ settings }) => settings.provider },
    {
      header: 'Model',
      value: ({ settings }) =>
        shortModelId(settings.model ?? settings.command ?? NO_VALUE) + (settings.agent ? ' (agent)' : ''),
    },
    { header: 'Cutoff', value: (forecaster) => cutoffThatCounts(forecaster) ?? 'unknown' },
    { header: 'Key', value: keyInWords },
    { header: 'Price per million tokens', value: priceInWords },
  ],
);

async function save(client: Client, draft: ForecasterDraft): Promise<ConfiguredForecaster & { newVersion: boolean }> {
  const { forecaster, newVersion, effects, warnings } = await client.forecasters.save(draft);
  for (const effect of effects) warn(effect);
  for (const warning of warnings) warn(`warning: ${warning}`);
  return { ...forecaster, newVersion };
}

export function addForecasters(program: Command): void {
  const group = program.subcommand('forecasters', 'list, add, test and retire models and agents');
  group
    .subcommand('list', 'list the models and agents', { isDefault: true })
    .runCreating(async ({ client, show }) => show(await client.forecasters.list(), listInWords));
  const { shape } = modelSettings;
  group
    .subcommand('add <name>', 'add a model or an agent; other settings under the same name make its next version')
    .choice('--provider <provider>', 'the kind of server', provider.options)
    .choice(
      '--preset <preset>',
      'fills in the provider, base URL and defaults',
      PRESETS.map(({ id }) => id),
    )
    .option('--base-url <url>', "the server's address (default: the provider's own)")
    .option('--model <model>', "the model's id; for local, a GGUF file or its link on Hugging Face")
    .option('--key-env <variable>', 'the environment variable that holds the key')
    .option('--cutoff <date>', "the model's knowledge cutoff, as YYYY-MM-DD", parsedBy(shape.cutoff))
    .option('--temperature <t>', 'from 0 to 2', numeric(shape.temperature.unwrap()))
    .choice('--reasoning <effort>', 'how hard it thinks', shape.reasoning.unwrap().options)
    .option('--max-output-tokens <n>', 'the limit of a reply, reasoning included', count)
    .option('--context-tokens <n>', "the size of the model's context window", count)
    .option('--structured-output', "always send the reply's JSON schema")
    .option('--no-structured-output', 'never send it')
    .option('--quantiles', 'on a ladder of thresholds or ranges, ask for one distribution that fills every market')
    .option('--samples <n>', 'ask this many times and pool the answers', numeric(shape.samples.unwrap()))
    .option('--concurrency <n>', 'the most calls in flight at its server', count)
    .option('--timeout <seconds>', 'how long to wait for one reply', amount)
    .include(AGENT)
    .include(OUTSIDE)
    .include(PRICE)
    .runCreating(async (context, name, options) => {
      const { client, show } = context;
      const uses = options.uses === undefined ? undefined : getActiveModel(context.deps.ledger, options.uses).id;
      const draft = draftFrom(name, { ...options, uses }, { folder: process.cwd(), path: process.env.PATH }, misuse);
      if (abilitiesOf(draft.settings).runsFromFile) draft.settings = await withLocalModel(context, draft.settings);
      const saved = await save(client, draft);
      show(saved, ({ version, newVersion }) =>
        newVersion ? `Saved "${name}" as version ${version}.` : `Saved "${name}", which stays at version ${version}.`,
      );
    });
  group
    .subcommand('price <name>', "set a forecaster's price, which makes no new version")
    .include(PRICE)
    .runCreating(async (context, name, options) => {
      const price = priceFrom(options, misuse) ?? misuse('give a price, or --free');
      const { settings } = getActiveModel(context.deps.ledger, name);
      context.show(
        await save(context.client, { name, settings, price }),
        (saved) => `The price of "${name}": ${priceInWords(saved)}.`,
      );
    });
  group
    .subcommand('test <name>', 'ask it one small question')
    .option('--dry-run', 'show what that may cost, and send nothing')
    .runCreating(async (context, name, { dryRun }) => {
      const { client, show } = context;
      if (!announceCost(context, await client.forecasters.estimateTest({ name }), dryRun)) return;
      const result = await client.forecasters.test({ name });
      show(result, ({ message, latencyMs, costUsd }) => `${message} (${latencyMs} ms, cost ${formatUsd(costUsd)})`);
      if (!result.ok) process.exitCode = 1;
    });
  group
    .subcommand('retire <name>', 'stop asking it; its forecasts stay')
    .runCreating(async ({ client, show }, name) => {
      await client.forecasters.retire({ name });
      show({ name, retired: true }, () => `Retired "${name}".`);
    });
}
