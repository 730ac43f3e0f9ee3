import type {
  CallOptions,
  ConfiguredForecaster,
  ForecasterDraft,
  Preset,
  Price,
} from '../../../shared/contract/forecasters.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';

export const NUMBER_FIELDS = {
  inputPerMillion: 'Input, $ a million tokens',
  outputPerMillion: 'Output, $ a million tokens',
  perCall: 'Price a call, $',
  temperature: 'Temperature',
  maxOutputTokens: 'Longest reply, tokens',
  contextTokens: 'Context window, tokens',
  samples: 'Samples to pool',
  concurrency: 'Calls at once',
  timeoutSeconds: 'Time-out, seconds',
};
type NumberField = keyof typeof NUMBER_FIELDS;

type TextFieldName = NumberField | 'name' | 'baseUrl' | 'model' | 'cutoff' | 'key' | 'keyEnv';

/** A forecaster as it stands in the form, every number still as typed. */
export interface ForecasterForm extends Record<TextFieldName, string> {
  preset: Preset;
  reasoning: ModelSettings['reasoning'];
  structuredOutput: boolean | undefined;
  /** What the box stands for when it is empty, so that ticking and unticking it makes no new version. */
  unticked?: false;
}

function fill(preset: Preset, settings: Partial<ModelSettings>, options: CallOptions, name: string): ForecasterForm {
  const spell = (value: number | undefined): string => String(value ?? '');
  return {
    preset,
    name,
    baseUrl: settings.baseUrl ?? '',
    model: settings.model ?? '',
    cutoff: settings.cutoff ?? '',
    key: '',
    keyEnv: options.keyEnv ?? '',
    reasoning: settings.reasoning,
    structuredOutput: settings.structuredOutput,
    unticked: settings.structuredOutput === false ? false : undefined,
    inputPerMillion: spell(options.price?.inputPerMillion),
    outputPerMillion: spell(options.price?.outputPerMillion),
    perCall: spell(options.price?.perCall),
    temperature: spell(settings.temperature),
    maxOutputTokens: spell(settings.maxOutputTokens),
    contextTokens: spell(settings.contextTokens),
    samples: spell(settings.samples),
    concurrency: spell(options.concurrency),
    timeoutSeconds: spell(options.timeoutSeconds),
  };
}

/** What was typed about the model itself outlasts a change of service. Its address, key and prices do not. */
export function formFromPreset(preset: Preset, typed?: ForecasterForm): ForecasterForm {
  const settings = {
    baseUrl: preset.baseUrl ?? undefined,
    structuredOutput: preset.structuredOutput || undefined,
    ...(preset.needsModel && { model: typed?.model, cutoff: typed?.cutoff }),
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
  return fill(preset, saved.settings, saved, saved.name);
}

function numberIn(form: ForecasterForm, field: NumberField): number | undefined {
  const value = readTyped(form[field]);
  if (Number.isNaN(value)) throw new UserError(`“${NUMBER_FIELDS[field]}” is not a plain number.`);
  return value ?? undefined;
}

/** Half a price would understate every cost, so it is refused. */
function priceIn(form: ForecasterForm): Price | null {
  const [inputPerMillion, outputPerMillion, perCall] = (
    ['inputPerMillion', 'outputPerMillion', 'perCall'] as const
  ).map((field) => numberIn(form, field));
  if (!form.preset.needsModel)
    return perCall === undefined ? null : { inputPerMillion: 0, outputPerMillion: 0, perCall };
  if (inputPerMillion !== undefined && outputPerMillion !== undefined)
    return { inputPerMillion, outputPerMillion, perCall };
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
    settings: {
      provider: form.preset.provider,
      baseUrl: form.baseUrl.trim(),
      model: form.model.trim() || undefined,
      cutoff: form.cutoff || undefined,
      reasoning: form.reasoning,
      structuredOutput: form.structuredOutput || form.unticked,
      temperature: numberIn(form, 'temperature'),
      maxOutputTokens: numberIn(form, 'maxOutputTokens'),
      contextTokens: numberIn(form, 'contextTokens'),
      samples: numberIn(form, 'samples'),
    },
  };
}
