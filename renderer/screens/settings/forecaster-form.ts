import type {
  CallOptions,
  ConfiguredForecaster,
  ForecasterDraft,
  Preset,
  Price,
} from '../../../shared/contract/forecasters.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';

export const NUMBER_FIELDS = {
  inputPerMillion: 'Input, $ a million tokens',
  outputPerMillion: 'Output, $ a million tokens',
  cacheReadPerMillion: 'Cache read, $ a million',
  cacheWritePerMillion: 'Cache write, $ a million',
  perCall: 'Price a call, $',
  temperature: 'Temperature',
  maxOutputTokens: 'Longest reply, tokens',
  contextTokens: 'Context window, tokens',
  samples: 'Samples to pool',
  maxSteps: 'Most steps in a trial',
  concurrency: 'Calls at once',
  timeoutSeconds: 'Time-out, seconds',
};
type NumberField = keyof typeof NUMBER_FIELDS;

const PRICES = [
  'inputPerMillion',
  'outputPerMillion',
  'cacheReadPerMillion',
  'cacheWritePerMillion',
  'perCall',
] as const;

type TextFieldName = NumberField | 'name' | 'baseUrl' | 'model' | 'cutoff' | 'key' | 'keyEnv' | 'command' | 'folder';

/** A forecaster as it stands in the form, every number still as typed. */
export interface ForecasterForm extends Record<TextFieldName, string> {
  preset: Preset;
  reasoning: ModelSettings['reasoning'];
  /** The entry of a version of the model that an outside agent uses. */
  uses?: string;
  allowOpen: boolean;
  structuredOutput: boolean | undefined;
  quantiles: boolean;
  agent: boolean;
  /** What the box stands for when it is empty, so that ticking and unticking it makes no new version. */
  unticked?: false;
}

function fill(preset: Preset, settings: Partial<ModelSettings>, options: CallOptions, name: string): ForecasterForm {
  const numbers = { ...options, ...options.price, ...settings };
  const spelt = Object.keys(NUMBER_FIELDS).map((field) => [field, String(numbers[field as NumberField] ?? '')]);
  return {
    preset,
    name,
    baseUrl: settings.baseUrl ?? '',
    model: settings.model ?? '',
    cutoff: settings.cutoff ?? '',
    key: '',
    command: '',
    folder: '',
    uses: settings.uses,
    allowOpen: false,
    keyEnv: options.keyEnv ?? '',
    reasoning: settings.reasoning,
    structuredOutput: settings.structuredOutput,
    quantiles: settings.quantiles ?? false,
    agent: settings.agent ?? false,
    unticked: settings.structuredOutput === false ? false : undefined,
    ...(Object.fromEntries(spelt) as Record<NumberField, string>),
  };
}

/** What was typed about the model itself outlasts a change of service. Its address, key and prices do not. */
export function formFromPreset(preset: Preset, typed?: ForecasterForm): ForecasterForm {
  const settings = {
    baseUrl: preset.baseUrl ?? undefined,
    structuredOutput: preset.structuredOutput || undefined,
    contextTokens: preset.contextTokens,
    ...(preset.needsModel && { model: typed?.model, cutoff: typed?.cutoff, agent: typed?.agent || undefined }),
  };
  return fill(preset, settings, preset, typed?.name ?? '');
}

export function formFromSaved(saved: ConfiguredForecaster, presets: Preset[]): ForecasterForm {
  const alike = presets.filter(({ provider }) => provider === saved.settings.provider);
  const preset =
    alike.find(({ baseUrl }) => baseUrl === saved.settings.baseUrl) ??
    alike.find(({ baseUrl }) => baseUrl === null) ??
    alike[0];
  if (!preset) throw new Error(`No preset for ${saved.settings.provider}`);
  const { line: command = '', folder = '', allowOpen = false } = saved.launch ?? {};
  return { ...fill(preset, saved.settings, saved, saved.name), command, folder, allowOpen, uses: saved.uses?.id };
}

export function isOtherModel(form: ForecasterForm, saved: ForecasterForm): boolean {
  return form.model.trim() !== saved.model || form.baseUrl.trim() !== saved.baseUrl;
}

/** The saved prices and cutoff are the saved model's: they go when another is named, and come back with it. */
export function withModel(
  before: ForecasterForm,
  typed: Partial<ForecasterForm>,
  saved?: ForecasterForm,
): ForecasterForm {
  const form = { ...before, ...typed };
  if (!saved) return form;
  const crosses = (field: 'model' | 'baseUrl'): boolean =>
    (form[field].trim() === saved[field]) !== (before[field].trim() === saved[field]);
  if (!crosses('model') && !crosses('baseUrl')) return form;
  const { preset } = form;
  const usual = fill(preset, {}, { ...preset, price: form.baseUrl === preset.baseUrl ? preset.price : null }, '');
  const source = isOtherModel(form, saved) ? usual : saved;
  const cutoff = crosses('model') ? (form.model.trim() === saved.model ? saved : usual).cutoff : form.cutoff;
  return { ...form, ...Object.fromEntries(PRICES.map((field) => [field, source[field]])), cutoff };
}

function numberIn(form: ForecasterForm, field: NumberField): number | undefined {
  const value = readTyped(form[field]);
  if (Number.isNaN(value)) throw new UserError(`“${NUMBER_FIELDS[field]}” is not a plain number.`);
  return value ?? undefined;
}

/** Half a price would understate every cost, so it is refused. */
function priceIn(form: ForecasterForm): Price | null {
  const [inputPerMillion, outputPerMillion, cacheReadPerMillion, cacheWritePerMillion, perCall] = PRICES.map((field) =>
    numberIn(form, field),
  );
  if (!form.preset.needsModel)
    return perCall === undefined ? null : { inputPerMillion: 0, outputPerMillion: 0, perCall };
  if (inputPerMillion !== undefined && outputPerMillion !== undefined)
    return { inputPerMillion, outputPerMillion, cacheReadPerMillion, cacheWritePerMillion, perCall };
  if (inputPerMillion === undefined && outputPerMillion === undefined) return null;
  throw new UserError('Give both prices, or neither.');
}

export function toDraft(form: ForecasterForm): ForecasterDraft {
  return {
    name: form.name,
    key: form.key.trim() || undefined,
    keyEnv: form.keyEnv.trim() || null,
    price: priceIn(form),
    concurrency: numberIn(form, 'concurrency'),
    timeoutSeconds: numberIn(form, 'timeoutSeconds'),
    launch: { folder: form.folder, allowOpen: form.allowOpen },
    settings: {
      provider: form.preset.provider,
      command: form.command.trim() || undefined,
      uses: form.uses,
      baseUrl: form.baseUrl.trim(),
      model: form.model.trim() || undefined,
      cutoff: form.cutoff || undefined,
      reasoning: form.reasoning,
      structuredOutput: form.structuredOutput || form.unticked,
      temperature: numberIn(form, 'temperature'),
      maxOutputTokens: numberIn(form, 'maxOutputTokens'),
      contextTokens: numberIn(form, 'contextTokens'),
      samples: numberIn(form, 'samples'),
      quantiles: form.quantiles || undefined,
      agent: form.agent || undefined,
      maxSteps: form.agent || form.uses ? numberIn(form, 'maxSteps') : undefined,
    },
  };
}
