import { Option } from 'commander';
import { z } from 'zod';
import type { ConfiguredForecaster, ForecasterDraft, Price } from '../../shared/contract/forecasters.ts';
import type { Client } from '../../shared/contract/index.ts';
import { type ModelSettings, modelSettings, provider } from '../../shared/model/forecaster.ts';
import { formatUsd, NO_VALUE } from '../../shared/model/format.ts';
import { getActiveModel } from '../forecasting/forecasters/configured.ts';
import { PRESETS } from '../forecasting/forecasters/presets.ts';
import { type Command, inWorkspace, numeral, parsedBy } from './command.ts';
import { formatTable, warn } from './output.ts';

interface PriceOptions {
  inputPrice?: number;
  outputPrice?: number;
  callPrice?: number;
  free?: boolean;
}

interface AddOptions extends Partial<ModelSettings>, PriceOptions {
  preset?: string;
  keyEnv?: string;
  concurrency?: number;
  timeout?: number;
}

const count = parsedBy(numeral.pipe(z.int().positive()));
const amount = parsedBy(numeral.pipe(z.number().nonnegative()));

function priceFrom({ inputPrice, outputPrice, callPrice, free }: PriceOptions, command: Command): Price | undefined {
  if ((inputPrice === undefined) !== (outputPrice === undefined)) {
    command.error('error: give both --input-price and --output-price');
  }
  if (!free && inputPrice === undefined && callPrice === undefined) return undefined;
  return { inputPerMillion: inputPrice ?? 0, outputPerMillion: outputPrice ?? 0, perCall: callPrice };
}

function draftFrom(name: string, options: AddOptions, command: Command): ForecasterDraft {
  const preset = PRESETS.find(({ id }) => id === options.preset);
  const chosen = options.provider ?? preset?.provider ?? command.error('error: give --provider or --preset');
  const usual = (preset ?? PRESETS.find(({ id }) => id === chosen))?.baseUrl;
  const baseUrl = options.baseUrl ?? usual ?? command.error(`error: ${chosen} needs --base-url`);
  const { model, cutoff, temperature, reasoning, maxOutputTokens, contextTokens, samples } = options;
  const structuredOutput = options.structuredOutput ?? (preset?.structuredOutput || undefined);
  const limits = { maxOutputTokens, contextTokens, structuredOutput, samples };
  return {
    name,
    settings: { provider: chosen, baseUrl, model, cutoff, temperature, reasoning, ...limits },
    keyEnv: options.keyEnv,
    price: priceFrom(options, command) ?? preset?.price ?? undefined,
    concurrency: options.concurrency ?? preset?.concurrency,
    timeoutSeconds: options.timeout,
  };
}

function keyInWords({ key }: ConfiguredForecaster): string {
  if (key.variable) return key.present ? key.variable : `${key.variable} (not set)`;
  return key.required && !key.present ? 'not available here' : key.source;
}

function priceInWords({ price }: ConfiguredForecaster): string {
  if (!price) return 'unknown';
  const tokens = `${formatUsd(price.inputPerMillion)} in, ${formatUsd(price.outputPerMillion)} out`;
  return price.perCall ? `${tokens}, ${formatUsd(price.perCall)} a call` : tokens;
}

function listInWords(all: ConfiguredForecaster[]): string {
  if (all.length === 0) return 'There are no forecasters yet. Add one with "reckoner forecasters add".';
  return formatTable(all, [
    { header: 'Name', value: ({ name, retired }) => (retired ? `${name} (retired)` : name) },
    { header: 'Version', value: ({ version }) => String(version), right: true },
    { header: 'Provider', value: ({ settings }) => settings.provider },
    { header: 'Model', value: ({ settings }) => settings.model ?? NO_VALUE },
    { header: 'Cutoff', value: ({ settings }) => settings.cutoff ?? 'unknown' },
    { header: 'Key', value: keyInWords },
    { header: 'Price per million tokens', value: priceInWords },
  ]);
}

