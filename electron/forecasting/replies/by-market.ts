import { Unreadable } from '../../../shared/shapes/reply.ts';
import { foldLabel } from './labels.ts';
import { isObject, type Loose, type LooseObject } from './loose-json.ts';
import { quoted, valuesOf } from './probabilities.ts';

/** The value of a field that must be stated once. */
export function onlyValue(object: LooseObject, field: string, ...spellings: string[]): Loose | undefined {
  const [value, ...others] = valuesOf(object, field.replaceAll('_', ''), ...spellings);
  if (others.length > 0) throw new Unreadable(`The reply gives "${field}" more than once.`);
  return value;
}

/** What a field says of each named market, as text. Null for one that it leaves out. */
export function byMarket(object: LooseObject, field: string, names: string[]): (string | null)[] {
  const stated = onlyValue(object, field);
  if (!isObject(stated)) throw new Unreadable(`"${field}" must be an object with the markets' names as its keys.`);
  const asked = new Set(names.map(foldLabel));
  const invented = stated.fields.map(([label]) => label).filter((label) => !asked.has(foldLabel(label)));
  if (invented.length > 0) throw new Unreadable(`The reply names markets that were not asked: ${quoted(invented)}.`);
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
