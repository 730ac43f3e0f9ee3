import { hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { z } from 'zod';
import { withoutOverrides } from '../../../../shared/model/overrides.ts';
import type { Place } from '../../../../shared/presentation/experiment-files/read.ts';
import { canonicalJson } from '../../../ledger/hash.ts';
import { readSetting, type Setting, writeSetting } from '../../../ledger/settings.ts';
import type { Reader, Writer } from '../../../ledger/sql.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import type { Model } from '../../calls/model.ts';
import { isWithin } from '../../../platform/paths.ts';
import { namedFiles } from '../../commands/identity.ts';
import { findModel, listModels } from '../../forecasters/configured.ts';
import { optionsOf } from '../../forecasters/options.ts';
import { PRESETS, presetAt } from '../../forecasters/presets.ts';
import type { Member } from './forecasters.ts';

/** Something that a file may do only with the user's consent. */
export interface Consent {
  /** Changes with anything that was consented to. */
  id: string;
  place: Place;
  text: string;
  /** It is asked for again the next time. */
  isForOnce?: boolean;
}

const RATES = ['inputPerMillion', 'outputPerMillion', 'perCall'] as const;

const approved: Setting<string[]> = { name: 'approved', schema: z.array(z.string()), initial: [] };

function consent(place: Place, text: string, ...content: unknown[]): Consent {
  return { id: hash('sha256', canonicalJson([text, content])), place, text: withoutOverrides(text) };
}

export function unapproved(db: Reader, all: Consent[]): Consent[] {
  const known = new Set(readSetting(db, approved));
  return all.filter(({ id }) => !known.has(id));
}

export function approve(db: Writer, given: Consent[]): void {
  const lasting = given.flatMap(({ id, isForOnce }) => (isForOnce ? [] : id));
  writeSetting(db, approved, [...new Set([...readSetting(db, approved), ...lasting])]);
}

/** One that a file has set up stays that file's, even where another only names it. */
function toRun({ model: { name, settings, options, used }, saved, isDefined }: Member): Consent | undefined {
  const { launch } = options;
  if (!launch || (!isDefined && saved?.options.file === undefined)) return undefined;
  const files = namedFiles(launch).map((path) => relative(launch.folder, path));
  const text = [
    // Quoted, so that no line break or run of spaces can hide a part of it.
    `Run the command ${JSON.stringify(launch.line)} in ${launch.folder}, as "${name}".`,
    files.length > 0 && `It names ${files.join(', ')}.`,
    used && `It may call "${used.name}".`,
    launch.allowOpen && 'It may run unsealed.',
  ];
  return consent(['forecasters', name, 'command'], text.filter(Boolean).join(' '), settings.files ?? null);
}

function toSendKey(deps: Dependencies, { model: { name, settings, options }, keyFrom }: Member): Consent | undefined {
  const { baseUrl } = settings;
  if (keyFrom) return consent(['forecasters', name], `Give "${name}" the key that "${keyFrom}" has for ${baseUrl}.`);
  const known = [...PRESETS, ...listModels(deps).map(({ keyEnv, settings: own }) => ({ keyEnv, ...own }))];
  if (options.keyEnv === null || known.some((one) => one.keyEnv === options.keyEnv && one.baseUrl === baseUrl))
    return undefined;
  return consent(['forecasters', name, 'keyEnv'], `Send the key in ${options.keyEnv} to ${baseUrl}.`);
}

/** A cap is only as good as the price: that may not be 0 at a provider, or below what the user has for the same model. */
function toCallCheaply(deps: Dependencies, { model, isDefined }: Member, origin: string): Consent | undefined {
  const { name, settings, options } = model;
  const { price } = options;
  if (!isDefined || !price) return undefined;
  const isCheaper = listModels(deps)
    .filter(
      (one) =>
        one.name !== name &&
        !options.launch &&
        one.settings.baseUrl === settings.baseUrl &&
        one.settings.model === settings.model,
    )
    .filter((one) => findModel(deps.ledger, one.name)?.options.file !== origin)
    .some((one) => RATES.some((rate) => (price[rate] ?? 0) < (one.price?.[rate] ?? 0)));
  const isFree = RATES.every((rate) => !price[rate]);
  if (!isCheaper && !(isFree && presetAt(settings)?.needsKey)) return undefined;
  const cost = isFree
    ? 'be free, so that no cap limits it'
    : 'cost less than this workspace says, which the cap goes by';
  return consent(['forecasters', name], `Take ${settings.model ?? name} at ${settings.baseUrl} to ${cost}.`, price);
}

function stateOf(model: Model): Record<string, unknown> {
  const { retired, launch } = model.options;
  return { ...optionsOf(model), folder: launch?.folder, retired };
}

/** How the file's forecaster differs from the workspace's of that name. */
export function changesIn({ model, saved }: Member): string[] {
  if (!saved) return [];
  const [before, after] = [stateOf(saved), stateOf(model)];
  const spell = (value: unknown): string => (value === undefined ? 'none' : JSON.stringify(value));
  const changes = Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .map((key) => `${key} from ${spell(before[key])} to ${spell(after[key])}`);
  return changes.length === 0 && model.seq !== saved.seq ? [`its version, to ${model.version}`] : changes;
}

/** A file may change only what it has itself set up. */
function toChange(member: Member, origin: string): Consent | undefined {
  const { model, saved, isDefined } = member;
  const changes = changesIn(member);
  if (!isDefined || changes.length === 0 || saved?.options.file === origin) return undefined;
  const text = `Change this workspace's forecaster "${model.name}": ${changes.join(', ')}.`;
  return { ...consent(['forecasters', model.name], text), isForOnce: true };
}

export function consentsFor(deps: Dependencies, member: Member, origin: string): Consent[] {
  return [toRun(member), toSendKey(deps, member), toCallCheaply(deps, member, origin), toChange(member, origin)].filter(
    (one) => one !== undefined,
  );
}

/** Only what came with the file is its own to send. A link may lead anywhere, and a hidden file is no prompt. */
export function toSendFile(place: Place, path: string, folder: string | null): Consent[] {
  const real = realpathSync(path);
  const home = folder && realpathSync(folder);
  const isOwn = home && isWithin(real, home) && !/(^|[\\/])\./.test(relative(home, real));
  return isOwn ? [] : [consent(place, `Send the text of ${real} to the models, as a prompt.`)];
}