async function save(client: Client, draft: ForecasterDraft): Promise<ConfiguredForecaster & { newVersion: boolean }> {
  const { forecaster, newVersion, warnings } = await client.forecasters.save(draft);
  for (const warning of warnings) warn(`warning: ${warning}`);
  return { ...forecaster, newVersion };
}

function withPriceOptions(command: Command): Command {
  return command
    .option('--input-price <usd>', 'dollars for a million input tokens', amount)
    .option('--output-price <usd>', 'dollars for a million output tokens', amount)
    .option('--call-price <usd>', 'dollars for each call', amount)
    .addOption(new Option('--free', 'it costs nothing').conflicts(['inputPrice', 'outputPrice', 'callPrice']));
}

function addAdd(group: Command): void {
  const { shape } = modelSettings;
  const add = group
    .command('add <name>')
    .description('add a model or an agent; other settings under the same name make its next version')
    .addOption(new Option('--provider <provider>', 'the kind of server').choices(provider.options))
    .addOption(
      new Option('--preset <preset>', 'fills in the provider, base URL and defaults').choices(
        PRESETS.map(({ id }) => id),
      ),
    )
    .option('--base-url <url>', "the server's address (default: the provider's own)")
    .option('--model <model>', "the model's id")
    .option('--key-env <variable>', 'the environment variable that holds the key')
    .option('--cutoff <date>', "the model's knowledge cutoff, as YYYY-MM-DD", parsedBy(shape.cutoff))
    .option('--temperature <t>', 'from 0 to 2', parsedBy(numeral.pipe(shape.temperature.unwrap())))
    .addOption(new Option('--reasoning <effort>', 'how hard it thinks').choices(shape.reasoning.unwrap().options))
    .option('--max-output-tokens <n>', 'the limit of a reply, reasoning included', count)
    .option('--context-tokens <n>', "the size of the model's context window", count)
    .option('--structured-output', "always send the reply's JSON schema")
    .option('--no-structured-output', 'never send it')
    .option('--samples <n>', 'ask this many times and pool the answers', parsedBy(numeral.pipe(shape.samples.unwrap())))
    .option('--concurrency <n>', 'the most calls in flight at its server', count)
    .option('--timeout <seconds>', 'how long to wait for one reply', amount);
  withPriceOptions(add).action((name: string, options: AddOptions, command: Command) => {
    const draft = draftFrom(name, options, command);
    return inWorkspace(command, async ({ client, show }) =>
      show(await save(client, draft), ({ version, newVersion }) =>
        newVersion ? `Saved "${name}" as version ${version}.` : `Saved "${name}", which stays at version ${version}.`,
      ),
    );
  });
}

function addPrice(group: Command): void {
  const setPrice = group.command('price <name>').description("set a forecaster's price, which makes no new version");
  withPriceOptions(setPrice).action((name: string, options: PriceOptions, command: Command) => {
    const price = priceFrom(options, command) ?? command.error('error: give a price, or --free');
    return inWorkspace(command, async ({ client, deps, show }) => {
      const { settings } = getActiveModel(deps.ledger, name);
      show(await save(client, { name, settings, price }), (saved) => `"${name}" costs ${priceInWords(saved)}.`);
    });
  });
}

export function addForecasters(program: Command): void {
  const group = program.command('forecasters').description('list, add, test and retire models and agents');
  group
    .command('list', { isDefault: true })
    .description('list the models and agents')
    .runCreating(async ({ client, show }) => show(await client.forecasters.list(), listInWords));
  addAdd(group);
  addPrice(group);
  group
    .command('test <name>')
    .description('ask it one small question')
    .runCreating(async ({ client, show }, name: string) => {
      const result = await client.forecasters.test({ name });
      show(result, ({ message, latencyMs, costUsd }) => `${message} (${latencyMs} ms, cost ${formatUsd(costUsd)})`);
      if (!result.ok) process.exitCode = 1;
    });
  group
    .command('retire <name>')
    .description('stop asking it; its forecasts stay')
    .runCreating(async ({ client, show }, name: string) => {
      await client.forecasters.retire({ name });
      show({ name, retired: true }, () => `Retired "${name}".`);
    });
}
