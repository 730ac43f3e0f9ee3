import { UserError } from '../model/errors.ts';
import { formatCount } from '../model/format.ts';
import type { SignedReceipt } from '../model/signed-receipt.ts';
import { formatUtc } from '../model/time.ts';
import type { EntryBytes } from './shown.ts';

/** What is signed. Checkpoints and manifests are bare JSON, so neither can pass for a receipt. */
export function receiptText(receipt: Omit<SignedReceipt, 'signature'>): string {
  const { at, entry, late, markets, position, question, recordedAt, signer } = receipt;
  return `reckoner receipt v1\n${JSON.stringify({ at, entry, late, markets, position, question, recordedAt, signer })}`;
}

export interface KeptReceipt {
  signed: SignedReceipt;
  /** Absent if only the signed part was kept. */
  recorded?: EntryBytes;
}

function isSigned({ signer, entry, position, recordedAt, at, question, markets, late, signature }: Found): boolean {
  return (
    [signer, entry].every((hash) => typeof hash === 'string' && /^[0-9a-f]{64}$/.test(hash)) &&
    [recordedAt, at].every((time) => typeof time === 'string' && new Date(time).toJSON() === time) &&
    [question, signature].every((text) => typeof text === 'string') &&
    Number.isSafeInteger(position) &&
    Number(position) > 0 &&
    Array.isArray(markets) &&
    typeof late === 'boolean'
  );
}

type Found = Record<string, unknown>;

function receiptsIn(value: unknown, beside: unknown): KeptReceipt[] {
  if (typeof value !== 'object' || value === null) return [];
  const found = value as Found;
  if (!('signature' in found)) return Object.values(found).flatMap((part) => receiptsIn(part, found.recorded));
  if (!isSigned(found)) throw new UserError('The receipt is cut short or altered. Copy the whole reply again.');
  const { kind, body } = (beside ?? {}) as Found;
  const isGiven = typeof kind === 'string' && typeof body === 'string';
  return [{ signed: found as SignedReceipt, ...(isGiven && { recorded: [kind, body] }) }];
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every receipt in a reply, in a list of them or in JSON Lines. Their signatures are not checked here. */
export function parseReceipts(text: string): KeptReceipt[] {
  const whole = jsonIn(text.trim());
  const values =
    whole === undefined
      ? text
          .trim()
          .split(/\s*\n\s*/)
          .map(jsonIn)
      : [whole];
  const receipts = receiptsIn(values, undefined);
  if (receipts.length === 0 || values.includes(undefined))
    throw new UserError(
      'That is not a signed receipt. One is the whole JSON reply to a submission, or its "signed" part.',
    );
  return receipts;
}

export function receiptInWords({ question, at, late, position }: SignedReceipt): string {
  return `The receipt for ${question} (${late ? 'late' : 'in time'} at ${formatUtc(at)}, entry ${formatCount(position)})`;
}

/** Each reads on from `receiptInWords`. */
export const RECEIPT_FAULTS = {
  forged: 'was not signed by the key that it names, or was altered since.',
  otherBody: 'comes with a recorded entry that is not the one that was signed.',
  otherKey: 'is signed by another key than this ledger, so it proves nothing here.',
  dropped: 'was dropped: its signer put another entry in its place. The receipt and this ledger together prove it.',
} as const;
