import { entryText, leafText } from './tree.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A text stands for its UTF-8, and a number for one byte. */
export async function sha256(...parts: (Bytes | string | number)[]): Promise<Bytes> {
  const bytes = parts.flatMap((part) =>
    typeof part === 'number' ? part : [...(typeof part === 'string' ? new TextEncoder().encode(part) : part)],
  );
  return new Uint8Array(await crypto.subtle.digest('SHA-256', Uint8Array.from(bytes)));
}

export function toHex(bytes: Bytes): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function fromHex(hex: string): Bytes {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

export async function idOf([kind, body]: [string, string]): Promise<string> {
  return toHex(await sha256(entryText(kind, body)));
}

export async function leafOf(seq: number, recordedAt: string, id: string): Promise<string> {
  return toHex(await sha256(0, leafText(seq, recordedAt, id)));
}

/** Throws only where the browser lacks Ed25519. */
export async function isSignedBy(signed: { signer: string; signature: string }, text: string): Promise<boolean> {
  if (!/^[A-Za-z0-9+/]{86}==$/.test(signed.signature)) return false;
  const key = await crypto.subtle.importKey('raw', fromHex(signed.signer), 'Ed25519', false, ['verify']);
  const signature = Uint8Array.from(atob(signed.signature), (letter) => letter.charCodeAt(0));
  return crypto.subtle.verify('Ed25519', key, signature, new TextEncoder().encode(text));
}
