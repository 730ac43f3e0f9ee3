import { z } from 'zod';

const sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'must be 64 hex digits');

export const entryId = sha256.describe('The id of another entry');
export const blobHash = sha256.describe('The hash of a text kept outside the entry, so that it can be withheld');
export const publicKey = sha256.describe('An Ed25519 public key, in hex');
export const digest = sha256.describe('A SHA-256 hash');

/** Stands wherever a withheld text would be read. */
export const WITHHELD_TEXT = '(Text withheld by the sender.)';

export const instant = z.iso.datetime({ precision: 3 }).describe('A time in UTC, to the millisecond');
export const probability = z.number().min(0).max(1);
export const label = z.string().min(1);
/** Words that may have to be withheld. The ledger keeps them outside the entry, and puts them back when it is read. */
export const storedText = z.string().min(1);
export const decimal = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .describe('An exact decimal number');

export const eventKey = z
  .string()
  .regex(/^[^:]+:.+$/s, 'must be namespace:id')
  .describe('`namespace:outside id`. The namespace is a venue, or `author key/data set`');

export const stamp = z
  .strictObject({
    author: publicKey,
    at: instant.describe("When the act reached the author's ledger"),
    nonce: z
      .string()
      .regex(/^[0-9a-f]{32}$/)
      .describe('Keeps equal acts apart, and a hidden one from being guessed'),
  })
  .describe('Carried by every body written here; a body that comes from a file has none');
export type Stamp = z.infer<typeof stamp>;

export const again = z
  .int()
  .positive()
  .optional()
  .describe('Sets an entry from a file apart from equal ones that were withdrawn');

export const correction = z
  .strictObject({ id: entryId, reason: storedText })
  .describe('The entry that this one replaces, and why');

export const contextMode = z
  .enum(['both', 'market', 'sources', 'none', 'reduced', 'reduced-sources'])
  .describe(
    'What a forecaster is shown beside the question: prices and sources, one of them, or neither. The reduced modes are `both` and `sources` on a context whose text was withheld',
  );
export type ContextMode = z.infer<typeof contextMode>;

/** Nobody asks for a reduced mode: it follows from the context. */
export const askedMode = contextMode.exclude(['reduced', 'reduced-sources']);

export function showsPrices(mode: ContextMode): boolean {
  return mode === 'both' || mode === 'market' || mode === 'reduced';
}

export function showsSources(mode: ContextMode): boolean {
  return mode !== 'market' && mode !== 'none';
}

export const arm = z
  .strictObject({ study: label.describe("The study's name"), name: label })
  .describe('One condition of a study. Its forecasts are scored within that study only');
export type Arm = z.infer<typeof arm>;

export const provenance = z.enum(['live', 'backtest', 'imported', 'simulated']);

/** A forecast's provenance, or `late` for one that is kept and never scored. */
export const standing = z.enum([...provenance.options, 'late']);
export type Standing = z.infer<typeof standing>;
