import { plainDigits } from '../../../shared/presentation/typed-numbers.ts';
import { Unreadable } from '../../../shared/shapes/reply.ts';
import { isObject, type Loose, type LooseObject } from './loose-json.ts';

/** Labels that differ only in case, width, spacing or the style of a quote or dash fold to the same text. */
export function foldLabel(label: string): string {
  return label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-')
    .replace(/\s+/g, '');
}

const NUMBER = /^\+?(\d+(?:\.\d*)?|\.\d+)(?:e([-+]?\d{1,3}))?\s*(%)?$/i;

/** What an object gives under these names, however it spells them. Anything but an object gives nothing. */
export function valuesOf(object: Loose | undefined, ...names: string[]): Loose[] {
  if (!isObject(object)) return [];
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const wanted = names.map(plain);
  return object.fields.filter(([key]) => wanted.includes(plain(key))).map(([, value]) => value);
}

/** A probability as stated, or null if the value is none. 0.9% is exactly 0.009, and a bare 62 is not taken for 62%. */
export function readProbability(value: Loose | undefined): number | null {
  const match = typeof value === 'string' ? NUMBER.exec(plainDigits(value).trim()) : null;
  if (!match) return null;
  const [, digits, exponent = '0', percent] = match;
  const probability = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  return probability <= 1 ? probability : null;
}

export function quoted(names: string[]): string {
  const listed = names.slice(0, 5).map((name) => JSON.stringify(name.slice(0, 80).toWellFormed()));
  return listed.join(', ') + (names.length > listed.length ? ` and ${names.length - listed.length} more` : '');
}

function pairsOf(stated: Loose, names: string[]): [string, Loose][] {
  if (isObject(stated)) return stated.fields;
  if (!Array.isArray(stated)) {
    if (names.length === 1 && names[0] !== undefined) return [[names[0], stated]];
    throw new Unreadable('The reply gives one probability for several markets.');
  }
  return stated.flatMap((item) => {
    const [label] = valuesOf(item, 'market', 'label', 'name', 'outcome');
    if (typeof label !== 'string') throw new Unreadable('The reply lists probabilities without naming their markets.');
    return valuesOf(item, 'probability', 'p', 'pyes').map((value): [string, Loose] => [label, value]);
  });
}

/** A lone market is often answered as Yes and No, which is clear only where the two add up to 1. */
function withoutComplement(pairs: [string, Loose][], names: string[]): [string, Loose][] {
  const [yes, no] = ['yes', 'no'].map((side) => pairs.find(([label]) => foldLabel(label) === side)?.[1]);
  const [name] = names;
  if (name === undefined || names.length > 1 || pairs.length !== 2 || foldLabel(name) === 'no') return pairs;
  const sum = (readProbability(yes) ?? Number.NaN) + (readProbability(no) ?? Number.NaN);
  return Math.abs(sum - 1) < 1e-9 ? [[name, yes ?? null]] : pairs;
}

function refuseInvented(pairs: [string, Loose][], names: string[]): void {
  const asked = new Set(names.map(foldLabel));
  const invented = pairs.map(([label]) => label).filter((label) => !asked.has(foldLabel(label)));
  if (invented.length > 0) throw new Unreadable(`The reply names markets that were not asked: ${quoted(invented)}.`);
}

/** One probability for each name, with null for a market that was left out. */
export function readProbabilities(stated: Loose, names: string[]): (number | null)[] {
  const places = new Map(names.map((name, index) => [foldLabel(name), index]));
  const pairs = withoutComplement(pairsOf(stated, names), names);
  refuseInvented(pairs, names);
  const usesPercent = pairs.some(([, value]) => typeof value === 'string' && /[%％]/.test(value));
  const probabilities: (number | null)[] = names.map(() => null);
  for (const [label, value] of pairs) {
    const place = places.get(foldLabel(label));
    if (value === null || place === undefined) continue;
    const probability = readProbability(value);
    // Among percentages, a bare 1 may mean 1% or certainty.
    if (probability === null || (usesPercent && value === '1')) {
      throw new Unreadable(`The value for ${quoted([label])} is not clearly a probability between 0 and 1.`);
    }
    if ((probabilities[place] ?? probability) !== probability) {
      throw new Unreadable(`The reply gives two different probabilities for ${quoted([label])}.`);
    }
    probabilities[place] = probability;
  }
  return probabilities;
}

/** The value of a field that must be stated once. */
export function onlyValue(object: LooseObject, field: string, ...spellings: string[]): Loose | undefined {
  const [value, ...others] = valuesOf(object, field, ...spellings);
  if (others.length > 0) throw new Unreadable(`The reply gives "${field}" more than once.`);
  return value;
}

/** What a field says of each named market, as text. Null for one that it leaves out. */
export function byMarket(object: LooseObject, field: string, names: string[]): (string | null)[] {
  const stated = onlyValue(object, field);
  if (!isObject(stated)) throw new Unreadable(`"${field}" must be an object with the markets' names as its keys.`);
  refuseInvented(stated.fields, names);
  const fields = Map.groupBy(stated.fields, ([label]) => foldLabel(label));
  return names.map((name) => {
    const [value = null, ...others] = new Set(fields.get(foldLabel(name))?.map(([, said]) => said));
    if (others.length === 0 && (value === null || typeof value === 'string')) return value;
    throw new Unreadable(`The reply gives no single answer for ${quoted([name])}.`);
  });
}

/** Null for any other word. */
export function readYesOrNo(word: Loose | undefined): boolean | null {
  const plain = typeof word === 'string' ? word.trim().toLowerCase() : '';
  if (plain === 'yes' || plain === 'true') return true;
  return plain === 'no' || plain === 'false' ? false : null;
}
