import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { required } from '../../shared/errors.ts';
import { toInstant } from '../../shared/time.ts';
import { leafHash } from './merkle.ts';

/** RFC 8785 JSON: one spelling for one value. */
export function canonicalJson(value: unknown): string {
  return required(canonicalize(value), 'JSON value');
}

export function entryIdOf(kind: string, canonicalBody: string): string {
  return hash('sha256', `${kind}\n${canonicalBody}`, 'hex');
}

/** The leaf's data is the canonical JSON of `[seq, recorded time, id]`. */
export function entryLeaf(entry: { seq: number; recordedAt: number; id: string }): Buffer {
  return leafHash(Buffer.from(JSON.stringify([entry.seq, toInstant(entry.recordedAt), entry.id])));
}

/** The salt's length leads, so that no byte can move between salt and text. A public blob's salt is empty. */
export function blobHashOf(salt: Buffer, text: Buffer): string {
  return hash('sha256', Buffer.concat([Buffer.of(salt.length), salt, text]), 'hex');
}
