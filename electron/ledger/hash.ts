import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { required } from '../../shared/model/errors.ts';
import { toInstant } from '../../shared/model/time.ts';
import { entryText, leafText } from '../../shared/proofs/tree.ts';
import { leafHash } from './merkle.ts';

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(value) === Object.prototype && !('toJSON' in value);
}

/** Most strings are keys, ids and times, which need no escape. */
function spellString(text: string): string | undefined {
  return /^[\w .:-]*$/.test(text) ? `"${text}"` : canonicalize(text);
}

function isSoundScalar(value: unknown): boolean {
  return value === null || Number.isFinite(value) || (typeof value === 'string' && value.isWellFormed());
}

/** Whether it is a scalar or a flat record with its keys in order, either of which `JSON.stringify` spells canonically. */
function isInOrder(value: unknown): boolean {
  if (!isPlainObject(value)) return isSoundScalar(value);
  return Object.keys(value).every(
    (key, index, keys) =>
      (keys[index - 1] ?? '') <= key && key.isWellFormed() && (value[key] === undefined || isSoundScalar(value[key])),
  );
}

/**
 * The library spells a list item by item. This walk hands it whole to `JSON.stringify`, and the rest to the library.
 * `npm run bench -- import` needs it: five million probabilities are spelt in 0.75 s, where the library takes 1.25 s.
 */
function spell(value: unknown): string | undefined {
  if (typeof value === 'string') return spellString(value);
  if (Array.isArray(value)) {
    if (value.every(isInOrder)) return JSON.stringify(value);
    return `[${Array.from(value, (item) => spell(item) ?? 'null').join(',')}]`;
  }
  if (!isPlainObject(value)) return canonicalize(value);
  let members = '';
  for (const key of Object.keys(value).sort()) {
    const member = spell(value[key]);
    if (member !== undefined) members += `${members && ','}${spellString(key)}:${member}`;
  }
  return `{${members}}`;
}

/** RFC 8785 JSON: one spelling for one value. */
export function canonicalJson(value: unknown): string {
  return required(spell(value), 'JSON value');
}

export function entryIdOf(kind: string, canonicalBody: string): string {
  return hash('sha256', entryText(kind, canonicalBody), 'hex');
}

/** The entries of a transaction share their time, which is dear to spell. */
let spelt = { millis: 0, instant: toInstant(0) };

export function entryLeaf(entry: { seq: number; recordedAt: number; id: string }): Buffer {
  if (spelt.millis !== entry.recordedAt) spelt = { millis: entry.recordedAt, instant: toInstant(entry.recordedAt) };
  return leafHash(leafText(entry.seq, spelt.instant, entry.id));
}

/** The salt's length leads, so that no byte can move between salt and text. A public blob's salt is empty. */
export function blobHashOf(salt: Buffer, text: Buffer): string {
  return hash('sha256', Buffer.concat([Buffer.of(salt.length), salt, text]), 'hex');
}
