import { createHmac, randomBytes } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { WITHHELD_TEXT } from '../../shared/model/common.ts';
import { required, UserError } from '../../shared/model/errors.ts';
import { blobHashOf } from './hash.ts';
import { readSetting, type Setting, writeSetting } from './settings.ts';
import type { Reader, Writer } from './sql.ts';

/**
 * `public` text is addressed by its content alone, so a file imported twice gives the same hashes.
 * `private` text is salted, so that withholding it does not leave it open to guessing.
 */
export type Visibility = 'public' | 'private';

const SALT_BYTES = 16;

export interface PackedBlob {
  hash: string;
  salt: Buffer;
  data: Buffer;
}

/** Hashes and compresses a text. It needs no lock, so an import can do it ahead. */
export function packBlob(text: string, visibility: Visibility): PackedBlob {
  return packWith(text, randomBytes(visibility === 'private' ? SALT_BYTES : 0));
}

function packWith(text: string, salt: Buffer): PackedBlob {
  const bytes = Buffer.from(text);
  // zlib hands back a view of its chunk, so a small chunk keeps a short text small in memory.
  return { hash: blobHashOf(salt, bytes), salt, data: deflateRawSync(bytes, { chunkSize: 1024 }) };
}

export function storeBlob(db: Writer, { hash, salt, data }: PackedBlob): string {
  if (!hasBlob(db, hash)) db.run('INSERT INTO blobs (hash, salt, data) VALUES (?, ?, ?)', hash, salt, data);
  return hash;
}

const addressKey: Setting<string | null> = { name: 'addressKey', schema: z.string().nullable(), initial: null };

/** Salted like a private text, but alike every time in one workspace, so that two can be compared while they are withheld. */
export function storeAddress(db: Writer, address: string): string {
  let key = readSetting(db, addressKey);
  if (key === null) writeSetting(db, addressKey, (key = randomBytes(32).toString('hex')));
  return storeBlob(db, packWith(address, createHmac('sha256', key).update(address).digest().subarray(0, SALT_BYTES)));
}

export function hasBlob(db: Reader, hash: string): boolean {
  return db.get('SELECT 1 FROM blobs WHERE hash = ?', hash) !== undefined;
}

/** The blob's text, or null if its bytes do not match its hash. */
export function unpackBlob({ hash, salt, data }: PackedBlob): string | null {
  try {
    const bytes = inflateRawSync(data, { chunkSize: Math.max(1024, 4 * data.length) });
    return blobHashOf(salt, bytes) === hash ? bytes.toString() : null;
  } catch {
    return null;
  }
}

/** Whether this reader may not see the text, or a merged entry came without it and no later bundle has brought it. */
export function isWithheld(db: Reader, hash: string): boolean {
  if (db.withholds?.({ hash })) return true;
  return db.get('SELECT 1 FROM withheld WHERE hash = ?', hash) !== undefined && !hasBlob(db, hash);
}

export function findBlob(db: Reader, hash: string): PackedBlob | undefined {
  if (db.withholds?.({ hash })) return undefined;
  return db.get<PackedBlob>('SELECT hash, salt, data FROM blobs WHERE hash = ?', hash);
}

/** A withheld text reads as a note that says so. */
export function readBlob(db: Reader, hash: string): string {
  const blob = findBlob(db, hash);
  if (!blob && isWithheld(db, hash)) return WITHHELD_TEXT;
  const text = blob ? unpackBlob(blob) : null;
  if (text === null) throw new UserError(`The stored text ${hash} is missing or damaged. Verify the workspace.`);
  return text;
}

/** How many texts that came withheld a later bundle has brought. No entry marks their arrival. */
export function countArrivedTexts(db: Reader): number {
  return required(db.column('SELECT count(*) FROM withheld CROSS JOIN blobs USING (hash)')[0], 'count');
}
